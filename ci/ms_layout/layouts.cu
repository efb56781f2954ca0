// Writes the size, alignment and fingerprint of each crossing type, and of some controls. Under
// Microsoft's layout it runs in a program; under the Windows nvcc's, they are read from its PTX.

#include "ci/ms_layout/sides.hpp"
#include "tests/virtuals/hazards.hpp"
#include "vtkm_lite/detail/crossing_types.hpp"

namespace vtkm_lite::test {
namespace {

using Controls = boost::mp11::mp_list<TwoEmptyBases, EmptyBaseTwice, Overlapped, MemberPointers>;
/// For these the Windows nvcc follows Microsoft's layout, and not Itanium's.
using AsOnTheHost = boost::mp11::mp_list<MixedBitFields, InTailPadding, Counter>;
using AllTypes = boost::mp11::mp_append<detail::CrossingTypes, AsOnTheHost, Controls>;

#ifdef __CUDACC__

template <class... Ts>
__device__ void store_each(volatile std::uint64_t* out, boost::mp11::mp_list<Ts...>) {
  ((*out = sizeof(Ts), *out = alignof(Ts), *out = virtuals_detail::fingerprint<Ts>()), ...);
}

extern "C" __global__ void store_layouts(volatile std::uint64_t* out) {
  store_each(out, AllTypes{});
}

#else

template <class... Ts>
void report_each(boost::mp11::mp_list<Ts...>) {
  (report_layout(virtuals_detail::signature_of<Ts>(), boost::mp11::mp_contains<Controls, Ts>::value,
                 sizeof(Ts), alignof(Ts), virtuals_detail::fingerprint<Ts>()),
   ...);
}

extern "C" void microsoft_report_layouts() { report_each(AllTypes{}); }

#endif

}  // namespace
}  // namespace vtkm_lite::test
