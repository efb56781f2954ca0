#pragma once

// A hash of a portable type's size, alignment and member offsets, nested types included. The host
// and the device each work out their own, and an optimiser folds either to a constant.

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "virtuals/portable.hpp"

namespace vtkm_lite::virtuals_detail {

/// Room for a `T` that is never constructed, to take the addresses of its members.
template <class T>
union Unconstructed {
  VTKM_LITE_HD Unconstructed() {}
  T value;
};

VTKM_LITE_HD VTKM_LITE_INLINE std::size_t bytes_between(const volatile void* from,
                                                        const volatile void* to) {
  return static_cast<std::size_t>(static_cast<const volatile char*>(to) -
                                  static_cast<const volatile char*>(from));
}

/// Finds where a variant stores its index: fills a `T` with bytes that hold their own offsets, and
/// returns what `index()` then reads.
template <class T, std::size_t... Offsets>
VTKM_LITE_HD VTKM_LITE_INLINE std::uint64_t locate_index(std::index_sequence<Offsets...>) {
  // The modulus is prime, so that a shift by a multiple of an alignment changes the bytes.
  const unsigned char bytes[] = {static_cast<unsigned char>(Offsets % 251)...};
  Unconstructed<T> room;
  memcpy(static_cast<void*>(&room), bytes, sizeof(T));
  return room.value.index();
}

VTKM_LITE_HD constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  return ((hash << 7 | hash >> 57) ^ value) * 0x9E3779B97F4A7C15;
}

template <class T>
VTKM_LITE_HD std::uint64_t fingerprint();

template <class T>
using ElementOf = std::remove_cv_t<std::remove_all_extents_t<T>>;

struct HashMembers {
  const void* object;

  template <class... Members>
  VTKM_LITE_HD std::uint64_t operator()(Members&... members) const {
    std::uint64_t hash = 0;
    ((hash = mix(mix(hash, bytes_between(object, &members)), fingerprint<ElementOf<Members>>())),
     ...);
    return hash;
  }
};

template <class... Ts>
VTKM_LITE_HD std::uint64_t hash_contents(Types<Ts...>) {
  std::uint64_t hash = 0;
  ((hash = mix(hash, fingerprint<ElementOf<Ts>>())), ...);
  return hash;
}

template <class T>
VTKM_LITE_HD constexpr std::uint64_t hash_shape() {
  return mix(mix(0, sizeof(T)), alignof(T));
}

template <class T>
VTKM_LITE_HD std::uint64_t fingerprint() {
  constexpr std::uint64_t kShape = hash_shape<T>();
  if constexpr (requires { Contents<T>::hash_layout(); }) {
    return mix(mix(kShape, Contents<T>::hash_layout()),
               hash_contents(typename Contents<T>::type{}));
  } else if constexpr (Wrapper<T>) {
    return mix(kShape, hash_contents(typename Contents<T>::type{}));
  } else if constexpr (std::is_class_v<T> && !std::is_empty_v<T> && kPortable<T>) {
    Unconstructed<T> room;
    return mix(kShape, visit_members(room.value, HashMembers{&room}));
  } else {
    return kShape;
  }
}

/// A string with static lifetime that holds the name of `T`. `type_name` cuts the name out.
template <class T>
constexpr const char* signature_of() {
  return VTKM_LITE_SIGNATURE;
}

}  // namespace vtkm_lite::virtuals_detail
