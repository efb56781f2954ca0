#pragma once

#include <string_view>
#include <vector>

#include "locators/mesh.hpp"
#include "locators/results.hpp"
#include "vtkm_lite/field.hpp"

// Operations on host arrays of any numeric type. An empty `Values` is used to name a type.

namespace vtkm_lite::detail {

[[nodiscard]] std::size_t element_size(const Values& type);
[[nodiscard]] std::string_view bytes_of(const Values& values);
[[nodiscard]] bool is_floating(const Values& type);
/// The values where `device` can read them.
[[nodiscard]] Values values_on(const Device& device, const Values& values);

/// A view of the first `count` values, which keeps the whole array alive unless `count` is 0.
[[nodiscard]] Values first_values(const Values& values, std::size_t count);
/// How many tuples a field of the mesh has.
[[nodiscard]] Id count_of(const Mesh& mesh, Association association);

/// A new array, which its maker fills through `bytes`.
struct NewValues {
  Values values;
  char* bytes = nullptr;
};

[[nodiscard]] NewValues allocate_like(const Device& host, const Values& type, std::size_t count);

/// The values as `Id`, `std::uint8_t` or `double`. Throws if an integer type cannot hold one.
template <class To>
[[nodiscard]] Array<To> convert(const Device& host, const Values& values);

/// Floats and doubles as they are, and integers as doubles.
[[nodiscard]] RealArray to_reals(const Device& host, const Values& values);
[[nodiscard]] Values to_values(const RealArray& reals);

/// The tuples at `indices`, on any device that can read both, in its stream order. A negative index
/// gives NaN, or 0 in an integer type.
[[nodiscard]] Values gather(const Device& device, const Values& values, int components,
                            Span<const Id> indices);

/// The cell id of each hit, and whether each id is a valid cell. Like `gather`, these run on any
/// device.
template <class Real>
[[nodiscard]] Array<Id> cells_of(const Device& device, Span<const Hit<Real>> hits);
[[nodiscard]] Array<std::int8_t> are_cells(const Device& device, Span<const Id> cells);

/// The points of a mesh from `first` on, and hits from their members. These too run on any device.
template <class Real>
void list_points(const Device& device, const Mesh& mesh, Id first, Span<Vec3<Real>> points);
template <class Real>
[[nodiscard]] Array<Hit<Real>> hits_of(const Device& device, Span<const Id> cells,
                                       Span<const Vec3<Real>> parametric);

/// The parts one after another, in their common type, or in double if their types differ.
[[nodiscard]] Values concatenate(const Device& host, std::vector<Values> parts);

/// Interpolates between arrays of one size, in double. `weight` is that of `b`.
[[nodiscard]] Values mix(const Device& host, const Values& a, const Values& b, double weight);

/// Changes the byte order of `count` numbers of `width` bytes.
void reverse_bytes(const Device& host, char* bytes, std::size_t count, std::size_t width);
/// One value for each bit, the highest bit of a byte first.
[[nodiscard]] Array<std::uint8_t> unpack_bits(std::string_view bytes, std::size_t count);

/// 0, 1, 2 and so on, times `step`.
[[nodiscard]] Array<Id> sequence(const Device& host, std::size_t count, Id step = 1);

[[nodiscard]] std::size_t checked_product(std::size_t a, std::size_t b);
/// `count` as an `Id`, or an error which says that there are too many of `what`.
Id checked_id(std::uint64_t count, std::string_view what);

}  // namespace vtkm_lite::detail
