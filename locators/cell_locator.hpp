#pragma once

// The cell locator and its batch queries. docs/locators.md has the contract.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>

#include "locators/mesh.hpp"
#include "locators/results.hpp"

namespace vtkm_lite {

enum class LocatorKind : std::uint8_t { automatic, uniform, rectilinear, bins, bih };

struct LocatorOptions {
  LocatorKind kind = LocatorKind::automatic;
  /// How far outside every cell a point may be and still go to the nearest, in world units. The
  /// default allows for rounding and, along a surface's normal, for coordinates that were saved
  /// with six digits (docs/locators.md).
  std::optional<double> tolerance{};
  /// Spare room for `rebuild`, as a share of what the bins first need.
  double headroom = 0.125;
  /// For a piece of a larger mesh: the largest coordinate of the whole mesh, so that all pieces
  /// have the same default tolerance on surfaces.
  double coordinate_size = 0;
};

/// The cells that a view compiles code for.
enum class Shapes : std::uint8_t {
  tetrahedra,
  hexahedra,      ///< Unstructured or curvilinear.
  linear_solids,  ///< Tetrahedra, hexahedra, voxels, wedges and pyramids.
  all,
};

/// Defined in locators/cell_locator_view.hpp.
template <Shapes kShapes = Shapes::all, class Coordinate = void>
class CellLocatorView;
class ClosedSurfaceView;

namespace locators_detail {

class CellLocatorStorage;
struct LocatorState;

/// An array of any arithmetic type.
struct Numbers {
  const void* data;
  std::size_t size;
  std::uint8_t bytes;
  bool is_float;
  bool is_signed;

  template <class T>
  static Numbers of(Span<const T> values) {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "vtkm_lite: a field holds numbers.");
    return {values.data(), values.size(), sizeof(T), std::is_floating_point_v<T>,
            std::is_signed_v<T>};
  }
};

/// An array of `Hit`, `ClosestCell` or `Crossing`. Each of these starts with its cell.
struct AnyHits {
  const std::byte* data;
  std::size_t size;
  std::uint8_t stride;
  std::uint8_t parametric_offset;
  bool doubles;

  static AnyHits of(Span<const Hit<float>> hits) { return describe(hits); }
  static AnyHits of(Span<const Hit<double>> hits) { return describe(hits); }
  static AnyHits of(Span<const ClosestCell> hits) { return describe(hits); }
  static AnyHits of(Span<const Crossing> hits) { return describe(hits); }

  template <class T>
  static AnyHits describe(Span<const T> hits) {
    return {reinterpret_cast<const std::byte*>(hits.data()), hits.size(), sizeof(T),
            offsetof(T, parametric), !std::is_same_v<T, Hit<float>>};
  }
};

}  // namespace locators_detail

class CellLocator;

namespace internal {

/// It changes at each `rebuild`. Once a graph holds one, and may replay it, it changes at each
/// call.
[[nodiscard]] std::uint64_t revision_of(const CellLocator& locator);

}  // namespace internal

/// Finds the cells of a mesh, as docs/locators.md defines. Many threads may query one locator.
///
/// A batch may be in host or device memory. If the device can read all of it, the call is queued on
/// the device's stream, and waits only on a GPU that drives a display; otherwise it is complete on
/// return. Calls that give lists always are: they return `Matches`, or replace `DeviceMatches`. A
/// large batch borrows memory to sort its queries, except while a graph is recorded.
class CellLocator {
  using AnyHits = locators_detail::AnyHits;
  using Numbers = locators_detail::Numbers;

 public:
  /// Views the arrays that `device` can read, which must outlive the locator, and copies the rest.
  CellLocator(const Device& device, const Mesh& mesh, const LocatorOptions& options = {});
  CellLocator(CellLocator&&) noexcept;
  CellLocator& operator=(CellLocator&&) noexcept;
  ~CellLocator();

  /// Never `automatic`.
  [[nodiscard]] LocatorKind kind() const;
  [[nodiscard]] const Device& device() const;
  /// The mesh, in the device's memory.
  [[nodiscard]] const Mesh& mesh() const;
  /// The device memory that it holds, beside the mesh.
  [[nodiscard]] std::size_t size_bytes() const;

  /// A second handle, which keeps this locator alive if it is moved or destroyed.
  [[nodiscard]] std::shared_ptr<const CellLocator> share() const;

  /// Takes the points and ghost flags of `moved`, and throws if it has other cells. Views stay
  /// valid. Bins that outgrow their storage get more, or in a graph become coarser. Like a batch it
  /// is queued, so only later work on the device's stream may change the points before it is done.
  void rebuild(const Mesh& moved);

  /// Builds the tree that speeds up distances, boxes and segments. Batches build it when they need
  /// it, but kernels and graphs cannot, so call this before them. It waits for the device.
  void prepare_distances() const;

  /// The cell that owns each point. A point that lies in its hint may be given that cell instead.
  void find(Span<const Vec3<float>> points, Span<Hit<float>> hits, Span<const Id> hints = {}) const;
  void find(Span<const Vec3<double>> points, Span<Hit<double>> hits,
            Span<const Id> hints = {}) const;
  /// All the cells that contain each point, by id.
  [[nodiscard]] Matches<Hit<double>> containing(Span<const Vec3<double>> points) const;
  void containing(Span<const Vec3<double>> points, DeviceMatches<Hit<double>>& matches) const;
  /// The `k` closest cells within `radius` of each point, nearest first, then misses.
  void closest(Span<const Vec3<float>> points, Span<ClosestCell> cells, int k = 1,
               double radius = kUnlimited) const;
  void closest(Span<const Vec3<double>> points, Span<ClosestCell> cells, int k = 1,
               double radius = kUnlimited) const;
  /// All the cells within `radius` of each point, nearest first.
  [[nodiscard]] Matches<ClosestCell> within(Span<const Vec3<float>> points, double radius) const;
  [[nodiscard]] Matches<ClosestCell> within(Span<const Vec3<double>> points, double radius) const;
  void within(Span<const Vec3<float>> points, double radius,
              DeviceMatches<ClosestCell>& matches) const;
  void within(Span<const Vec3<double>> points, double radius,
              DeviceMatches<ClosestCell>& matches) const;
  /// The distance from each point to a closed surface: negative inside, whichever way its faces
  /// point, and NaN for a point that is not finite. Throws, saying why, for any other mesh.
  void signed_distance(Span<const Vec3<float>> points, Span<double> distances) const;
  void signed_distance(Span<const Vec3<double>> points, Span<double> distances) const;
  /// The cells whose bounding boxes meet each box, by id.
  [[nodiscard]] Matches<Id> overlapping(Span<const Box> boxes) const;
  void overlapping(Span<const Box> boxes, DeviceMatches<Id>& matches) const;
  void first_crossing(Span<const FloatSegment> segments, Span<Crossing> crossings) const;
  void first_crossing(Span<const Segment> segments, Span<Crossing> crossings) const;
  /// Every cell that each segment touches, in order along it.
  [[nodiscard]] Matches<Crossing> crossings(Span<const FloatSegment> segments) const;
  [[nodiscard]] Matches<Crossing> crossings(Span<const Segment> segments) const;
  void crossings(Span<const FloatSegment> segments, DeviceMatches<Crossing>& matches) const;
  void crossings(Span<const Segment> segments, DeviceMatches<Crossing>& matches) const;

  // The calls below take as hits an array of `Hit`, `ClosestCell` or `Crossing`.

  /// Writes `components` values of a point field for each hit, or NaN for a miss. They are double,
  /// or float if both the hits and the field are.
  template <class Hits, class Field, class Values>
  void interpolate(const Hits& hits, const Field& field, int components, Values&& values) const {
    using T = std::remove_const_t<internal::RangeElement<const Field>>;
    using Value = internal::RangeElement<Values>;
    static_assert(std::is_same_v<Value, double> || std::is_same_v<T, float>,
                  "vtkm_lite: only a float field is interpolated to float. Use double values.");
    static_assert(
        std::is_same_v<Value, double> || std::is_convertible_v<const Hits&, Span<const Hit<float>>>,
        "vtkm_lite: only float hits are interpolated to float. Use double values.");
    evaluate(AnyHits::of(hits), Numbers::of<T>(field), components, Span<Value>(values));
  }

  /// Writes the gradient of each of a point field's `components` for each hit.
  template <class Hits, class Field>
  void gradient(const Hits& hits, const Field& field, int components,
                Span<Vec3<double>> gradients) const {
    using T = std::remove_const_t<internal::RangeElement<const Field>>;
    differentiate(AnyHits::of(hits), Numbers::of<T>(field), components, gradients);
  }

  /// The point of each hit's cell that is nearest to it, for fields whose values must not be mixed.
  void nearest_node(Span<const Hit<float>> hits, Span<Id> points) const {
    find_nodes(AnyHits::of(hits), points);
  }
  void nearest_node(Span<const Hit<double>> hits, Span<Id> points) const {
    find_nodes(AnyHits::of(hits), points);
  }
  void nearest_node(Span<const ClosestCell> hits, Span<Id> points) const {
    find_nodes(AnyHits::of(hits), points);
  }
  void nearest_node(Span<const Crossing> hits, Span<Id> points) const {
    find_nodes(AnyHits::of(hits), points);
  }

  /// The interpolation as a sparse matrix, with a row for each hit and a column for each point of
  /// the mesh. It is complete on return, and in host memory unless only the device can read `hits`.
  template <class Hits>
  [[nodiscard]] Weights weights(const Hits& hits) const {
    return weigh(AnyHits::of(hits));
  }

  /// The transpose of `interpolate`: shares out each hit's `components` values among the points of
  /// its cell, and writes the sums at all the points of the mesh. Misses are left out. The sums are
  /// the same on every run, and complete on return.
  template <class Hits, class Values>
  void deposit(const Hits& hits, const Values& values, int components, Span<double> sums) const {
    using T = std::remove_const_t<internal::RangeElement<const Values>>;
    spread(AnyHits::of(hits), Numbers::of<T>(values), components, sums);
  }

  /// For a kernel; include locators/cell_locator_view.hpp. A narrower view is quicker to compile
  /// and to run, and throws here if the mesh has other shapes or another type of coordinate.
  template <Shapes kShapes = Shapes::all, class Coordinate = void>
  [[nodiscard]] CellLocatorView<kShapes, Coordinate> view() const {
    return CellLocatorView<kShapes, Coordinate>(
        state(kShapes, std::is_same_v<Coordinate, float>, std::is_same_v<Coordinate, double>));
  }

  /// For `signed_distance` in a kernel. Throws, saying why, unless the mesh is a closed surface.
  [[nodiscard]] ClosedSurfaceView closed_surface() const;

 private:
  friend std::uint64_t internal::revision_of(const CellLocator& locator);

  CellLocator(const CellLocator&);

  [[nodiscard]] const locators_detail::LocatorState* state(Shapes shapes, bool floats,
                                                           bool doubles) const;
  void evaluate(const AnyHits&, const Numbers&, int, Span<float>) const;
  void evaluate(const AnyHits&, const Numbers&, int, Span<double>) const;
  void differentiate(const AnyHits&, const Numbers&, int, Span<Vec3<double>>) const;
  void find_nodes(const AnyHits&, Span<Id>) const;
  [[nodiscard]] Weights weigh(const AnyHits&) const;
  void spread(const AnyHits&, const Numbers&, int, Span<double>) const;

  std::shared_ptr<locators_detail::CellLocatorStorage> storage_;
};

}  // namespace vtkm_lite
