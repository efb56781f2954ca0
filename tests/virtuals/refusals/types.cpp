// Each case must fail to compile, with the message that CMakeLists.txt names.

#include "tests/virtuals/hazards.hpp"
#include "virtuals/device_object.hpp"
#include "virtuals/variant.hpp"

namespace vtkm_lite::test {

template <class T>
struct Holding {
  T member;
  void operator()(Id) const {}
};

template <class T>
void pass(const Device& device) {
  launch(device, "refused", 1, Holding<T>{});
}

struct Forgetful {
  int listed;
  int forgotten;
  VTKM_LITE_MEMBERS(listed)
};

void cross(const Device& device) {
#if defined(POLYMORPHIC_ELEMENT)
  const Buffer<Polymorphic> buffer(device, 1);
#elif defined(POLYMORPHIC_ALTERNATIVE)
  const Variant<int, Polymorphic> variant;
#elif defined(POLYMORPHIC_ARGUMENT)
  struct Copy {
    explicit Copy(const Polymorphic&) {}
  };
  const DeviceObject<Copy> object(device, Polymorphic());
#elif defined(POLYMORPHIC_FUNCTOR)
  struct Functor {
    virtual void operator()(Id) const {}
  };
  launch(device, "refused", 1, Functor());
#elif defined(POLYMORPHIC_CAPTURE)
  const Polymorphic object;
  launch(device, "refused", 1, [object](Id) { return object.value; });
#elif defined(VIRTUAL_BASE)
  pass<VirtualBase>(device);
#elif defined(TWO_EMPTY_BASES)
  pass<TwoEmptyBases>(device);
#elif defined(EMPTY_BASE_TWICE)
  pass<EmptyBaseTwice>(device);
#elif defined(TAIL_PADDING)
  pass<InTailPadding>(device);
#elif defined(BIT_FIELD)
  pass<MixedBitFields>(device);
#elif defined(MEMBER_POINTER)
  pass<MemberPointers>(device);
#elif defined(NO_UNIQUE_ADDRESS)
  pass<Overlapped>(device);
#elif defined(FUNCTION_POINTER)
  pass<void (*)()>(device);
#elif defined(LONG_DOUBLE)
  pass<Span<long double>>(device);
#elif defined(UNION)
  union Either {
    int integer;
    float real;
  };
  pass<Either>(device);
#elif defined(UNLISTED_MEMBERS)
  pass<PaddedBase>(device);
#elif defined(FORGOTTEN_MEMBER)
  pass<Forgetful>(device);
#elif defined(OVER_ALIGNED)
  struct alignas(32) Wide {
    float values[8];
  };
  pass<Wide>(device);
#elif defined(CAST_ARGUMENT)
  const int* const integers = nullptr;
  const DeviceObject<float*> object(device, integers);
#endif
}

}  // namespace vtkm_lite::test
