// This file is always compiled with full optimisation.

#include <gtest/gtest.h>

#include "locators/vec.hpp"

namespace vtkm_lite::test {

VTKM_LITE_NOINLINE void split(const Vec3<double>& point, Vec3<float>& rounded, Vec3<float>& rest) {
  rounded = vec_cast<float>(point);
  rest = vec_cast<float>(point - vec_cast<double>(rounded));
}

TEST(Narrowing, SurvivesTheVectoriser) {
  const volatile double bit = 0x1p-40;
  Vec3<float> rounded{};
  Vec3<float> rest{};
  split({1 + bit, 2 + bit, 3 + bit}, rounded, rest);
  EXPECT_EQ(rest, (Vec3<float>{0x1p-40F, 0x1p-40F, 0x1p-40F}));
}

}  // namespace vtkm_lite::test
