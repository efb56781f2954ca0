// VTKHDF files: one mesh or a tree of blocks, each of which may have time steps.

#include <algorithm>
#include <map>
#include <set>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/blocks.hpp"
#include "vtkm_lite/io/detail/hdf/hdf_signature.hpp"
#include "vtkm_lite/io/detail/hdf/hdf_step.hpp"
#include "vtkm_lite/io/detail/other_formats.hpp"

namespace vtkm_lite::detail {
namespace {

/// What a file holds, found once for all its steps. It keeps no file open.
class HdfOutline {
 public:
  explicit HdfOutline(std::filesystem::path file) : file_(std::move(file)) {
    const HdfNode root = open();
    const std::vector<double> version = root.number_attribute("Version");
    if (!version.empty() && version.front() >= 3)
      fail("version {} of VTKHDF is not supported", version.front());
    const std::string type = root.text_attribute("Type");
    if (type == "MultiBlockDataSet") {
      add_assembly(root.child("Assembly"), {"Assembly"}, "");
    } else if (type == "PartitionedDataSetCollection") {
      add_by_index(root);
    } else {
      add_mesh(root, {});
    }
  }

  [[nodiscard]] const std::set<double>& times() const { return times_; }

  [[nodiscard]] DataSet read(const Reading& reading, std::optional<double> time) const {
    reading.refuse_columns();
    const HdfNode root = open();
    DataSet data;
    if (names_.empty() && meshes_.size() == 1) {
      data = read_mesh(reading, root, meshes_.front(), time);
    } else {
      std::vector<std::size_t> blocks;
      for (const MeshGroup& mesh : meshes_) blocks.push_back(mesh.block);
      std::vector<BlockPiece> pieces;
      for (const std::size_t i : pieces_to_read(reading, names_, blocks))
        pieces.push_back({read_mesh(for_block(reading), root, meshes_[i], time), blocks[i]});
      data = join_blocks(reading, names_, std::move(pieces));
    }
    if (time && data.metadata().find(kTimeValue) == nullptr)
      data.metadata().field_data.push_back({kTimeValue, std::vector<double>{*time}});
    return data;
  }

 private:
  /// The names that lead from the root to a group.
  using Route = std::vector<std::string>;

  struct MeshGroup {
    Route route;
    std::size_t block;
    std::map<double, std::size_t>
        steps;  ///< Of two with one time the later counts, as after a restart.
  };

  [[nodiscard]] HdfNode open() const {
    if (std::optional<HdfNode> root = HdfNode::open(file_).find("VTKHDF")) return *root;
    throw Error(format_of_extension(extension_of(file_))
                    .value_or("it is an HDF5 file without the group VTKHDF; convert it to a VTK "
                              "file such as .vtu, as ParaView or meshio can"));
  }

  void add_mesh(const HdfNode& group, const Route& route) {
    MeshGroup& mesh =
        meshes_.emplace_back(MeshGroup{route, names_.empty() ? 0 : names_.size() - 1, {}});
    const std::vector<double> times = hdf_times(group);
    for (std::size_t step = 0; step < times.size(); ++step) mesh.steps[times[step]] = step;
    times_.insert(times.begin(), times.end());
  }

  /// A group without a type is an empty block, unless it has groups of its own.
  void add_assembly(const HdfNode& parent, const Route& route, const std::string& prefix) {
    if (route.size() > kDeepestBlock)
      fail("its blocks are nested more than {} deep, or a group includes itself", kDeepestBlock);
    for (const std::string& name : parent.child_names()) {
      if (++groups_ > kMostBlocks) fail("it has more than {} blocks", kMostBlocks);
      const HdfNode group = parent.child(name);
      Route longer = route;
      longer.push_back(name);
      const bool is_mesh = !group.text_attribute("Type").empty();
      if (is_mesh || group.child_names().empty()) {
        names_.push_back(prefix + name);
        if (is_mesh) add_mesh(group, longer);
      } else {
        add_assembly(group, longer, prefix + name + '/');
      }
    }
  }

  void add_by_index(const HdfNode& root) {
    std::multimap<double, std::string> of_index;
    for (const std::string& name : root.child_names()) {
      const HdfNode group = root.child(name);
      const std::vector<double> index = group.number_attribute("Index");
      if (index.size() == 1 && index.front() >= 0) {
        of_index.emplace(index.front(), name);
      } else if (!group.text_attribute("Type").empty()) {
        fail("{} has no Index", group.path());
      }
    }
    for (const auto& [index, name] : of_index) {
      names_.push_back(name);
      if (const HdfNode group = root.child(name); !group.text_attribute("Type").empty())
        add_mesh(group, {name});
    }
  }

  /// A block that has no step at this time shows its last one before, or else its first.
  [[nodiscard]] DataSet read_mesh(const Reading& reading, HdfNode group, const MeshGroup& mesh,
                                  std::optional<double> time) const {
    for (const std::string& name : mesh.route) group = group.child(name);
    std::size_t index = 0;
    if (time && !mesh.steps.empty()) {
      const auto later = mesh.steps.upper_bound(*time);
      index = (later == mesh.steps.begin() ? later : std::prev(later))->second;
    }
    const HdfStep step(group, index);
    const std::string type = group.text_attribute("Type");
    if (type == "UnstructuredGrid" || type == "PolyData")
      return read_hdf_cells(reading, step, file_);
    if (type == "ImageData" || type == "RectilinearGrid" || type == "StructuredGrid")
      return read_hdf_grid(reading, step);
    if (!type.empty()) refuse_data_type(type);
    // Version 1.0 had two types, and did not have to name them.
    return group.number_attribute("WholeExtent").empty() ? read_hdf_cells(reading, step, file_)
                                                         : read_hdf_grid(reading, step);
  }

  std::filesystem::path file_;
  std::vector<std::string> names_;
  std::vector<MeshGroup> meshes_;
  std::set<double> times_;
  std::size_t groups_ = 0;
};

DataSet read_hdf_file(const Reading& reading, InputFile& file) {
  const HdfOutline outline(file.path());
  const std::set<double>& times = outline.times();
  if (times.size() > 1 && (reading.role == Role::step || reading.role == Role::block))
    fail("a file that another lists cannot have time steps of its own");
  return outline.read(reading, times.empty() ? std::nullopt : std::optional(*times.begin()));
}

std::vector<StoredStep> hdf_steps(InputFile& file) {
  const auto outline = std::make_shared<const HdfOutline>(file.path());
  std::vector<StoredStep> steps;
  for (const double time : outline->times())
    steps.push_back(
        {time, [outline, time](const Reading& reading) { return outline->read(reading, time); }});
  return steps;
}

}  // namespace

Format hdf_format() {
  return {is_hdf, read_hdf_file, [](const InputFile& /*file*/) { return true; }, hdf_steps};
}

}  // namespace vtkm_lite::detail
