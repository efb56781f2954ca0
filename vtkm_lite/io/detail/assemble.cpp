#include <algorithm>
#include <functional>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/io/detail/join.hpp"
#include "vtkm_lite/io/detail/joined_fields.hpp"

namespace vtkm_lite::detail {
namespace {

/// A structured piece, and the part of it that goes into the grid.
struct Block {
  DataSet data;
  Extent used;
};

using Blocks = std::vector<Block>;

[[noreturn]] void fail_gap() { fail("the pieces leave a gap in the grid"); }

/// The blocks that have cells in the whole grid, cut to it.
Blocks blocks_within(Blocks blocks, const Extent& whole) {
  for (Block& block : blocks) block.used = block.used.common_with(whole);
  // A flat piece of a solid grid has no cells of that grid, and its points are its neighbours'.
  std::erase_if(blocks, [&](const Block& block) {
    const auto thin = [&](int axis) {
      return block.used.dimensions[axis] < (std::min)(2, whole.dimensions[axis]);
    };
    return thin(0) || thin(1) || thin(2);
  });
  std::size_t used = 0;
  std::size_t stored = 0;
  for (const Block& block : blocks) {
    used += block.used.point_count();
    stored += static_cast<std::size_t>(block.data.mesh().point_count());
  }
  checked_id(stored, "points");
  if (used < whole.point_count()) fail_gap();
  return blocks;
}

/// For each point or cell of the whole grid, its index in the blocks' concatenated arrays, or -1.
/// Where blocks overlap the later wins, as in VTK, unless it marks its own as a duplicate ghost.
std::vector<Id> sources_in(const Device& host, const Blocks& blocks, const Extent& whole,
                           Association association) {
  const auto shape = [&](Vec3<Id> points) {
    return association == Association::cell ? cell_dimensions(points) : points;
  };
  const Vec3<Id> all = shape(whole.dimensions);
  std::vector<Id> sources(Extent{{}, all}.point_count(), -1);
  Id first = 0;
  for (const Block& block : blocks) {
    const Extent own = Extent::of(block.data);
    const Vec3<Id> stored = shape(own.dimensions);
    const Vec3<Id> used = shape(block.used.dimensions);
    const Field* ghosts = block.data.find(kGhostField, association);
    const auto marks = ghosts != nullptr ? ghosts->as<std::uint8_t>() : Span<const std::uint8_t>();
    const auto take_rows = [&](std::size_t begin, std::size_t end) {
      for (auto row = static_cast<Id>(begin); row < static_cast<Id>(end); ++row) {
        const Vec3<Id> start = block.used.low + Vec3<Id>{0, row % used.y, row / used.y};
        const Id from = flat_index(start - own.low, stored);
        Id* to = &sources[flat_index(start - whole.low, all)];
        for (Id i = 0; i < used.x; ++i) {
          if (to[i] < 0 || marks.empty() || (marks[from + i] & kDuplicateGhost) == 0)
            to[i] = first + from + i;
        }
      }
    };
    for_each_range(host, static_cast<std::size_t>(used.y) * used.z, take_rows, 1024);
    first += count_of(block.data.mesh(), association);
  }
  return sources;
}

/// Puts the arrays of blocks together.
class Assembler {
 public:
  Assembler(Device host, Blocks blocks, const Extent& whole)
      : host_(std::move(host)), blocks_(std::move(blocks)), whole_(whole) {}

  Mesh mesh(const ImageFrame& frame) {
    const MeshKind kind = blocks_.front().data.mesh().kind();
    if (kind == MeshKind::image) return image_mesh(whole_, frame);
    if (kind == MeshKind::rectilinear) return Mesh::rectilinear(axis(0), axis(1), axis(2));
    const Values triples = in_a_row(blocks_, [&](const DataSet& data) {
      return to_values(explicit_points(host_, data.mesh()));
    });
    return Mesh::curvilinear(
        whole_.dimensions,
        {to_reals(host_, gather(host_, triples, 3, sources(Association::point)))});
  }

  std::vector<Field> fields() {
    std::vector<FieldList> lists;
    for (const Block& block : blocks_) lists.push_back(FieldList::of(block.data));
    std::vector<Field> fields = joined_fields(lists);
    for (Field& field : fields) field.values = values_of(field);
    return fields;
  }

 private:
  Values in_a_row(const Blocks& blocks, const std::function<Values(const DataSet&)>& array) const {
    std::vector<Values> parts;
    for (const Block& block : blocks) parts.push_back(array(block.data));
    return concatenate(host_, std::move(parts));
  }

  /// Made when first needed, as a grid without fields may be far larger than its file.
  const std::vector<Id>& sources(Association association) {
    std::vector<Id>& known = association == Association::point ? points_ : cells_;
    if (known.empty()) {
      known = sources_in(host_, blocks_, whole_, association);
      if (std::ranges::find(known, -1) != known.end()) fail_gap();
    }
    return known;
  }

  /// A point that two blocks share has a value if either has the field.
  Values values_of(const Field& field) {
    Blocks holders = blocks_;
    std::erase_if(holders, [&](const Block& block) {
      return field.name != kGhostField && block.data.find(field.name, field.association) == nullptr;
    });
    const std::vector<Id>& common = sources(field.association);
    const Values values =
        in_a_row(holders, [&](const DataSet& data) { return values_as(host_, data, field); });
    if (holders.size() == blocks_.size()) return gather(host_, values, field.components, common);
    const std::vector<Id> own = sources_in(host_, holders, whole_, field.association);
    return gather(host_, values, field.components, own);
  }

  [[nodiscard]] RealArray axis(int axis) const {
    const Values parts = in_a_row(blocks_, [&](const DataSet& data) {
      const Coordinates& axes = data.mesh().coordinates();
      return to_values(axis == 0 ? axes.x : (axis == 1 ? axes.y : axes.z));
    });
    const auto count = static_cast<std::size_t>(whole_.dimensions[axis]);
    if (size(parts) < count) fail_gap();
    std::vector<Id> from(count, -1);
    Id first = 0;
    for (const Block& block : blocks_) {
      const Extent own = Extent::of(block.data);
      for (Id i = 0; i < block.used.dimensions[axis]; ++i) {
        const Id index = block.used.low[axis] + i;
        from[index - whole_.low[axis]] = first + (index - own.low[axis]);
      }
      first += own.dimensions[axis];
    }
    return to_reals(host_, gather(host_, parts, 1, from));
  }

  Device host_;
  Blocks blocks_;
  Extent whole_;
  std::vector<Id> points_;
  std::vector<Id> cells_;
};

DataSet fill_grid(const Device& host, Blocks blocks, const Extent& whole, const ImageFrame& frame) {
  blocks = blocks_within(std::move(blocks), whole);
  const DataSet first = blocks.front().data;
  if (blocks.size() == 1 && first.mesh().dimensions() == whole.dimensions) {
    const bool image = first.mesh().kind() == MeshKind::image;
    return with_fields(host, image ? image_mesh(whole, frame) : first.mesh(), first.fields());
  }
  Assembler assembler(host, std::move(blocks), whole);
  std::vector<Field> fields = assembler.fields();
  return with_fields(host, assembler.mesh(frame), std::move(fields));
}

}  // namespace

DataSet assemble(const Device& host, std::vector<Piece> pieces, const std::optional<Extent>& whole,
                 const ImageFrame& frame) {
  Metadata metadata;
  Blocks blocks;
  Extent grid;
  for (Piece& piece : pieces) {
    add_piece(metadata, piece.data.metadata());
    const Extent own = Extent::of(piece.data);
    const Extent used = own.common_with(piece.listed.value_or(own));
    if (used.point_count() == 0) continue;
    if (!whole) grid = grid.spanning(used);
    blocks.push_back({std::move(piece.data), used});
  }
  grid = whole.value_or(grid);
  DataSet data;
  if (grid.point_count() > 0) data = fill_grid(host, std::move(blocks), grid, frame);
  metadata.first_index = grid.low;
  metadata.index_origin = frame.origin;
  data.metadata() = std::move(metadata);
  return data;
}

}  // namespace vtkm_lite::detail
