#pragma once

// Comes before every file, so that MinGW's C and C++ libraries pass for Microsoft's. It must not
// define __GNUC__, or nvcc and the project would take their branches for GCC.

// GCC's keywords and macros.
#define __alignof__ __alignof
#define __attribute(list)
#define __decltype decltype
#define __extension__
#define __null 0
#define __thread thread_local
#define __typeof decltype
#define __typeof__ decltype
#define __except except_  // A keyword here, and a parameter's name there.
#undef __cpp_rtti  // Its type_info is not Microsoft's.
#define __GCC_ATOMIC_TEST_AND_SET_TRUEVAL 1

// Those of libstdc++'s optional builtins that Visual Studio has too.
#define __has_builtin(name) STAND_IN_HAS##name
#define STAND_IN_HAS__builtin_bit_cast 1
#define STAND_IN_HAS__builtin_is_constant_evaluated 1
#define STAND_IN_HAS__builtin_launder 1
#define STAND_IN_HAS__has_unique_object_representations 1
#define STAND_IN_HAS__is_aggregate 1
#define STAND_IN_HAS__make_integer_seq 1
#define __has_attribute(name) 0
#define __is_identifier(name) 1

// Those that it lacks.
namespace stand_in {
template <class T, class... Rest>
T gives_pointee(const volatile T*, Rest...);
template <class... Arguments>
bool gives_bool(Arguments...);
template <class... Arguments>
int gives_int(Arguments...);
template <class A, class B>
constexpr bool same = false;
template <class A>
constexpr bool same<A, A> = true;
}  // namespace stand_in

#include <gnu_builtins.h>
#define __builtin_alloca _alloca
#define __atomic_always_lock_free(...) true
#define __atomic_is_lock_free(...) true
#define __builtin_constant_p(value) false
#define __builtin_expect(value, expected) (value)
#define __builtin_ia32_pause()
#define __builtin_trap() ::abort()
#define __builtin_unreachable() __assume(0)
#define __builtin_va_end(list)
#define __builtin_va_list va_list
#define __is_same(...) ::stand_in::same<__VA_ARGS__>
#define __builtin_va_start(list, last) (list = nullptr)

// MinGW's C library, without its inline functions, which are in GCC's assembly language.
#define __CRT__NO_INLINE
#define __USE_MINGW_ANSI_STDIO 0
#define _UCRT
#define _ACRTIMP
#define _CRTIMP
#define _ALLOCA_S_MARKER_SIZE 16
#define __cdecl
#include <_mingw.h>
#undef __MINGW_NOTHROW
#define __MINGW_NOTHROW
#undef __MINGW_ATTRIB_NORETURN
#define __MINGW_ATTRIB_NORETURN
#undef __MINGW_ATTRIB_DEPRECATED
#define __MINGW_ATTRIB_DEPRECATED
#undef __mingw_ovr
#define __mingw_ovr inline
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#define _GLIBCXX_MATH_H 0
#define __builtin_vsnprintf(...) ::vsnprintf(__VA_ARGS__)

// Boost would otherwise test the version of GCC, on seeing libstdc++.
#define BOOST_NO_STDLIB_CONFIG
