#pragma once

// Checks on the arguments of a batch.

#include <string>

#include "virtuals/error.hpp"

namespace vtkm_lite::locators_detail {

inline void require_size(std::size_t size, std::size_t wanted, const char* what) {
  if (size != wanted) {
    throw Error("the batch needs " + std::to_string(wanted) + " " + what + ", not " +
                std::to_string(size));
  }
}

inline void require_positive(int count, const char* what) {
  if (count < 1)
    throw Error(std::string(what) + " must be at least 1, not " + std::to_string(count));
}

inline void require_distance(double distance, const char* what) {
  if (!(distance >= 0)) throw Error(std::string(what) + " must be zero or more");
}

}  // namespace vtkm_lite::locators_detail
