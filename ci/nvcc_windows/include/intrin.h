#pragma once

#include <stddef.h>

struct alignas(16) __m128 { float lanes[4]; };
struct alignas(16) __m128d { double lanes[2]; };
struct alignas(16) __m128i { int lanes[4]; };

#include <intrinsics.h>

#define _MM_HINT_T0 1
extern "C" void _mm_prefetch(const char*, int);
