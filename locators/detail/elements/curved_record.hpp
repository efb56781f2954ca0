#pragma once

// Works out a curved cell's record from its nodes. docs/exactness.md derives the margins.

#include "locators/detail/elements/inversion.hpp"
#include "locators/detail/elements/polynomial.hpp"

namespace vtkm_lite::locators_detail {

template <class AnyElement>
class CurvedRecordWriter {
 public:
  /// `room` holds a full box of the cell's polynomial.
  VTKM_LITE_HD CurvedRecordWriter(const MeshView& mesh, const Cell& cell, const AnyElement& element,
                                  Local* room)
      : mesh_(mesh),
        cell_(cell),
        element_(element),
        lattice_(element_.polynomial()),
        map_(lattice_, room) {}

  VTKM_LITE_HD void write(CurvedRecord& record) {
    record = {};
    record.simplex = static_cast<std::uint8_t>(lattice_.simplex);
    record.dimension = static_cast<std::uint8_t>(shape_of(cell_.type).dimension);
    record.degrees = vec_cast<std::uint8_t>(lattice_.order);
    const Vec3<int> high_orders = greater(splat(0), lattice_.order - splat(4));
    record.slack = static_cast<float>(1 << (2 * dot(high_orders, splat(1)) / 3));
    conversion_error_ = 0x1p-52 * (1 << (3 * largest(lattice_.order)));

    const Vec3<double> first = mesh_.point(cell_.point_id(0));
    const Local extent = sample(first);
    if (!is_finite(extent)) return write_empty(record);
    const Strict size = largest(extent);
    if (size == 0.0) conversion_error_ = 0.0;
    if (lattice_.simplex == 0) record.collapsed = collapsed_lines();
    record.scale = size > 1e-300 ? 1 / size.value : 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (extent[axis] == 0.0) record.flat_axes |= static_cast<std::uint8_t>(1 << axis);
    }
    lattice_.for_each_place(
        [&](const Vec3<int>& place) { map_[place] = map_[place] * Strict(record.scale); });
    map_.interpolate();

    const Local offset = fit_frame(record);
    record.origin = first + plain(offset * Strict(1 / record.scale));
    const Local shift = strict(record.origin - first) * Strict(record.scale);
    for (int axis = 0; axis < 3; ++axis)
      fit_box(record, axis, shift[axis], extent[axis] * record.scale);
    remove_affine_part(record, shift);
    fit_bounds(record);
  }

 private:
  VTKM_LITE_HD static void write_empty(CurvedRecord& record) {
    record.scale = 1;
    record.low = splat(static_cast<float>(kInfinity));
    record.high = record.low * -1.0F;
  }

  /// A float that is no lower.
  VTKM_LITE_HD static float rounded_up(Strict value) {
    return static_cast<float>((value + absolute(value) * 0x1p-22).value);
  }

  VTKM_LITE_HD static Vec3<float> rounded_up(const Local& v) {
    return {rounded_up(v.x), rounded_up(v.y), rounded_up(v.z)};
  }

  /// Sets the position of each place, relative to `first`. Returns their largest coordinates, which
  /// are NaN if a node is not finite.
  VTKM_LITE_HD Local sample(const Vec3<double>& first) {
    const auto node = [&](int index) { return strict(mesh_.point(cell_.ids[index]) - first); };
    const bool boxy = element_.linear == CellType::quad || element_.linear == CellType::hexahedron;
    if (boxy || element_.count == element_.size()) {
      element_.for_each_place([&](const Vec3<int>& place) {
        if (const int index = element_.node_at(place); index < element_.count)
          map_[place] = node(index);
      });
      if (element_.count < element_.size()) fill_centres();
    } else {
      lattice_.for_each_place([&](const Vec3<int>& place) {
        map_[place] = {};
        for_each_node_weight(Element(element_), strict(lattice_.parametric(place)),
                             [&](int index, Strict weight) {
                               if (weight != 0.0) map_[place] = map_[place] + node(index) * weight;
                             });
      });
    }
    Local extent{};
    Strict check = 0.0;
    lattice_.for_each_place([&](const Vec3<int>& place) {
      extent = greater(extent, absolute(map_[place]));
      check = check + (map_[place].x + map_[place].y + map_[place].z);
    });
    return extent + splat(check * 0.0);
  }

  /// Call it while `map_` holds positions.
  [[nodiscard]] VTKM_LITE_HD std::uint32_t collapsed_lines() const {
    const Vec3<int> order = lattice_.order;
    // Nearly every cell is settled by its corners.
    bool any_edge = false;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3<int> at{(corner & 1) * order.x, (corner >> 1 & 1) * order.y, corner / 4 * order.z};
      any_edge = any_edge || (at.x > 0 && map_[at] == map_[{0, at.y, at.z}]) ||
                 (at.y > 0 && map_[at] == map_[{at.x, 0, at.z}]) ||
                 (at.z > 0 && map_[at] == map_[{at.x, at.y, 0}]);
    }
    std::uint32_t bits = 0;
    VTKM_LITE_NO_UNROLL
    for (int set = 0; any_edge && set < 3 * LineSet::kPerAxis; ++set) {
      const LineSet lines{set / LineSet::kPerAxis, set % LineSet::kPerAxis};
      bool still = order[lines.axis] > 0;
      lattice_.for_each_place([&](const Vec3<int>& place) {
        for (int k = 0; k < 2; ++k) {
          const int other = lines.other_axis(k);
          if (lines.end(k) != LineSet::kFree && place[other] != lines.end(k) * order[other]) return;
        }
        Vec3<int> first = place;
        first[lines.axis] = 0;
        still = still && map_[place] == map_[first];
      });
      if (still) bits |= lines.bit();
    }
    return bits;
  }

  /// Gives a serendipity quad or hexahedron the centres that it lacks. Each follows from the square
  /// around it, as the map has no term that is quadratic along both of that square's axes.
  VTKM_LITE_HD void fill_centres() {
    const auto fill = [&](const Vec3<int>& at, const Vec3<int>& u, const Vec3<int>& v) {
      if (element_.node_at(at) < element_.count) return;
      const Local sides = (map_[at - u] + map_[at + u]) + (map_[at - v] + map_[at + v]);
      const Local corners =
          (map_[at - u - v] + map_[at + u - v]) + (map_[at - u + v] + map_[at + u + v]);
      map_[at] = sides * Strict(0.5) - corners * Strict(0.25);
    };
    for (int end = 0; end <= element_.order.z && element_.order.z > 0; end += 2) {
      fill({end, 1, 1}, {0, 1, 0}, {0, 0, 1});
      fill({1, end, 1}, {1, 0, 0}, {0, 0, 1});
    }
    for (int k = 0; k <= element_.order.z; ++k) fill({1, 1, k}, {1, 0, 0}, {0, 1, 0});
  }

  /// The parametric point whose position a coefficient of the first layer approximates.
  [[nodiscard]] VTKM_LITE_HD Local site(const Vec3<int>& place) const {
    Local at{};
    for (int axis = 0; axis < 3; ++axis) {
      if (lattice_.order[axis] == 0) continue;
      at[axis] = axis < lattice_.simplex ? 1.0 * place[axis] / lattice_.order.x : 0.5;
    }
    return at;
  }

  [[nodiscard]] VTKM_LITE_HD Local layer_mean(const Vec3<int>& layer, int slope_axis) const {
    Local sum{};
    int count = 0;
    map_.for_each_in_layer(layer, slope_axis < 0 ? 0 : 1, [&](const Local* at) {
      sum = sum + (slope_axis < 0 ? *at : map_.slope(at, slope_axis));
      ++count;
    });
    return sum * Strict(1.0 / count);
  }

  /// Takes the frame from the mean Jacobian. Returns where the affine part puts the parametric
  /// origin.
  VTKM_LITE_HD Local fit_frame(CurvedRecord& record) const {
    Vec3<Local> columns{};
    Local offset = layer_mean({}, -1);
    for (int axis = 0; axis < record.dimension; ++axis) {
      Vec3<int> layer{};
      layer[axis] = 1;
      const bool of_simplex = axis < lattice_.simplex;
      columns[axis] = of_simplex ? layer_mean({}, axis) : layer_mean(layer, -1) * Strict(2.0);
      offset = offset - columns[axis] * Strict(of_simplex ? 1.0 / (lattice_.simplex + 1) : 0.5);
    }
    // Normals complete the frame of a line or a surface.
    if (record.dimension == 1) columns.y = unit(any_normal(columns.x));
    if (record.dimension < 3) columns.z = unit(cross(columns.x, columns.y));
    Vec3<Local> rows = inverse_rows(columns, 3);
    if (!(max_norm(absolute(rows.x) + absolute(rows.y) + absolute(rows.z)) < 1e18) ||
        !is_finite(rows.x + rows.y + rows.z)) {
      rows = {{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}};  // The bounds hold in any frame.
    }
    int thin = 0;
    for (int axis = 1; axis < lattice_.simplex; ++axis) {
      if (squared(rows[axis]) > squared(rows[thin])) thin = axis;
    }
    record.thin_axis = static_cast<std::uint8_t>(thin);
    record.thin[thin] = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (axis != thin && axis < lattice_.simplex) {
        record.thin[axis] =
            static_cast<float>((dot(rows[axis], rows[thin]) / squared(rows[thin])).value);
        rows[axis] = rows[axis] - rows[thin] * Strict(record.thin[axis]);
      }
      record.rows[axis] = vec_cast<float>(plain(rows[axis]));
    }
    return offset;
  }

  VTKM_LITE_HD void fit_box(CurvedRecord& record, int axis, Strict shift, Strict extent) const {
    Strict low = kInfinity;
    Strict high = -kInfinity;
    Strict swing = extent * conversion_error_;
    map_.for_each_layer([&](const Vec3<int>& layer) {
      const bool is_first = layer == Vec3<int>{};
      Strict most = 0.0;
      map_.for_each_in_layer(layer, 0, [&](const Local* at) {
        const Strict value = (*at)[axis];
        most = greater(most, absolute(value));
        if (!is_first) return;
        low = lesser(low, value);
        high = greater(high, value);
      });
      if (!is_first) swing = swing + most;
    });
    record.low[axis] = -rounded_up(shift - low + swing);
    record.high[axis] = rounded_up(high - shift + swing);
  }

  VTKM_LITE_HD void remove_affine_part(const CurvedRecord& record, const Local& shift) const {
    const Vec3<Local> rows = widened_rows(record);
    lattice_.for_each_place([&](const Vec3<int>& place) {
      const int degree = map_.layer_degree(place);
      Local value = times(rows, degree == 0 ? map_[place] - shift : map_[place]);
      if (degree == 0) value = value - record.to_frame(site(place));
      for (int axis = lattice_.simplex; degree == 1 && axis < 3; ++axis) {
        value[axis] = value[axis] - 0.5 * place[axis];
      }
      map_[place] = value;
    });
  }

  VTKM_LITE_HD void fit_bounds(CurvedRecord& record) const {
    auto* coefficient = reinterpret_cast<Vec3<float>*>(&record + 1);
    lattice_.for_each_place([&](const Vec3<int>& place) {
      *coefficient++ = vec_cast<float>(plain(map_[place] * Strict(map_.multinomial(place))));
    });

    PolynomialBounds bounds = map_.bounds(record.thin_axis, strict(vec_cast<double>(record.thin)));
    const Vec3<Local> rows = widened_rows(record);
    const Local error =
        times({absolute(rows.x), absolute(rows.y), absolute(rows.z)}, splat(conversion_error_));
    const Strict steepest = 2.0 * largest(lattice_.order) * largest(lattice_.order);
    record.bulge = rounded_up(bounds.value + error);
    for (Local& first : bounds.first) first = first + error * steepest;
    for (int pair = 0; pair < 6; ++pair) {
      record.curvature[pair] = rounded_up(bounds.second[pair] + error * (steepest * steepest));
    }

    // A Bernstein polynomial of degree n grows by at most (1 + 2 * overhang)^n outside its simplex.
    // The overhang is the largest at which the iteration still contracts well.
    const int degree = lattice_.simplex > 0 ? lattice_.order.x : 0;
    Strict overhang = 0.5 / greater(1, degree - 1);
    Strict growth = 1.0;
    for (int tries = degree > 0 ? 5 : 1; tries > 0 && !record.contracts; --tries) {
      record.overhang = static_cast<float>(overhang.value);
      growth = 1 + 0x1p-5;
      for (int power = 1; power < degree; ++power) growth = growth * (1.0 + 2.0 * overhang);
      // Along a wedge's third axis, the derivative keeps the triangle's full degree.
      const Strict last = lattice_.simplex == 2 ? growth * (1.0 + 2.0 * overhang) : growth;
      fit_gain(record, {bounds.first[0] * growth, bounds.first[1] * growth, bounds.first[2] * last},
               tries > 1 ? 0.5 : 1.0 / 16);
      overhang = overhang * 0.5;
    }
    if (degree > 0) growth = growth * (1 + 2.0 * record.overhang);
    const Strict roundings = 8 + dot(lattice_.order, lattice_.order + splat(3));
    record.rounding = rounded_up((bounds.value * (roundings * 0x1p-24) + error) * growth);
  }

  /// With M the bounds on the Jacobian, whose `columns` are given, the iteration contracts if the
  /// leading minors of I - M are positive. Its gain is then the inverse of I - M, less I.
  VTKM_LITE_HD static void fit_gain(CurvedRecord& record, const Vec3<Local>& columns,
                                    Strict least) {
    const Vec3<Local> identity{{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}};
    const auto [a, b, c] = identity - columns;
    const Local normal = cross(a, b);
    record.contracts = a.x > least && normal.z > least && dot(normal, c) > least;
    if (!record.contracts) return;
    const Vec3<Local> gain = inverse_rows({a, b, c}, 3) - identity;
    for (int axis = 0; axis < 3; ++axis) record.gain[axis] = rounded_up(absolute(gain[axis]));
  }

  const MeshView& mesh_;
  const Cell& cell_;
  AnyElement element_;
  Lattice lattice_;
  Polynomial map_;
  Strict conversion_error_ = 0.0;  ///< Of the polynomial, as a share of the cell's extent.
};

/// Everything is inlined, so that the sizes of a `FixedElement` reach every loop.
template <class AnyElement>
VTKM_LITE_HD VTKM_LITE_FLATTEN VTKM_LITE_NOINLINE void write_curved_record(
    const MeshView& mesh, const Cell& cell, [[maybe_unused]] const AnyElement& element,
    [[maybe_unused]] Local* room, CurvedRecord& record) {
  if constexpr (std::is_same_v<AnyElement, Element>) {
    CurvedRecordWriter(mesh, cell, element, room).write(record);
  } else {
    Local own[27];
    CurvedRecordWriter(mesh, cell, AnyElement{}, own).write(record);
  }
}

}  // namespace vtkm_lite::locators_detail
