#include "vtkm_lite/cli/commands/probe_target.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::cli {
namespace {

Mesh line_of(const Invocation& call) {
  const Vec3<double> from = call.point("--line", 0);
  const Vec3<double> to = call.point("--line", 1);
  const Id count = call.count("--line", 2);
  std::vector<double> triples;
  triples.reserve(3 * static_cast<std::size_t>(count));
  for (Id i = 0; i < count; ++i) {
    const double share = count == 1 ? 0 : static_cast<double>(i) / (count - 1);
    for (int axis = 0; axis < 3; ++axis) triples.push_back(std::lerp(from[axis], to[axis], share));
  }
  const CellType type = count == 1 ? CellType::vertex : CellType::poly_line;
  return Mesh::unstructured(
      {std::move(triples)},
      {detail::sequence(Device::cpu(1), static_cast<std::size_t>(count)), std::vector<Id>{0, count},
       std::vector<std::uint8_t>{static_cast<std::uint8_t>(type)}});
}

Box box_of(const Invocation& call) {
  const std::vector<double> ends = numbers_in(call.text("--bounds"));
  if (ends.size() != 6 || ends[0] > ends[1] || ends[2] > ends[3] || ends[4] > ends[5])
    call.refuse("--bounds", "six numbers X0,X1,Y0,Y1,Z0,Z1, each lower one first");
  return {{ends[0], ends[2], ends[4]}, {ends[1], ends[3], ends[5]}};
}

/// The length of the path from the first point through each of the others.
std::vector<double> path_lengths(const Mesh& mesh, bool straight) {
  std::vector<double> lengths(static_cast<std::size_t>(mesh.point_count()));
  for (Id i = 1; i < mesh.point_count(); ++i) {
    // Summing along a straight line would only gather rounding.
    const Id from = straight ? 0 : i - 1;
    const Vec3<double> step = mesh.point(i) - mesh.point(from);
    lengths[i] = lengths[from] + std::hypot(step.x, step.y, step.z);
  }
  return lengths;
}

/// The column of each point's block by name, if the sample of `kBlockField` holds their numbers.
std::optional<Columns> block_column(const DataSet& probed, const Array<std::uint8_t>& valid) {
  const Field* field = probed.find(kBlockField, Association::point);
  const auto* numbers = field != nullptr ? std::get_if<Array<Id>>(&field->values) : nullptr;
  std::vector<std::string> names = probed.metadata().block_names();
  const auto unnamed = [&](Id block) { return block < 0 || block >= std::ssize(names); };
  if (numbers == nullptr || names.empty() || field->components != 1 ||
      std::any_of(numbers->begin(), numbers->end(), unnamed))
    return std::nullopt;
  return Columns{{"block"}, *numbers, valid, std::move(names)};
}

}  // namespace

ProbeTarget::ProbeTarget(Invocation& call) : host_(Device::cpu(call.io().threads)) {
  const auto count = [&](std::initializer_list<const char*> options) {
    return std::ranges::count_if(options, [&](const char* option) { return call.has(option); });
  };
  if (count({"--points", "--line", "--grid", "--plane"}) != 1)
    throw UsageError("probe needs exactly one of --points, --line, --grid and --plane");
  const auto require = [&](const std::string& option, std::initializer_list<const char*> others) {
    if (call.has(option) && count(others) == 0)
      throw UsageError(option + " needs " + detail::join({others.begin(), others.end()}, " or "));
  };
  require("--bounds", {"--grid", "--plane"});
  require("--resolution", {"--plane"});
  require("--distance", {"--line", "--points"});
  require("--keep-columns", {"--points"});

  if (call.has("--bounds")) bounds_ = box_of(call);
  if (call.has("--grid")) counts_ = call.counts("--grid");
  if (call.has("--plane")) plane_.emplace(call, "--plane");
  if (call.has("--resolution")) resolution_ = call.count("--resolution");
  if (resolution_ < 2) call.refuse("--resolution", "a whole number from 2");
  if (call.has("--line")) data_ = DataSet(line_of(call));
  Table others;
  if (call.has("--points"))
    data_ = call.read_points("--points", call.has("--keep-columns") ? &others : nullptr);
  call.require_output(is_lattice() ? MeshKind::image : mesh().kind());

  for (const Field& field : data_.fields()) {
    if (call.has("--keep-columns") && field.association == Association::point)
      kept_.push_back(columns(field.name, field.values, field.components));
  }
  keep_columns(others);
  if (call.has("--distance")) {
    const Field distance{"distance", Association::point, path_lengths(mesh(), call.has("--line"))};
    kept_.insert(kept_.begin(), columns(distance.name, distance.values));
    data_.add(distance);
  }
}

void ProbeTarget::keep_columns(const Table& others) {
  for (const Columns& column : others) {
    kept_.push_back(column);
    std::vector<double> numbers;
    for (const std::string& word : column.words) {
      const auto number =
          word.empty() ? std::numeric_limits<double>::quiet_NaN() : detail::parse_double(word);
      if (number) numbers.push_back(*number);
    }
    if (numbers.size() == column.words.size()) {
      data_.add({column.names.front(), Association::point, std::move(numbers)});
    } else {
      data_.metadata().left_out.insert("the text column " + detail::excerpt(column.names.front()));
    }
  }
}

double ProbeTarget::most_points() const {
  if (counts_) return 1.0 * counts_->x * counts_->y * counts_->z;
  return plane_ ? 1.0 * resolution_ * resolution_ : mesh().point_count();
}

void ProbeTarget::place(const std::function<Box()>& input_bounds) {
  if (!is_lattice()) return;
  const Box box = bounds_ ? *bounds_ : input_bounds();
  if (counts_) data_ = DataSet(detail::grid_over(box, *counts_));
  if (plane_) data_ = DataSet(lattice_on(plane_->within(box), box, resolution_));
}

Table ProbeTarget::table_of(const DataSet& probed) const {
  Table table = {
      {{"x", "y", "z"}, detail::to_values(detail::explicit_points(host_, probed.mesh()))}};
  const auto valid = detail::convert<std::uint8_t>(host_, probed.field(kValidField).values);
  for (const Field& field : probed.fields()) {
    if (field.association != Association::point || field.name == kValidField) continue;
    table.push_back(columns(field.name, field.values, field.components));
    if (field.name != kCellIdField) table.back().valid = valid;
  }
  if (std::optional<Columns> blocks = block_column(probed, valid))
    table.push_back(std::move(*blocks));

  // A measured p must not be mistaken for the sampled one.
  std::set<std::string> taken;
  for (const Columns& group : table) taken.insert(group.names.begin(), group.names.end());
  Table kept = kept_;
  for (Columns& group : kept) {
    for (std::string& name : group.names) {
      while (!taken.insert(name).second) name.insert(0, "input:");
    }
  }
  table.insert(table.begin() + 1, kept.begin(), kept.end());
  return table;
}

DataSet ProbeTarget::with_samples(const DataSet& probed) const {
  DataSet target = data_;
  Metadata& metadata = target.metadata();
  for (const Field& field : probed.fields()) {
    if (field.association != Association::point) continue;
    const bool sample = field.name != kCellIdField && field.name != kValidField;
    if (sample && target.find(field.name, Association::point) != nullptr)
      metadata.left_out.insert("the points' own field " + detail::excerpt(field.name) +
                               ", which a sample replaces");
    target.add(field);
  }
  for (const auto& [role, name] : probed.metadata().active) {
    if (role.second == Attribute::scalars || target.active(role.second, role.first) == nullptr)
      metadata.active[role] = name;
  }
  for (const FieldData& array : probed.metadata().field_data) {
    if (metadata.find(array.name) == nullptr) metadata.field_data.push_back(array);
  }
  return target;
}

}  // namespace vtkm_lite::cli
