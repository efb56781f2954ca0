#include "vtkm_lite/mpi/detail/common_schema.hpp"

#include <algorithm>
#include <boost/mp11/algorithm.hpp>
#include <cstring>
#include <utility>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/io/detail/joined_fields.hpp"

namespace vtkm_lite::detail {
namespace {

/// A buffer of serialised numbers and strings, which are read in the order that they were written.
class Message {
 public:
  void put(std::size_t number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof(number));
  }
  void put(std::string_view text) {
    put(text.size());
    bytes += text;
  }

  template <class T = std::size_t>
  T number() {
    std::size_t value = 0;
    std::memcpy(&value, bytes.data() + std::exchange(taken_, taken_ + sizeof(value)),
                sizeof(value));
    return static_cast<T>(value);
  }
  std::string text() {
    const std::size_t length = number();
    return bytes.substr(std::exchange(taken_, taken_ + length), length);
  }
  [[nodiscard]] bool at_end() const { return taken_ == bytes.size(); }

  std::string bytes;

 private:
  std::size_t taken_ = 0;
};

Values empty_of_type(std::size_t type) {
  return boost::mp11::mp_with_index<std::variant_size_v<Values>>(
      type, [](auto index) { return Values(std::in_place_index<decltype(index)::value>); });
}

/// Serialises a piece's schema: its fields without their values, and the metadata that a probe
/// passes on.
Message schema_of(const DataSet& piece) {
  Message schema;
  schema.put(std::size_t{piece.mesh().point_count() > 0});
  schema.put(std::size_t{piece.mesh().cell_count() > 0});
  schema.put(piece.fields().size());
  for (const Field& field : piece.fields()) {
    schema.put(field.name);
    schema.put(static_cast<std::size_t>(field.association));
    schema.put(field.values.index());
    schema.put(static_cast<std::size_t>(field.components));
    schema.put(field.component_names.size());
    for (const std::string& name : field.component_names) schema.put(name);
  }
  schema.put(piece.metadata().active.size());
  for (const auto& [role, name] : piece.metadata().active) {
    schema.put(static_cast<std::size_t>(role.first));
    schema.put(static_cast<std::size_t>(role.second));
    schema.put(name);
  }
  const FieldData* time = piece.metadata().find(kTimeValue);
  schema.put(std::size_t{time != nullptr});
  if (time == nullptr) return schema;
  schema.put(time->values.index());
  schema.put(static_cast<std::size_t>(time->components));
  schema.put(std::size_t{time->text});
  schema.put(bytes_of(time->values));
  return schema;
}

/// Reads the next schema from the message, and merges its metadata into `metadata`.
FieldList read_schema(Message& schemas, Metadata& metadata) {
  FieldList list{{}, schemas.number<bool>(), schemas.number<bool>()};
  for (std::size_t left = schemas.number(); left > 0; --left) {
    Field field{schemas.text(), schemas.number<Association>(), empty_of_type(schemas.number()),
                schemas.number<int>()};
    field.component_names.resize(schemas.number());
    for (std::string& name : field.component_names) name = schemas.text();
    list.fields.push_back(std::move(field));
  }
  Metadata own;
  for (std::size_t left = schemas.number(); left > 0; --left) {
    const std::pair role{schemas.number<Association>(), schemas.number<Attribute>()};
    own.active[role] = schemas.text();
  }
  if (schemas.number<bool>()) {
    FieldData time{kTimeValue, empty_of_type(schemas.number()), schemas.number<int>(),
                   schemas.number<bool>()};
    const std::string bytes = schemas.text();
    const NewValues values =
        allocate_like(Device::cpu(1), time.values, bytes.size() / element_size(time.values));
    std::ranges::copy(bytes, values.bytes);
    time.values = values.values;
    own.field_data.push_back(std::move(time));
  }
  add_piece(metadata, own);
  return list;
}

/// The distinct schemas, in the order of the ranks. Only the first rank with each one sends it, as
/// most runs have one or two however many ranks there are.
Message gather_schemas(Communicator& ranks, const DataSet& piece) {
  const std::string own = schema_of(piece).bytes;
  const std::vector<std::size_t> hashes =
      ranks.gather_all(std::vector{std::hash<std::string>()(own)});
  const bool first =
      std::ranges::find(hashes, hashes[ranks.rank()]) - hashes.begin() == ranks.rank();
  const std::vector<char> all =
      ranks.gather_all(first ? std::vector<char>(own.begin(), own.end()) : std::vector<char>());
  Message schemas;
  schemas.bytes.assign(all.begin(), all.end());
  return schemas;
}

Mesh in_doubles(const Device& host, const Mesh& mesh) {
  const Mesh on_host = mesh.on(host);
  const Array<double> points = convert<double>(host, to_values(explicit_points(host, on_host)));
  return Mesh::unstructured({points}, explicit_cells(host, on_host)).with_ghosts(mesh.ghosts());
}

}  // namespace

DataSet with_common_schema(Communicator& ranks, const Device& host, const DataSet& piece) {
  Mesh mesh = piece.mesh();
  const bool listed = mesh.point_count() > 0 && mesh.kind() == MeshKind::unstructured;
  const bool floats = std::holds_alternative<Array<float>>(mesh.coordinates().x);
  if (ranks.any(listed && !floats) && listed && floats) mesh = in_doubles(host, mesh);

  DataSet common(mesh);
  std::vector<FieldList> lists;
  for (Message schemas = gather_schemas(ranks, piece); !schemas.at_end();)
    lists.push_back(read_schema(schemas, common.metadata()));
  for (Field& field : joined_fields(lists)) {
    field.values = values_as(host, piece, field);
    common.add(std::move(field));
  }
  common.metadata().piece_starts = piece.metadata().piece_starts;
  // Each share of a file has the names of all its blocks.
  if (const FieldData* names = piece.metadata().find(kBlockNames))
    common.metadata().field_data.push_back(*names);
  return common;
}

}  // namespace vtkm_lite::detail
