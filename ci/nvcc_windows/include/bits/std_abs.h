#pragma once

// As in <cmath>, the overloads are global. prelude.h has declared the C functions.

inline long abs(long x) noexcept { return labs(x); }
inline long long abs(long long x) noexcept { return llabs(x); }
inline float abs(float x) noexcept { return fabsf(x); }
inline double abs(double x) noexcept { return fabs(x); }

namespace std {
using ::abs;
}
