#pragma once

// The roots of a polynomial of degree five between 0 and 1.

#include "locators/detail/elements/strict.hpp"

namespace vtkm_lite::locators_detail {

struct Quintic {
  Strict powers[6];

  [[nodiscard]] VTKM_LITE_HD Strict at(Strict x) const {
    Strict sum = 0.0;
    for (int k = 5; k >= 0; --k) sum = sum * x + powers[k];
    return sum;
  }

  /// How often its Bernstein coefficients on an interval change sign. That is its number of roots
  /// there if it is 0 or 1, and otherwise no fewer.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE int sign_changes(double low, double width) const {
    Quintic moved = *this;
    Strict* const c = moved.powers;
    for (int round = 0; round < 5 && low != 0; ++round) {
      for (int k = 4; k >= round; --k) c[k] = c[k] + c[k + 1] * low;
    }
    Strict factor = 1.0;  // A power of the width, over a binomial coefficient.
    for (int k = 1; k <= 5; ++k) {
      factor = factor * (width * k / (6 - k));
      c[k] = c[k] * factor;
    }
    for (int round = 1; round <= 5; ++round) {
      for (int k = 5; k >= round; --k) c[k] = c[k] + c[k - 1];
    }
    int changes = 0;
    for (int k = 0; k < 5; ++k) changes += (c[k] < 0.0) != (c[k + 1] < 0.0) ? 1 : 0;
    return changes;
  }

  /// Calls `take(x)` wherever it rises through zero.
  template <class Take>
  VTKM_LITE_HD void for_each_rising_root(const Take& take) const {
    constexpr int kSteps = 1 << 20;  // Of roots that are closer than one step, one is taken.
    VTKM_LITE_NO_UNROLL
    for (int start = 0, size = kSteps; start < kSteps;) {
      Strict low = 1.0 * start / kSteps;
      Strict high = 1.0 * (start + size) / kSteps;
      const int changes = sign_changes(low.value, (high - low).value);
      if (changes > 1 && size > 1) {
        size /= 2;
        continue;
      }
      if (changes > 1 || (changes == 1 && at(low) < 0.0)) {
        VTKM_LITE_NO_UNROLL
        while (high - low > 0x1p-44) {
          const Strict middle = 0.5 * (low + high);
          (at(middle) < 0.0 ? low : high) = middle;
        }
        take(high);
      }
      start += size;
      size = 1 << lowest_bit(static_cast<std::uint32_t>(start));
    }
  }
};

}  // namespace vtkm_lite::locators_detail
