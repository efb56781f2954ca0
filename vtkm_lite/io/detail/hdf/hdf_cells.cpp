// The unstructured types of VTKHDF. Each array holds the partitions one after another, and an array
// such as `NumberOfPoints` has the length of each.

#include <algorithm>
#include <array>
#include <numeric>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/cell_lists.hpp"
#include "vtkm_lite/io/detail/hdf/hdf_step.hpp"
#include "vtkm_lite/io/detail/join.hpp"
#include "vtkm_lite/io/detail/lagrange_cells.hpp"

namespace vtkm_lite::detail {
namespace {

/// The rows of an array that belong to this reader's partitions.
struct PartitionRows {
  std::size_t step_start = 0;
  std::size_t skipped = 0;  ///< Those of other readers' partitions, from `step_start` on.
  std::vector<std::size_t> ends = {0};

  [[nodiscard]] std::size_t first() const { return step_start + skipped; }
  [[nodiscard]] std::size_t total() const { return ends.back(); }
  [[nodiscard]] std::size_t count(std::size_t partition) const {
    return ends[partition + 1] - ends[partition];
  }
};

template <class T>
Array<T> part_of_array(const Array<T>& all, std::size_t first, std::size_t count) {
  return {all.span().subspan(first, count), std::make_shared<const Array<T>>(all)};
}

class PartitionReader {
 public:
  PartitionReader(const Reading& reading, const HdfStep& step)
      : reading_(reading), step_(step), group_(step.group()), first_(step.offset("PartOffsets")) {
    const std::size_t count = partition_count();
    begin_ = reading.share.begin(count);
    end_ = reading.share.end(count);
    points_ = rows_of(group_, "NumberOfPoints", step_.offset("PointOffsets"));
    if (group_.text_attribute("Type") == "PolyData") {
      for (const char* name : {"Vertices", "Lines", "Polygons", "Strips"})
        add_section(group_.find(name));
    } else {
      reading.found->unstructured_grid = true;
      add_section(group_);
    }
  }

  DataSet read(const std::filesystem::path& file) {
    Metadata unsupported;
    const auto make = [&] { return read_mesh(unsupported); };
    const std::string place = place_in(file);
    const Mesh mesh =
        reading_.meshes != nullptr ? reading_.meshes->mesh_of({{place}}, make) : make();
    DataSet data = with_hdf_fields(reading_, step_, mesh,
                                   [&](auto&&... arguments) { return read_field(arguments...); });
    data.metadata().left_out.merge(unsupported.left_out);
    for (std::size_t i = 0; i < end_ - begin_; ++i) {
      if (points_.ends[i] > 0 && points_.count(i) > 0)
        data.metadata().piece_starts.push_back(static_cast<Id>(points_.ends[i]));
    }
    return data;
  }

 private:
  /// The cells of a grid, or one of poly data's four kinds.
  struct Section {
    std::optional<HdfNode> group;
    PartitionRows cells;
    PartitionRows ids;
  };

  [[nodiscard]] std::size_t partition_count() const {
    if (const auto stated = step_.entry("NumberOfParts"); !stated.empty()) return stated[0];
    // The step then runs up to the next one's partitions.
    std::size_t end = group_.child("NumberOfPoints").row_count();
    if (step_.is_temporal() && !step_.entry("PartOffsets").empty()) {
      const HdfNode starts = group_.child("Steps").child("PartOffsets");
      for (const std::size_t start : sizes_in(starts, 0, starts.row_count())) {
        if (start > first_) end = (std::min)(end, start);
      }
    }
    if (end < first_) fail("{}/Steps/PartOffsets lies beyond the partitions", group_.path());
    return end - first_;
  }

  [[nodiscard]] PartitionRows rows_of(const HdfNode& parent, const char* counts,
                                      std::size_t step_start) const {
    const HdfNode array = parent.child(counts);
    const std::vector<std::size_t> sizes = sizes_in(array, first_, end_);
    if (sizes.size() != end_) fail("{} must have one column", array.path());
    PartitionRows rows{step_start};
    for (std::size_t i = 0; i < end_; ++i) {
      naming([&] { return array.path(); }, [&] { checked_id(rows.total() + sizes[i], "rows"); });
      if (i < begin_) {
        rows.skipped += sizes[i];
      } else {
        rows.ends.push_back(rows.total() + sizes[i]);
      }
    }
    return rows;
  }

  /// `Steps` has offsets for faces too, but VTK 9.7 writes wrong ones if a step has several
  /// partitions.
  [[nodiscard]] PartitionRows face_rows(const char* counts) const {
    const std::vector<std::size_t> earlier = sizes_in(group_.child(counts), 0, first_);
    return rows_of(group_, counts, std::reduce(earlier.begin(), earlier.end()));
  }

  void add_section(const std::optional<HdfNode>& group) {
    const std::size_t column = sections_.size();
    Section& section = sections_.emplace_back();
    // A writer may leave out the kinds that it does not have.
    if (!group || (group->path() != group_.path() && !group->find("NumberOfCells"))) return;
    section = {
        group, rows_of(*group, "NumberOfCells", step_.offset("CellOffsets", column)),
        rows_of(*group, "NumberOfConnectivityIds", step_.offset("ConnectivityIdOffsets", column))};
  }

  /// Steps with the same place have the same mesh.
  [[nodiscard]] std::string place_in(const std::filesystem::path& file) const {
    std::string place = fmt::format("{}\n{}\n{} {} {} {}", to_utf8(file), group_.path(), first_,
                                    begin_, end_, points_.first());
    for (const Section& section : sections_)
      place += fmt::format(" {} {}", section.cells.first(), section.ids.first());
    return place;
  }

  template <class T = Id>
  [[nodiscard]] Array<T> column_of(const HdfNode& parent, const char* name, std::size_t first,
                                   std::size_t count) const {
    const HdfNode array = parent.child(name);
    if (count > 0 && array.row_size() != 1) fail("{} must have one column", array.path());
    const Values values = array.rows(reading_.host, first, count);
    return naming([&] { return array.path(); }, [&] { return convert<T>(reading_.host, values); });
  }

  /// The lists of each partition. Its offsets have one more row than it has lists.
  [[nodiscard]] std::vector<IdLists> lists_of(const HdfNode& parent, const char* ids_name,
                                              const PartitionRows& ids, const char* offsets_name,
                                              const PartitionRows& lists) const {
    std::vector<IdLists> result(end_ - begin_);
    if (lists.total() == 0) return result;
    const Array<Id> all_ids = column_of(parent, ids_name, ids.first(), ids.total());
    const Array<Id> offsets = column_of(parent, offsets_name, lists.first() + first_ + begin_,
                                        lists.total() + result.size());
    for (std::size_t i = 0; i < result.size(); ++i) {
      result[i] = {part_of_array(all_ids, ids.ends[i], ids.count(i)),
                   part_of_array(offsets, lists.ends[i] + i, lists.count(i) + 1)};
      naming([&] { return fmt::format("{}/{}", parent.path(), offsets_name); },
             [&] { result[i].check_ends(); });
    }
    return result;
  }

  [[nodiscard]] std::vector<IdLists> corners_of(const Section& section) const {
    if (!section.group) return std::vector<IdLists>(end_ - begin_);
    return lists_of(*section.group, "Connectivity", section.ids, "Offsets", section.cells);
  }

  [[nodiscard]] std::vector<Cells> poly_cells() const {
    std::array<std::vector<IdLists>, 4> lists;
    for (std::size_t kind = 0; kind < 4; ++kind) lists[kind] = corners_of(sections_[kind]);
    std::vector<Cells> cells;
    for (std::size_t i = 0; i < end_ - begin_; ++i)
      cells.push_back(from_sections({lists[0][i], lists[1][i], lists[2][i], lists[3][i]}));
    return cells;
  }

  [[nodiscard]] std::vector<Cells> grid_cells() const {
    const PartitionRows& rows = sections_.front().cells;
    if (rows.total() == 0) return std::vector(end_ - begin_, from_sections({}));
    const std::vector<IdLists> corners = corners_of(sections_.front());
    const auto types = column_of<std::uint8_t>(group_, "Types", rows.first(), rows.total());
    std::vector<Cells> cells;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      cells.push_back(
          {corners[i].ids, corners[i].offsets,
           without_collapsed(reading_.host, part_of_array(types, rows.ends[i], rows.count(i)),
                             corners[i].offsets)});
    }
    if (!has_polyhedra(types)) return cells;
    const std::vector<IdLists> faces =
        lists_of(group_, "FaceConnectivity", face_rows("NumberOfFaceConnectivityIds"),
                 "FaceOffsets", face_rows("NumberOfFaces"));
    const std::vector<IdLists> uses =
        lists_of(group_, "PolyhedronToFaces", face_rows("NumberOfPolyhedronToFaceIds"),
                 "PolyhedronOffsets", rows);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (has_polyhedra(cells[i].types)) add_faces(cells[i], faces[i], uses[i]);
    }
    return cells;
  }

  void read_degrees(std::vector<Cells>& cells) const {
    const std::string name(kDegreesField);
    const std::optional<HdfNode> fields = group_.find("CellData");
    const std::optional<HdfNode> array = fields ? fields->find(name) : std::nullopt;
    if (!array || std::ranges::none_of(cells, may_have_degrees)) return;
    const std::vector<std::size_t> start = step_.entry(name, "CellDataOffsets");
    const Field all = read_field(*array, Association::cell,
                                 start.empty() ? std::nullopt : std::optional(start[0]));
    if (all.components != 3) fail("{} must have 3 columns", array->path());
    const PartitionRows& rows = sections_[0].cells;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const auto own = [&](const auto& values) {
        return Values(part_of_array(values, 3 * rows.ends[i], 3 * rows.count(i)));
      };
      add_degrees(reading_.host, std::visit(own, all.values), cells[i]);
    }
  }

  [[nodiscard]] Mesh read_mesh(Metadata& unsupported) const {
    RealArray points;
    if (points_.total() > 0) {
      const HdfNode array = group_.child("Points");
      if (array.row_size() != 3) fail("{} must have 3 columns", array.path());
      points = to_reals(reading_.host, array.rows(reading_.host, points_.first(), points_.total()));
    }
    std::vector<Cells> cells = sections_.size() == 1 ? grid_cells() : poly_cells();
    read_degrees(cells);
    std::vector<Piece> pieces;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (points_.count(i) == 0 && cells[i].types.empty()) continue;
      const auto own = [&](const auto& all) {
        return RealArray(part_of_array(all, 3 * points_.ends[i], 3 * points_.count(i)));
      };
      const auto place = [&] {
        return cells.size() == 1 ? group_.path()
                                 : fmt::format("{}, partition {}", group_.path(), begin_ + i);
      };
      pieces.push_back({DataSet(naming(place, [&] {
        return mesh_of_file(reading_, std::visit(own, points), cells[i], unsupported);
      }))});
    }
    return append(reading_.host, std::move(pieces)).mesh();
  }

  [[nodiscard]] Field read_field(const HdfNode& array, Association association,
                                 std::optional<std::size_t> own_start) const {
    PartitionRows rows = points_;
    if (association == Association::cell) {
      rows = {};
      for (const Section& section : sections_) {
        rows.step_start += section.cells.step_start;
        rows.skipped += section.cells.skipped;
        rows.ends.back() += section.cells.total();
      }
    }
    // Without steps, more rows would show vectors that were written as one column.
    if (!step_.is_temporal() && reading_.share.reader + 1 == reading_.share.readers &&
        rows.total() > 0 && array.row_count() != rows.skipped + rows.total()) {
      fail("{}: it has {} rows, but there are {} {}s", array.path(), array.row_count(),
           rows.skipped + rows.total(), to_string(association));
    }
    const int components =
        naming([&] { return array.path(); },
               [&] { return checked_components(static_cast<std::int64_t>(array.row_size())); });
    return {
        "", association,
        array.rows(reading_.host, own_start.value_or(rows.step_start) + rows.skipped, rows.total()),
        components};
  }

  const Reading& reading_;
  const HdfStep& step_;
  const HdfNode& group_;
  std::size_t first_;      ///< The step's first partition among those of all steps.
  std::size_t begin_ = 0;  ///< This reader's partitions among the step's.
  std::size_t end_ = 0;
  PartitionRows points_;
  std::vector<Section> sections_;
};

}  // namespace

DataSet read_hdf_cells(const Reading& reading, const HdfStep& step,
                       const std::filesystem::path& file) {
  return PartitionReader(reading, step).read(file);
}

}  // namespace vtkm_lite::detail
