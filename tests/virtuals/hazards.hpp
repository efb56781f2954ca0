#pragma once

// Types that must never reach a device. Most have one size under Microsoft's layout, and another
// under Itanium's. A GPU has Itanium's under Linux, and a mixture of the two under Windows.

#include <cstdint>

#include "virtuals/config.hpp"

namespace vtkm_lite::test {

struct Empty {};
struct OtherEmpty {};

struct Polymorphic {
  Polymorphic() = default;
  Polymorphic(const Polymorphic&) = default;
  virtual ~Polymorphic() = default;
  std::int32_t value = 0;
};

struct VirtualBase : virtual Empty {
  std::int32_t value;
};

struct TwoEmptyBases : Empty, OtherEmpty {
  std::int32_t value;
};

struct FromEmpty : Empty {
  std::int32_t value;
};

struct EmptyBaseTwice : Empty {
  FromEmpty first;
};

struct Overlapped {
  [[no_unique_address]] Empty nothing;
  std::int32_t value;
};

struct MixedBitFields {
  std::uint8_t small : 3;
  std::uint32_t large : 9;
  std::uint8_t tail;
};

struct MemberPointers {
  using Data = std::int32_t FromEmpty::*;
  Data data;
  void (FromEmpty::*function)();
};

struct PaddedBase {
  VTKM_LITE_HD PaddedBase() : wide(0), narrow(0) {}
  double wide;
  std::int32_t narrow;
};

struct InTailPadding : PaddedBase {
  std::int32_t value;
};

}  // namespace vtkm_lite::test
