#include "vtkm_lite/io/detail/xml/xml_fields.hpp"

#include <algorithm>
#include <set>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/piece.hpp"

namespace vtkm_lite::detail {
namespace {

/// Some writers give a scalar 0 components, or leave the number blank.
int components_of(const XmlElement& array) {
  const std::string_view text = trim(array.find("NumberOfComponents").value_or(""));
  const std::optional<std::int64_t> count = text.empty() ? 1 : parse_integer(text);
  if (!count) fail("NumberOfComponents must be 1 number, not {}", excerpt(text));
  return checked_components(*count == 0 ? 1 : *count);
}

std::vector<std::string> component_names_of(const XmlElement& array, int components) {
  constexpr std::string_view kStart = "ComponentName";
  std::vector<std::string> names;
  for (const auto& [key, name] : array.attributes) {
    if (!key.starts_with(kStart)) continue;
    const std::int64_t component = parse_integer(key.substr(kStart.size())).value_or(-1);
    if (component < 0 || component >= components) continue;
    names.resize((std::max)(names.size(), static_cast<std::size_t>(component) + 1));
    names[static_cast<std::size_t>(component)] = name;
  }
  return names;
}

void note_keys(const XmlElement& array, std::string_view name, Metadata& metadata) {
  for (const XmlElement* key : array.all("InformationKey"))
    note_information(metadata, key->find("name").value_or(""), name);
}

/// A field that is not wanted gets no components, and keeps its place for the names of later ones.
void read_block(const Reading& reading, XmlArrays& arrays, const XmlElement& block,
                Association association, Id tuples, std::vector<Field>& fields,
                Metadata& metadata) {
  std::set<std::string> names;
  for (const XmlElement* array : block.arrays()) {
    const std::string unnamed = fmt::format("Array {}", fields.size());
    const std::string name(array->find("Name").value_or(unnamed));
    if (array->find("type") == "String") {
      metadata.left_out.insert(describe_array("text array", name, association));
    } else if (!names.insert(name).second) {
      metadata.ignored.insert(describe_array("second array named", name, association));
    } else if (!reading.wants(name)) {
      fields.push_back({name, association, {}, 0});
    } else {
      const int components = components_of(*array);
      auto [values, surplus] = arrays.decode_tuples(
          *array, static_cast<std::size_t>(tuples) * static_cast<std::size_t>(components));
      if (surplus > 0)
        metadata.ignored.insert(describe_array("surplus values of", name, association));
      note_keys(*array, name, metadata);
      fields.push_back({name, association, std::move(values), components,
                        component_names_of(*array, components)});
    }
  }
}

FieldData field_data_of(XmlArrays& arrays, const XmlElement& array, std::string name) {
  FieldData data{std::move(name), {}, components_of(array), array.find("type") == "String"};
  const std::int64_t tuples =
      parse_integer(trim(array.find("NumberOfTuples").value_or(""))).value_or(-1);
  const auto width = static_cast<std::size_t>(data.components);
  data.values =
      data.text || tuples < 0
          ? arrays.decode_all(array)
          : arrays.decode(array, checked_product(static_cast<std::size_t>(tuples), width)).values;
  if (!data.text && size(data.values) % width != 0) fail("it ends within a tuple");
  return data;
}

}  // namespace

std::vector<Field> read_fields(const Reading& reading, XmlArrays& arrays, const XmlElement& piece,
                               const Mesh& mesh, Metadata& metadata) {
  std::vector<Field> fields;
  for (const Association association : {Association::point, Association::cell}) {
    for (const XmlElement* block :
         piece.all(association == Association::point ? "PointData" : "CellData")) {
      read_block(reading, arrays, *block, association, count_of(mesh, association), fields,
                 metadata);
      read_active(*block, association, metadata);
    }
  }
  std::erase_if(fields, [](const Field& field) { return field.components == 0; });
  return fields;
}

void read_active(const XmlElement& block, Association association, Metadata& metadata) {
  for (std::size_t i = 0; i < kAttributeNames.size(); ++i) {
    if (const auto name = block.find(kAttributeNames[i]))
      metadata.active[{association, static_cast<Attribute>(i)}] = *name;
  }
}

void read_field_data(XmlArrays& arrays, const XmlElement& parent, Metadata& metadata) {
  for (const XmlElement* block : parent.all("FieldData")) {
    for (const XmlElement* array : block->arrays()) {
      const std::string name(array->find("Name").value_or(""));
      // Nothing is computed from field data, so a fault in it need not cost the user the mesh.
      try {
        add_field_data(metadata, field_data_of(arrays, *array, name));
        note_keys(*array, name, metadata);
      } catch (const OutOfMemory&) {
        throw;
      } catch (const Error&) {
        metadata.ignored.insert("the unreadable field data " + excerpt(name));
      }
    }
  }
}

}  // namespace vtkm_lite::detail
