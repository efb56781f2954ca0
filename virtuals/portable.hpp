#pragma once

// What may cross to a device: the types that every pair of host and device compilers lay out alike.
// docs/portability.md gives the argument.

#include <array>
#include <cstddef>
#include <type_traits>

#include "virtuals/detail/layout/members.hpp"

namespace vtkm_lite {
namespace virtuals_detail {

enum class Verdict {
  portable,
  polymorphic,
  member_pointer,
  function_pointer,
  unlisted_scalar,
  untagged_union,
  not_trivially_copyable,
  not_standard_layout,
  base_class,
  members_unknown,
  bit_field,
  not_c_layout,
};

/// Specialised for wrappers, such as `Span`, that are portable whenever the types in `type` are. A
/// wrapper whose size does not determine its layout also has `hash_layout()`, for the fingerprint.
template <class T>
struct Contents {};

template <class T, std::size_t N>
struct Contents<std::array<T, N>> {
  using type = Types<T>;
};

template <class T>
concept Wrapper = requires {
  typename Contents<T>::type;
};

template <class T>
VTKM_LITE_HD constexpr Verdict judge();

template <class T>
inline constexpr Verdict kVerdict = judge<std::remove_cv_t<std::remove_all_extents_t<T>>>();

template <class... Ts>
VTKM_LITE_HD constexpr Verdict first_refusal(Types<Ts...>) {
  Verdict first = Verdict::portable;
  ((first = first == Verdict::portable ? kVerdict<Ts> : first), ...);
  return first;
}

VTKM_LITE_HD constexpr std::size_t round_up(std::size_t value, std::size_t step) {
  return (value + step - 1) / step * step;
}

/// A C struct puts each member at the next multiple of its alignment, under every compiler.
template <class T, class... Members>
VTKM_LITE_HD constexpr Verdict judge_members(Types<Members...> members) {
  if (const Verdict verdict = first_refusal(members); verdict != Verdict::portable) return verdict;
  std::size_t end = 0;
  ((end = round_up(end, alignof(Members)) + sizeof(Members)), ...);
  const bool as_in_c =
      round_up(end, alignof(T)) == sizeof(T) && ((alignof(T) % alignof(Members) == 0) && ...);
  return as_in_c ? Verdict::portable : Verdict::not_c_layout;
}

template <class T>
VTKM_LITE_HD constexpr Verdict judge_members(HasBitField) {
  return Verdict::bit_field;
}

template <class T>
VTKM_LITE_HD constexpr Verdict judge_class() {
  if constexpr (Wrapper<T>) {
    return first_refusal(typename Contents<T>::type{});
  } else if constexpr (std::is_polymorphic_v<T>) {
    return Verdict::polymorphic;
  } else if constexpr (!std::is_trivially_copyable_v<T>) {
    return Verdict::not_trivially_copyable;
  } else if constexpr (!std::is_standard_layout_v<T>) {
    return Verdict::not_standard_layout;
  } else if constexpr (std::is_empty_v<T>) {
    return sizeof(T) == 1 ? Verdict::portable : Verdict::not_c_layout;
  } else if constexpr (ListsMembers<T>) {
    return judge_members<T>(MemberTypes<T>{});
  } else if constexpr (!std::is_aggregate_v<T>) {
    return Verdict::members_unknown;
  } else if constexpr (kMemberCount<T> == 0) {
    return Verdict::members_unknown;
  } else if constexpr (aggregate_has_base<T>()) {
    return Verdict::base_class;
  } else {
    return judge_members<T>(MemberTypes<T>{});
  }
}

// Outside a function, where nvcc would object to the name of this type.
template <class T>
inline constexpr bool kIsLongDouble = std::is_same_v<T, long double>;

template <class T>
VTKM_LITE_HD constexpr Verdict judge() {
  if constexpr (std::is_class_v<T>) {
    return judge_class<T>();
  } else if constexpr (std::is_union_v<T>) {
    return Verdict::untagged_union;
  } else if constexpr (std::is_member_pointer_v<T>) {
    return Verdict::member_pointer;
  } else if constexpr (std::is_function_v<std::remove_pointer_t<T>>) {
    return Verdict::function_pointer;
  } else if constexpr (kIsLongDouble<T> || !std::is_scalar_v<T>) {
    return Verdict::unlisted_scalar;
  } else {
    return sizeof(T) <= 8 ? Verdict::portable : Verdict::unlisted_scalar;
  }
}

template <class T, Verdict V>
struct Explain {
  static_assert(V != Verdict::polymorphic,
                "vtkm_lite: a class with virtual functions cannot be copied to a device. Use a "
                "Variant, or construct it there with VirtualObject.");
  static_assert(V != Verdict::member_pointer,
                "vtkm_lite: a pointer to member cannot cross to a device, as compilers disagree on "
                "its size. Pass an index or an enum.");
  static_assert(V != Verdict::function_pointer,
                "vtkm_lite: a function pointer cannot cross to a device, where the function has "
                "another address. Use a functor, or a Variant of functors.");
  static_assert(V != Verdict::unlisted_scalar,
                "vtkm_lite: only integers and floats of up to 64 bits cross to a device. Use "
                "double or a fixed-width integer.");
  static_assert(V != Verdict::untagged_union,
                "vtkm_lite: a union cannot cross to a device, as its members cannot be checked. "
                "Use a Variant.");
  static_assert(V != Verdict::not_trivially_copyable,
                "vtkm_lite: what crosses to a device must be trivially copyable, with no virtual "
                "base, owned memory or polymorphic member. Pass a Span or a view of it.");
  static_assert(V != Verdict::not_standard_layout,
                "vtkm_lite: what crosses to a device must be standard-layout. Declare all its data "
                "in one class, with one access, and hold bases and references as plain members.");
  static_assert(V != Verdict::base_class,
                "vtkm_lite: an aggregate with a base class cannot cross to a device, as compilers "
                "place bases differently. Hold the base as a member.");
  static_assert(V != Verdict::members_unknown,
                "vtkm_lite: the members of a class that crosses to a device must be known. Make it "
                "a plain aggregate of up to 32 members, or list them with VTKM_LITE_MEMBERS.");
  static_assert(V != Verdict::bit_field,
                "vtkm_lite: a bit-field cannot cross to a device, as compilers pack them "
                "differently. Use an integer and masks.");
  static_assert(V != Verdict::not_c_layout,
                "vtkm_lite: what crosses to a device must be laid out like a C struct of its "
                "members. List them all in order, and remove packing, [[no_unique_address]], "
                "empty bases and alignas on a member.");
  static constexpr bool kDone = true;
};

}  // namespace virtuals_detail

/// Whether a `T` may be copied to a device.
template <class T>
inline constexpr bool kPortable =
    virtuals_detail::kVerdict<T> == virtuals_detail::Verdict::portable;

/// `static_assert(require_portable<T>())` fails with the rule that `T` breaks, and the remedy.
template <class... Ts>
VTKM_LITE_HD constexpr bool require_portable() {
  return (virtuals_detail::Explain<Ts, virtuals_detail::kVerdict<Ts>>::kDone && ...);
}

}  // namespace vtkm_lite
