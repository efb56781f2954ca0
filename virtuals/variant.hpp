#pragma once

// A tagged union that may be copied to a device, in place of virtual functions.

#include <boost/variant2/variant.hpp>
#include <boost/version.hpp>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "virtuals/detail/layout/construct.hpp"
#include "virtuals/detail/layout/fingerprint.hpp"
#include "virtuals/portable.hpp"

#ifdef VTKM_LITE_BOOST_MINOR
static_assert((BOOST_VERSION / 100 % 1000 >= 88) == (VTKM_LITE_BOOST_MINOR >= 88),
              "vtkm_lite: Boost 1.88 changed the layout of a variant, and the library was built "
              "on the other side of that change. Build both with one Boost.");
#endif

namespace vtkm_lite {

/// One of a closed set of portable types, for host and device code. It holds an index where a
/// class with virtual functions holds an address, so it means the same on both.
template <class... Ts>
class Variant {
  static_assert(require_portable<Ts...>());

  template <class T>
  static constexpr std::size_t kIndexOf =
      boost::mp11::mp_find<boost::mp11::mp_list<Ts...>, T>::value;

 public:
  /// Holds the first alternative.
  Variant() = default;

  template <class T>
  requires(std::is_same_v<T, Ts> || ...) VTKM_LITE_HD Variant(const T& value)
      : value_(boost::variant2::in_place_index_t<kIndexOf<T>>{}, value) {}

  // Constructs here rather than in Boost's constexpr code, where nvcc would silently drop a call to
  // a host-only constructor.
  template <class T, class... Args>
  VTKM_LITE_HD explicit Variant(std::in_place_type_t<T>, const Args&... args)
      : Variant(virtuals_detail::construct<T>(args...)) {}

  [[nodiscard]] VTKM_LITE_HD std::size_t index() const { return value_.index(); }

  template <class T>
  [[nodiscard]] VTKM_LITE_HD bool holds() const {
    static_assert(kIndexOf<T> < sizeof...(Ts), "vtkm_lite: this variant has no such alternative.");
    return index() == kIndexOf<T>;
  }

  /// The variant must hold a `T`.
  template <class T>
  [[nodiscard]] VTKM_LITE_HD const T& unsafe_get() const {
    return boost::variant2::unsafe_get<kIndexOf<T>>(value_);
  }

  /// Calls `visitor` with the alternative held. It must return one type for all of them.
  template <class Visitor>
  VTKM_LITE_HD VTKM_LITE_INLINE decltype(auto) visit(Visitor&& visitor) const {
    return visit_from<0>(visitor);
  }

 private:
  // Boost's own visit has a host-only helper before 1.91, which empties the kernel that calls it.
  template <std::size_t I, class Visitor>
  VTKM_LITE_HD VTKM_LITE_INLINE decltype(auto) visit_from(Visitor& visitor) const {
    if constexpr (I + 1 < sizeof...(Ts)) {
      if (index() != I) return visit_from<I + 1>(visitor);
    }
    return visitor(boost::variant2::unsafe_get<I>(value_));
  }

  boost::variant2::variant<Ts...> value_;
};

template <class... Ts>
struct virtuals_detail::Contents<Variant<Ts...>> {
  using type = Types<Ts...>;

  /// Boost keeps its index in a private base, which compilers are free to place differently. The
  /// index and the size leave only one place for the value.
  VTKM_LITE_HD static std::uint64_t hash_layout() {
    return locate_index<Variant<Ts...>>(std::make_index_sequence<sizeof(Variant<Ts...>)>{});
  }
};

}  // namespace vtkm_lite
