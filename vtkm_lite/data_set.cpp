#include "vtkm_lite/data_set.hpp"

#include <algorithm>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite {
namespace {

std::string prefix(Association association) { return std::string(to_string(association)) + ':'; }

}  // namespace

std::vector<std::string> Metadata::block_names() const {
  const FieldData* names = find(kBlockNames);
  if (names == nullptr || !names->text) return {};
  std::vector<std::string_view> parts = detail::split(detail::bytes_of(names->values), '\0');
  if (!parts.empty() && parts.back().empty()) parts.pop_back();
  return {parts.begin(), parts.end()};
}

DataSet::DataSet(Mesh mesh) : mesh_(std::move(mesh)) {
  if (!mesh_.ghosts().empty()) fields_.push_back({kGhostField, Association::cell, mesh_.ghosts()});
}

void DataSet::add(Field field) {
  const bool on_points = field.association == Association::point;
  const Id tuples = detail::count_of(mesh_, field.association);
  if (field.components < 1) detail::fail("field '{}' has no components", field.name);
  const auto expected =
      static_cast<std::size_t>(tuples) * static_cast<std::size_t>(field.components);
  if (size(field.values) != expected) {
    detail::fail("field '{}' has {} values, but {} {}s with {} each need {}", field.name,
                 size(field.values), tuples, to_string(field.association), field.components,
                 expected);
  }
  if (!on_points && field.name == kGhostField) {
    const auto* ghosts = std::get_if<Array<std::uint8_t>>(&field.values);
    if (ghosts == nullptr) detail::fail("{} must hold UInt8 values", kGhostField);
    mesh_ = mesh_.with_ghosts(*ghosts);
  }

  if (const Field* same = find(field.name, field.association)) {
    fields_[static_cast<std::size_t>(same - fields_.data())] = std::move(field);
    return;
  }
  const auto later = [&](const Field& other) { return other.association > field.association; };
  const auto place = std::find_if(fields_.begin(), fields_.end(), later);
  fields_.insert(place, std::move(field));
}

const Field* DataSet::find(std::string_view name, Association association) const {
  for (const Field& field : fields_) {
    if (field.association == association && field.name == name) return &field;
  }
  return nullptr;
}

const Field* DataSet::active(Attribute attribute, Association association) const {
  const auto named = metadata_.active.find({association, attribute});
  return named != metadata_.active.end() ? find(named->second, association) : nullptr;
}

const Field* DataSet::resolve(std::string_view name) const {
  for (const Association association : {Association::point, Association::cell}) {
    const std::string start = prefix(association);
    if (!name.starts_with(start)) continue;
    if (const Field* field = find(name.substr(start.size()), association)) return field;
  }
  const Field* on_points = find(name, Association::point);
  return on_points != nullptr ? on_points : find(name, Association::cell);
}

const Field& DataSet::field(std::string_view name) const {
  if (const Field* field = resolve(name)) return *field;
  if (fields_.empty()) detail::fail("there is no field '{}': the data set has no fields", name);
  std::string known;
  for (const Field& field : fields_)
    known += (known.empty() ? "'" : ", '") + detail::printable(label(field)) + "'";
  detail::fail("there is no field '{}'; the fields are {}", name, known);
}

std::vector<const Field*> DataSet::select(const std::vector<std::string>& names) const {
  std::vector<const Field*> selected;
  for (std::string_view rest : names) {
    do {
      // A name may contain commas, so take the longest run of items that names a field. If none
      // does, take one item, for the error message.
      std::string_view name = rest;
      while (resolve(name) == nullptr && name.find(',') != std::string_view::npos) {
        name = name.substr(0, name.rfind(','));
      }
      selected.push_back(&field(resolve(name) != nullptr ? name : detail::trim(name)));
      rest.remove_prefix((std::min)(name.size() + 1, rest.size()));
    } while (!rest.empty());
  }
  return selected;
}

std::string DataSet::label(const Field& field,
                           const std::vector<std::string_view>& reserved) const {
  const bool taken = std::find(reserved.begin(), reserved.end(), field.name) != reserved.end();
  if (!taken && resolve(field.name) == find(field.name, field.association)) return field.name;
  return prefix(field.association) + field.name;
}

DataSet DataSet::on(const Device& device) const {
  DataSet moved = *this;
  moved.mesh_ = mesh_.on(device);
  for (Field& field : moved.fields_) field.values = detail::values_on(device, field.values);
  return moved;
}

}  // namespace vtkm_lite
