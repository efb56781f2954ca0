#include "vtkm_lite/io/detail/hdf/hdf_step.hpp"

#include <cmath>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/piece.hpp"

namespace vtkm_lite::detail {
namespace {

/// An active field is named by an attribute of its group or, since version 2.6, of its own.
void note_active(const HdfNode& array, const Field& field, Metadata& metadata) {
  const std::string role = lower_case(array.text_attribute("Attribute"));
  for (std::size_t i = 0; i < kAttributeNames.size(); ++i) {
    if (role == lower_case(kAttributeNames[i]))
      metadata.active[{field.association, static_cast<Attribute>(i)}] = field.name;
  }
}

FieldData hdf_field_data(const Device& host, const HdfStep& step, const HdfNode& array,
                         const std::string& name) {
  const std::vector<std::size_t> start = step.entry(name, "FieldDataOffsets");
  const std::vector<std::size_t> sizes = step.entry(name, "FieldDataSizes");  // Components, tuples.
  std::size_t tuples = start.empty() ? array.row_count() : 1;
  if (sizes.size() == 2) tuples = sizes[1];
  const int components = checked_components(static_cast<std::int64_t>(array.row_size()));
  return {name, array.rows(host, start.empty() ? 0 : start[0], tuples), components};
}

void add_hdf_field_data(const Device& host, const HdfStep& step, Metadata& metadata) {
  const std::optional<HdfNode> group = step.group().find("FieldData");
  if (!group) return;
  for (const std::string& name : group->child_names()) {
    // Nothing is computed from field data, so a fault in it need not cost the user the mesh.
    try {
      if (const HdfNode array = group->child(name); array.holds_numbers()) {
        add_field_data(metadata, hdf_field_data(host, step, array, name));
      } else {
        metadata.left_out.insert("the text in the field data " + excerpt(name));
      }
    } catch (const OutOfMemory&) {
      throw;
    } catch (const Error&) {
      metadata.ignored.insert("the unreadable field data " + excerpt(name));
    }
  }
}

}  // namespace

HdfStep::HdfStep(HdfNode group, std::size_t index)
    : group_(std::move(group)), steps_(group_.find("Steps")), index_(index) {
  if (steps_ && steps_->number_attribute("NSteps") == std::vector<double>{0}) steps_.reset();
}

std::vector<std::size_t> HdfStep::entry(const std::string& name, const char* within) const {
  const std::optional<HdfNode> parent = steps_ && within != nullptr ? steps_->find(within) : steps_;
  const std::optional<HdfNode> array = parent ? parent->find(name) : std::nullopt;
  return array ? sizes_in(*array, index_, 1) : std::vector<std::size_t>();
}

std::size_t HdfStep::offset(const std::string& name, std::size_t column) const {
  const std::vector<std::size_t> row = entry(name);
  if (row.empty()) return 0;
  if (column >= row.size()) fail("{}/Steps/{} has too few columns", group_.path(), name);
  return row[column];
}

std::vector<double> hdf_times(const HdfNode& group) {
  const std::optional<HdfNode> steps = group.find("Steps");
  if (!steps) return {};
  const std::vector<double> stated = steps->number_attribute("NSteps");
  if (stated == std::vector<double>{0}) return {};
  const HdfNode array = steps->child("Values");
  if (stated.size() > 1 || (!stated.empty() && !(stated[0] >= 0 && stated[0] < 0x1p31)))
    fail("{}: NSteps must be a count", steps->path());
  const std::size_t count =
      stated.empty() ? array.row_count() : static_cast<std::size_t>(stated[0]);
  const Values values = array.rows(Device::cpu(1), 0, count);
  std::vector<double> times = to_doubles(values);
  if (times.size() != count) fail("{} must have one column", array.path());
  for (double& time : times) {
    if (!std::isfinite(time)) fail("{}: a time is not a finite number", array.path());
    // VTK stores times as floats, and whoever wrote 0.7 will not ask for 0.699999988.
    if (std::holds_alternative<Array<float>>(values))
      time = parse_double(fmt::format("{}", static_cast<float>(time))).value_or(time);
  }
  return times;
}

std::vector<std::size_t> sizes_in(const HdfNode& array, std::size_t first, std::size_t count) {
  std::vector<std::size_t> sizes;
  for (const double value : to_doubles(array.rows(Device::cpu(1), first, count))) {
    if (!(value >= 0 && value < 0x1p53) || value != std::floor(value))
      fail("{}: {} cannot be a count or an offset", array.path(), value);
    sizes.push_back(static_cast<std::size_t>(value));
  }
  return sizes;
}

DataSet with_hdf_fields(const Reading& reading, const HdfStep& step, const Mesh& mesh,
                        const HdfFieldReader& read_field) {
  Metadata metadata;
  std::vector<Field> fields;
  for (const Association association : {Association::point, Association::cell}) {
    const std::string kind = association == Association::point ? "PointData" : "CellData";
    const std::optional<HdfNode> group = step.group().find(kind);
    if (!group) continue;
    for (std::size_t i = 0; i < kAttributeNames.size(); ++i) {
      if (std::string name = group->text_attribute(kAttributeNames[i]); !name.empty())
        metadata.active[{association, static_cast<Attribute>(i)}] = std::move(name);
    }
    for (const std::string& name : group->child_names()) {
      if (!reading.wants(name)) continue;
      const HdfNode array = group->child(name);
      if (!array.holds_numbers()) {
        metadata.left_out.insert(
            describe_array(array.is_group() ? "group" : "text array", name, association));
        continue;
      }
      check_field_count(fields.size() + 1);
      const std::vector<std::size_t> start = step.entry(name, (kind + "Offsets").c_str());
      Field& field = fields.emplace_back(
          read_field(array, association, start.empty() ? std::nullopt : std::optional(start[0])));
      field.name = name;
      note_active(array, field, metadata);
    }
  }
  add_hdf_field_data(reading.host, step, metadata);
  DataSet data = with_fields(reading.host, mesh, std::move(fields));
  data.metadata() = std::move(metadata);
  return data;
}

}  // namespace vtkm_lite::detail
