// Conversions and checks of a mesh's arrays. They run wherever the arrays are.

#include <string>
#include <vector>

#include "locators/detail/mesh_data.hpp"
#include "locators/element.hpp"
#include "virtuals/gpu_memory.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::locators_detail {
namespace {

constexpr Id kLargestId = (std::numeric_limits<Id>::max)();

Id checked_count(std::size_t count) {
  if (count >= static_cast<std::size_t>(kLargestId)) {
    throw Error("an array of " + std::to_string(count) +
                " values is too large for one piece, whose ids have 32 bits; split the mesh");
  }
  return static_cast<Id>(count);
}

template <class From, class To>
struct Convert {
  const From* from;
  To* to;

  VTKM_LITE_HD void operator()(Id i) const {
    const auto value = static_cast<To>(from[i]);
    to[i] = std::is_floating_point_v<To> || value == from[i] ? value : To(-1);
  }
};

template <class To, class From>
Array<To> converted(const Array<From>& values) {
  const Id count = checked_count(values.size());
  const Device device = device_holding(values.data());
  Buffer<To> result(device, values.size());
  launch(device, "convert a mesh array", count, Convert<From, To>{values.data(), result.data()});
  device.synchronize();
  return result;
}

enum class Fault : std::uint8_t {
  none,
  type,
  offsets,
  count,
  order,
  point_id,
  faces,
  face_point_id
};

struct CheckResult {
  std::uint64_t first_fault;  ///< The cell in the high half, and the `Fault` in the low.
  std::uint64_t hash;         ///< The sum of the hashes of the runs, so their order is free.
  Id curved_count;
  int most_coefficients;
  Id cells_of_type[kCellTypeLimit];
};

/// Hashes a sequence of ids. It detects accidental differences, and is not cryptographic.
struct Hash {
  std::uint64_t value;

  VTKM_LITE_HD void add(Id number) {
    value =
        ((value << 23 | value >> 41) ^ static_cast<std::uint32_t>(number)) * 0x9E3779B97F4A7C15U;
  }
};

/// Validates, counts and hashes the cells. Each index takes a run of them, to save atomics.
struct CheckCells {
  /// Short in a small mesh, which would leave a GPU idle. The hash depends on it, so it must not
  /// depend on the device.
  static Id run_length_for(Id cells) { return clamped(cells >> 14, 8, 64); }

  Span<const Id> connectivity;
  Span<const Id> offsets;
  Span<const std::uint8_t> types;
  Span<const Id> face_connectivity;
  Span<const Id> face_offsets;
  Span<const Id> cell_faces;
  Span<const std::uint8_t> degrees;
  CellType only_type;
  Id point_count;
  Id cell_count;
  Id run_length;
  CheckResult* summary;

  VTKM_LITE_HD static bool within(Id begin, Id end, std::size_t size) {
    return begin >= 0 && end >= begin && static_cast<std::size_t>(end) <= size;
  }

  VTKM_LITE_HD bool are_points(Span<const Id> ids, Id begin, Id end, Hash& hash) const {
    bool valid = true;
    for (Id at = begin; at < end; ++at) {
      valid = valid && ids[at] >= 0 && ids[at] < point_count;
      hash.add(ids[at]);
    }
    hash.add(end - begin);
    return valid;
  }

  VTKM_LITE_HD Fault face_fault(Id cell, Hash& hash) const {
    if (cell_faces.empty() || face_offsets.empty()) return Fault::faces;
    const Id first = cell_faces[cell];
    const Id last = cell_faces[cell + 1];
    if (first == last || !within(first, last, face_offsets.size() - 1)) return Fault::faces;
    for (Id face = first; face < last; ++face) {
      const Id begin = face_offsets[face];
      const Id end = face_offsets[face + 1];
      if (begin == end || !within(begin, end, face_connectivity.size())) return Fault::faces;
      if (!are_points(face_connectivity, begin, end, hash)) return Fault::face_point_id;
    }
    return Fault::none;
  }

  /// If the cell is curved, sets `coefficients` to the room that its polynomial needs.
  VTKM_LITE_HD Fault curved_fault(Id cell, CellType type, int nodes, Hash& hash,
                                  int& coefficients) const {
    const std::uint8_t* given = degrees.empty() ? nullptr : &degrees[3 * std::size_t{1} * cell];
    const Element element = Element::of(type, nodes, given);
    if (is_lagrange(element.type) && !element.is_valid()) return Fault::order;
    for (int axis = 0; axis < 3; ++axis) hash.add(element.order[axis]);
    if (nodes > shape_of(element.linear).nodes) {
      coefficients = element.polynomial().box_size();
    }
    return Fault::none;
  }

  VTKM_LITE_HD Fault fault(Id cell, CellType type, Hash& hash, int& coefficients) const {
    hash.add(static_cast<Id>(type));
    const Shape shape = shape_of(type);
    if (shape.dimension < 0 && type != CellType::empty) return Fault::type;
    const Id begin = offsets.empty() ? cell * shape.nodes : offsets[cell];
    const Id end = offsets.empty() ? begin + shape.nodes : offsets[cell + 1];
    if ((cell == 0 && begin != 0) || !within(begin, end, connectivity.size()))
      return Fault::offsets;
    const bool varies = shape.varies || type == CellType::empty || is_lagrange(type);
    if (varies ? end - begin < shape.nodes : end - begin != shape.nodes) return Fault::count;
    if (!are_points(connectivity, begin, end, hash)) return Fault::point_id;
    if (is_curved(type)) return curved_fault(cell, type, end - begin, hash, coefficients);
    return type == CellType::polyhedron ? face_fault(cell, hash) : Fault::none;
  }

  [[nodiscard]] VTKM_LITE_HD CellType type_of(Id cell) const {
    return types.empty() ? only_type : static_cast<CellType>(types[cell]);
  }

  VTKM_LITE_HD void operator()(Id run) const {
    const Id end = run * run_length + lesser(run_length, cell_count - run * run_length);
    Id alike = 0;
    Id curved = 0;
    int most_coefficients = 0;
    Hash hash{0};
    hash.add(run);
    for (Id cell = run * run_length; cell < end; ++cell) {
      const CellType type = type_of(cell);
      int coefficients = 0;
      if (const Fault found = fault(cell, type, hash, coefficients); found != Fault::none) {
        atomic_min(&summary->first_fault,
                   static_cast<std::uint64_t>(cell) << 32 | static_cast<std::uint64_t>(found));
        return;
      }
      curved += coefficients > 0 ? 1 : 0;
      most_coefficients = greater(most_coefficients, coefficients);
      ++alike;
      if (cell + 1 == end || type_of(cell + 1) != type) {
        atomic_add(&summary->cells_of_type[static_cast<int>(type)], alike);
        alike = 0;
      }
    }
    if (curved > 0) {
      atomic_add(&summary->curved_count, curved);
      atomic_max(&summary->most_coefficients, most_coefficients);
    }
    atomic_add(&summary->hash, hash.value ^ hash.value >> 32);
  }
};

template <class T>
T fetch(const Device& device, Span<const T> values, Id index) {
  return Buffer<T>(device, values.subspan(index, 1)).to_host().front();
}

Id node_count(const Device& device, const CheckCells& check, Id cell) {
  return fetch(device, check.offsets, cell + 1) - fetch(device, check.offsets, cell);
}

std::string describe_order(const Device& device, const CheckCells& check, Id cell, CellType type) {
  std::vector<std::uint8_t> given(3);
  if (!check.degrees.empty()) {
    given =
        Buffer<std::uint8_t>(device, check.degrees.subspan(3 * std::size_t{1} * cell, 3)).to_host();
  }
  const Element element = Element::of(type, node_count(device, check, cell), given.data());
  const std::string points = " has " + std::to_string(element.count) + " points";
  if (element.size() == element.count && largest(element.order) > kHighestOrder) {
    return " is of order " + std::to_string(largest(element.order)) +
           ", but the highest supported is " + std::to_string(kHighestOrder);
  }
  if (!Element::uses_degrees(type, given.data())) {
    return points + ", which fit no supported order";
  }
  return points + ", which do not fit its HigherOrderDegrees " + std::to_string(given[0]) + ", " +
         std::to_string(given[1]) + ", " + std::to_string(given[2]);
}

std::string describe(const Device& device, const CheckCells& check, Id cell, Fault fault) {
  const CellType type = check.types.empty()
                            ? check.only_type
                            : static_cast<CellType>(fetch(device, check.types, cell));
  const std::string name = "cell " + std::to_string(cell) + " (" + cell_type_name(type) + ")";
  const std::string points = std::to_string(check.point_count) + " points";
  switch (fault) {
    case Fault::type:
      return name + " has the unsupported cell type " + std::to_string(static_cast<int>(type));
    case Fault::offsets:
      return name + " has offsets that do not rise from 0 within the " +
             std::to_string(check.connectivity.size()) + " ids of the connectivity";
    case Fault::count:
      return name + " has " + std::to_string(node_count(device, check, cell)) +
             " points, but its type needs " +
             (shape_of(type).varies || is_lagrange(type) ? "at least " : "") +
             std::to_string(shape_of(type).nodes);
    case Fault::order: return name + describe_order(device, check, cell, type);
    case Fault::point_id: return name + " has a point id out of range: the mesh has " + points;
    case Fault::faces: return name + " has no faces, an empty face, or face offsets out of range";
    default: return name + " has a face with a point id out of range: the mesh has " + points;
  }
}

}  // namespace

Array<Id> narrowed(const IdArray& ids) {
  if (const auto* wide = std::get_if<Array<std::int64_t>>(&ids)) return converted<Id>(*wide);
  checked_count(std::get<Array<Id>>(ids).size());
  return std::get<Array<Id>>(ids);
}

Coordinates of_one_type(Coordinates coordinates) {
  auto& [x, y, z] = coordinates;
  if (size_of(y) + size_of(z) == 0 || (x.index() == y.index() && y.index() == z.index())) {
    return coordinates;
  }
  for (RealArray* axis : {&x, &y, &z}) {
    if (const auto* floats = std::get_if<Array<float>>(axis)) *axis = converted<double>(*floats);
  }
  return coordinates;
}

void check_axis(const RealArray& axis, char name) {
  std::visit(
      [name](const auto& stored) {
        const auto values = Buffer(device_holding(stored.data()), stored).to_host();
        const bool rising = values.empty() || values.front() <= values.back();
        for (std::size_t i = 0; i < values.size(); ++i) {
          const bool turns =
              i > 0 && (rising ? values[i] < values[i - 1] : values[i] > values[i - 1]);
          if (std::isfinite(values[i]) && !turns) continue;
          throw Error(
              std::string(1, name) + " coordinate " + std::to_string(i) +
              (turns ? " is out of order: an axis must only rise or only fall" : " is not finite"));
        }
      },
      axis);
}

void check_cells(MeshData& mesh, CellType only_type) {
  const auto ids = [](const IdArray& array) { return std::get<Array<Id>>(array); };
  const Device device = device_holding(ids(mesh.cells.connectivity).data());
  const Array<Id> connectivity = ids(mesh.cells.connectivity);
  const Array<Id> offsets = ids(mesh.cells.offsets).on(device);
  const Array<std::uint8_t> types = mesh.cells.types.on(device);
  const Array<Id> face_connectivity = ids(mesh.cells.face_connectivity).on(device);
  const Array<Id> face_offsets = ids(mesh.cells.face_offsets).on(device);
  const Array<Id> cell_faces = ids(mesh.cells.cell_faces).on(device);
  const Array<std::uint8_t> degrees = mesh.cells.degrees.on(device);

  const CheckResult blank{~std::uint64_t{0}, 0, 0, 0, {}};
  Buffer<CheckResult> summary(device, Span<const CheckResult>(&blank, 1));
  const CheckCells check{connectivity.span(),
                         offsets.span(),
                         types.span(),
                         face_connectivity.span(),
                         face_offsets.span(),
                         cell_faces.span(),
                         degrees.span(),
                         only_type,
                         mesh.point_count,
                         mesh.cell_count,
                         CheckCells::run_length_for(mesh.cell_count),
                         summary.data()};
  launch(device, "check cells", (mesh.cell_count - 1) / check.run_length + 1, check);
  const CheckResult found = summary.to_host().front();
  if (found.first_fault != blank.first_fault) {
    throw Error(describe(device, check, static_cast<Id>(found.first_fault >> 32),
                         static_cast<Fault>(found.first_fault & 0xFF)));
  }
  mesh.cells_hash = found.hash;
  mesh.curved_count = found.curved_count;
  mesh.most_coefficients = found.most_coefficients;
  for (int type = 0; type < kCellTypeLimit; ++type) {
    mesh.cells_of_type[type] = found.cells_of_type[type];
  }
}

}  // namespace vtkm_lite::locators_detail
