#pragma once

// Finds the members of a class: from its VTKM_LITE_MEMBERS line, or by taking an aggregate apart.

#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "virtuals/config.hpp"

/// Lists every data member of a class, in order, so that the class may cross to a device. Plain
/// aggregates do not need it.
#define VTKM_LITE_MEMBERS(...)                                           \
  friend struct ::vtkm_lite::virtuals_detail::MemberAccess;              \
  template <class VtkmLiteVisitor>                                       \
  VTKM_LITE_HD auto vtkm_lite_members(VtkmLiteVisitor vtkm_lite_visit) { \
    return vtkm_lite_visit(__VA_ARGS__);                                 \
  }

namespace vtkm_lite::virtuals_detail {

template <class... Ts>
struct Types {};

/// What visiting gives when a member is a bit-field, to which no reference binds.
struct HasBitField {};

struct CollectTypes {
  template <class... Members>
  VTKM_LITE_HD Types<std::remove_cv_t<Members>...> operator()(Members&...) const {
    return {};
  }
};

struct MemberAccess {
  template <class T, class Visitor>
  VTKM_LITE_HD static auto visit(T& object, Visitor visitor)
      -> decltype(object.vtkm_lite_members(visitor)) {
    return object.vtkm_lite_members(visitor);
  }
};

template <class T>
concept ListsMembers = requires(T& object) {
  MemberAccess::visit(object, CollectTypes{});
};

template <std::size_t>
struct AnyValue {
  template <class T>
  operator T() const;
};

template <class Derived>
struct AnyBaseOf {
  template <class T,
            std::enable_if_t<std::is_base_of_v<T, Derived> && !std::is_same_v<T, Derived>, int> = 0>
  operator T() const;
};

inline constexpr std::size_t kMostMembers = 32;

/// What can be asked of an aggregate on the guess that it has N members.
template <std::size_t N>
struct Guess;

#define VTKM_LITE_BRACES(z, n, unused) \
  {}
#define VTKM_LITE_GUESS(z, n, unused)                                    \
  template <>                                                            \
  struct Guess<n> {                                                      \
    template <class T, class... More>                                    \
    static constexpr bool kTakesBraces = requires {                      \
      T{BOOST_PP_ENUM(n, VTKM_LITE_BRACES, ), More{}...};                \
    };                                                                   \
                                                                         \
    template <class T, class Visitor>                                    \
    VTKM_LITE_HD static auto visit(T& object, Visitor visitor) {         \
      auto& [BOOST_PP_ENUM_PARAMS(n, m)] = object;                       \
      if constexpr (requires { visitor(BOOST_PP_ENUM_PARAMS(n, m)); }) { \
        return visitor(BOOST_PP_ENUM_PARAMS(n, m));                      \
      } else {                                                           \
        return HasBitField{};                                            \
      }                                                                  \
    }                                                                    \
  };
BOOST_PP_REPEAT_FROM_TO(1, 33, VTKM_LITE_GUESS, )
#undef VTKM_LITE_GUESS
#undef VTKM_LITE_BRACES

/// How many `{}` initialisers the aggregate accepts, by binary search. Braces count a C array as
/// one member, whereas plain values would count each of its elements.
template <class T, std::size_t Low = 0, std::size_t High = kMostMembers>
VTKM_LITE_HD constexpr std::size_t count_braces() {
  constexpr std::size_t kMiddle = (Low + High + 1) / 2;
  if constexpr (Low == High) {
    return Low;
  } else if constexpr (Guess<kMiddle>::template kTakesBraces<T>) {
    return count_braces<T, kMiddle, High>();
  } else {
    return count_braces<T, Low, kMiddle - 1>();
  }
}

template <class T, class First, std::size_t... I>
VTKM_LITE_HD constexpr bool takes_values(std::index_sequence<I...>) {
  return requires { T{First{}, AnyValue<I>{}...}; };
}

/// How many values the aggregate accepts. This is the fallback where a member cannot be initialised
/// from `{}`.
template <class T, std::size_t N = kMostMembers + 1>
VTKM_LITE_HD constexpr std::size_t count_values() {
  if constexpr (N == 0) {
    return 0;
  } else if constexpr (takes_values<T, AnyValue<0>>(std::make_index_sequence<N - 1>{})) {
    return N > kMostMembers ? 0 : N;
  } else {
    return count_values<T, N - 1>();
  }
}

/// Zero if the members cannot be counted.
template <class T>
VTKM_LITE_HD constexpr std::size_t count_members() {
  constexpr std::size_t kBraces = count_braces<T>();
  if constexpr (kBraces == 0) {
    return count_values<T>();
  } else if constexpr (Guess<kBraces>::template kTakesBraces<T, AnyValue<0>>) {
    return count_values<T>();
  } else {
    return kBraces;
  }
}

template <class T>
inline constexpr std::size_t kMemberCount = count_members<T>();

template <class T>
VTKM_LITE_HD constexpr bool aggregate_has_base() {
  if constexpr (requires { T{}; }) {
    return takes_values<T, AnyBaseOf<T>>(std::index_sequence<>{});
  } else {
    return takes_values<T, AnyBaseOf<T>>(std::make_index_sequence<kMemberCount<T> - 1>{});
  }
}

/// Calls `visitor` once, with all the members of `object`.
template <class T, class Visitor>
VTKM_LITE_HD auto visit_members(T& object, Visitor visitor) {
  if constexpr (ListsMembers<T>) {
    return MemberAccess::visit(object, visitor);
  } else {
    return Guess<kMemberCount<T>>::visit(object, visitor);
  }
}

/// `Types<...>` of the members, or `HasBitField`.
template <class T>
using MemberTypes = decltype(virtuals_detail::visit_members(std::declval<T&>(), CollectTypes{}));

}  // namespace vtkm_lite::virtuals_detail
