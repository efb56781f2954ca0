#pragma once

// Turns values on a lattice into the coefficients of a polynomial, and bounds it by them.
//
// A simplex gets Bernstein's basis, whose coefficients enclose the polynomial. Other axes get
// Chebyshev's, where the sum of the coefficients bounds it. Bernstein's would do there too, but in
// a hexahedron of order ten it magnifies the rounding of the nodes a billionfold.

#include "locators/detail/elements/records.hpp"
#include "locators/detail/elements/strict.hpp"

namespace vtkm_lite::locators_detail {

/// Bounds on the absolute value of each component of a polynomial, and of its derivatives.
struct PolynomialBounds {
  Local value;
  Local first[3];
  Local second[6];
};

/// A polynomial with three components, in memory that has room for a full box of its lattice.
///
/// A layer is the coefficients of the simplex for one Chebyshev function. So a tetrahedron has one
/// layer, and in a hexahedron each coefficient is a layer.
class Polynomial {
 public:
  VTKM_LITE_HD Polynomial(const Lattice& lattice, Local* room)
      : lattice_(lattice),
        values_(room),
        strides_{1, lattice.order.x + 1, (lattice.order.x + 1) * (lattice.order.y + 1)} {}

  VTKM_LITE_HD Local& operator[](const Vec3<int>& place) const {
    return values_[dot(place, strides_)];
  }

  /// Replaces the values at the places with coefficients.
  VTKM_LITE_HD void interpolate() const {
    const int simplex = lattice_.simplex;
    if (lattice_.order == splat(2) && simplex != 2) return interpolate_quadratic();
    for (int axis = 0; axis < 3; ++axis) {
      add_neighbours(axis, -1.0);
      if (axis >= simplex) expand_differences(axis);
    }
    if (simplex == 0) return;
    for (int axis = 0; axis < simplex; ++axis) expand_differences(axis);
    lattice_.for_each_place([&](const Vec3<int>& place) {
      (*this)[place] = (*this)[place] * Strict(1 / multinomial(place));
    });
    for (int axis = 0; axis < simplex; ++axis) add_neighbours(axis, 1.0);
  }

  /// The constant factor of a Bernstein function.
  [[nodiscard]] VTKM_LITE_HD double multinomial(const Vec3<int>& place) const {
    static constexpr double kFactorials[] = {1,   1,    2,     6,      24,     120,
                                             720, 5040, 40320, 362880, 3628800};
    static_assert(sizeof(kFactorials) / sizeof(double) > kHighestOrder);
    if (lattice_.simplex == 0) return 1;
    const int k = lattice_.simplex == 3 ? place.z : 0;
    const int p = lattice_.order.x;
    return kFactorials[p] / (kFactorials[place.x] * kFactorials[place.y] * kFactorials[k] *
                             kFactorials[p - place.x - place.y - k]);
  }

  /// The sum of a place's indices along the axes that are not the simplex's.
  [[nodiscard]] VTKM_LITE_HD int layer_degree(const Vec3<int>& place) const {
    return lattice_.simplex == 0 ? place.x + place.y + place.z
                                 : (lattice_.simplex == 2 ? place.z : 0);
  }

  /// Calls `take(first place)` for each layer.
  template <class Take>
  VTKM_LITE_HD void for_each_layer(Take&& take) const {
    const auto [p, q, r] = lattice_.order;
    const int simplex = lattice_.simplex;
    Lattice{{simplex == 0 ? p : 0, simplex == 0 ? q : 0, simplex == 3 ? 0 : r}, 0}.for_each_place(
        take);
  }

  /// Calls `take(address)` for the coefficients of a layer that have `room` more after them along
  /// each axis of the simplex.
  template <class Take>
  VTKM_LITE_HD void for_each_in_layer(const Vec3<int>& layer, int room, Take&& take) const {
    const int p = (lattice_.simplex == 0 ? 0 : lattice_.order.x) - room;
    const Local* first = &(*this)[layer];
    Lattice{{p, p, lattice_.simplex == 3 ? p : 0}, lattice_.simplex}.for_each_place(
        [&](const Vec3<int>& place) { take(first + dot(place, strides_)); });
  }

  /// The coefficient of the derivative along an axis of the simplex.
  [[nodiscard]] VTKM_LITE_HD Local slope(const Local* at, int axis) const {
    return (at[strides_[axis]] - at[0]) * Strict(lattice_.order.x);
  }

  /// The derivatives are along the axes, but for `thin_axis`, where they are along `thin`.
  [[nodiscard]] VTKM_LITE_HD PolynomialBounds bounds(int thin_axis, const Local& thin) const {
    const int simplex = lattice_.simplex;
    PolynomialBounds sum{};
    for_each_layer([&](const Vec3<int>& place) {
      const PolynomialBounds layer = layer_bounds(place, thin_axis, thin);
      // On [0, 1], the derivatives of the Chebyshev function k peak at 2k^2 and 4k^2(k^2 - 1)/3.
      const int peaks[] = {2 * place.x * place.x, 2 * place.y * place.y, 2 * place.z * place.z};
      sum.value = sum.value + layer.value;
      VTKM_LITE_UNROLL
      for (int b = 0; b < 3; ++b) {
        const Local first = b < simplex ? layer.first[b] : layer.value * Strict(peaks[b]);
        sum.first[b] = sum.first[b] + first;
        VTKM_LITE_UNROLL
        for (int a = 0; a <= b; ++a) {
          Local second = layer.second[axis_pair(a, b)];
          if (b >= simplex) {
            second = a < simplex ? layer.first[a] * Strict(peaks[b])
                                 : first * Strict(a == b ? (peaks[a] - 2) / 3.0 : peaks[a]);
          }
          sum.second[axis_pair(a, b)] = sum.second[axis_pair(a, b)] + second;
        }
      }
    });
    return sum;
  }

 private:
  /// The closed form for a quadratic tetrahedron or hexahedron.
  VTKM_LITE_HD void interpolate_quadratic() const {
    if (lattice_.simplex == 3) {
      const auto corner = [](int k) { return corner_place(CellType::tetrahedron, k); };
      for (int a = 1; a < 4; ++a) {
        for (int b = 0; b < a; ++b) {
          Local& middle = (*this)[corner(a) + corner(b)];
          middle =
              middle + middle - ((*this)[corner(a) * 2] + (*this)[corner(b) * 2]) * Strict(0.5);
        }
      }
      return;
    }
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      for_each_line(axis, [](Local* line, std::ptrdiff_t stride, int) {
        const Local rise = (line[2 * stride] - line[0]) * Strict(0.5);
        const Local bend = (line[0] + rise - line[stride]) * Strict(0.5);
        line[0] = line[stride] + bend;
        line[stride] = rise;
        line[2 * stride] = bend;
      });
    }
  }

  /// Calls `take(first, stride, last index)` for each line of places along an axis.
  template <class Take>
  VTKM_LITE_HD void for_each_line(int axis, Take&& take) const {
    const int u = axis == 0 ? 1 : 0;
    const int v = axis == 2 ? 1 : 2;
    const int simplex = lattice_.simplex;
    for (int b = 0; b <= lattice_.order[v]; ++b) {
      const int used = v < simplex ? b : 0;
      for (int a = 0; a <= lattice_.order[u] - used; ++a) {
        const int last = lattice_.order[axis] - (axis < simplex ? used + a : 0);
        if (last > 0) take(values_ + a * strides_[u] + b * strides_[v], strides_[axis], last);
      }
    }
  }

  /// With -1, makes forward differences of every order: the coefficients of Newton's form. With 1
  /// it does the reverse, which also takes scaled powers to Bernstein's basis.
  VTKM_LITE_HD void add_neighbours(int axis, Strict sign) const {
    for_each_line(axis, [&](Local* line, std::ptrdiff_t stride, int last) {
      for (int round = 1; round <= last; ++round) {
        for (Local* at = line + last * stride; at >= line + round * stride; at -= stride) {
          *at = *at + at[-stride] * sign;
        }
      }
    });
  }

  /// Takes Newton's form to powers in a simplex, and otherwise to Chebyshev's basis, by Horner's
  /// rule. Each round multiplies the terms above `round` by the next linear factor.
  VTKM_LITE_HD void expand_differences(int axis) const {
    const bool powers = axis < lattice_.simplex;
    const double p = lattice_.order[axis];
    for_each_line(axis, [&](Local* line, std::ptrdiff_t stride, int last) {
      for (int round = last - 1; round >= 0; --round) {
        const double inverse = 1.0 / (round + 1);
        const Strict slope = Strict(powers ? p : p / 2) * inverse;
        const Strict constant = Strict(powers ? -round : p / 2 - round) * inverse;
        for (int k = round; k <= last; ++k) {
          Local* at = line + k * stride;
          if (k > round) *at = *at * (powers || k == round + 1 ? slope : slope * 0.5);
          if (k < last) *at = *at + at[stride] * constant;
          if (k + 1 < last && !powers) *at = *at + at[2 * stride] * (slope * 0.5);
        }
      }
    });
  }

  /// Of the Bernstein polynomial of one layer, with derivatives only along the simplex's axes.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE PolynomialBounds
  layer_bounds(const Vec3<int>& layer, int thin_axis, const Local& thin) const {
    PolynomialBounds most{};
    const int simplex = lattice_.simplex;
    const auto raise = [](Local& bound, const Local& value) {
      bound = greater(bound, absolute(value));
    };
    if (simplex == 0) return {absolute((*this)[layer]), {}, {}};
    const auto along = [&](int axis, const auto& derivative) {
      if (axis != thin_axis) return derivative(axis);
      Local sum{};
      for (int each = 0; each < simplex; ++each) sum = sum + derivative(each) * thin[each];
      return sum;
    };
    for_each_in_layer(layer, 0, [&](const Local* at) { raise(most.value, *at); });
    for_each_in_layer(layer, 1, [&](const Local* at) {
      for (int a = 0; a < simplex; ++a) {
        raise(most.first[a], along(a, [&](int i) { return slope(at, i); }));
      }
    });
    for_each_in_layer(layer, 2, [&](const Local* at) {
      for (int b = 0; b < simplex; ++b) {
        for (int a = 0; a <= b; ++a) {
          raise(most.second[axis_pair(a, b)],
                along(b, [&](int j) {
                  return along(a, [&](int i) { return slope(at + strides_[j], i) - slope(at, i); });
                }) * Strict(lattice_.order.x - 1));
        }
      }
    });
    return most;
  }

  Lattice lattice_;
  Local* values_;
  Vec3<int> strides_;
};

}  // namespace vtkm_lite::locators_detail
