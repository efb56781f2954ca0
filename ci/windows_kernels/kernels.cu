// Kernels that the Windows nvcc compiles, and that run.cpp starts from a Linux program.

#include <new>

#include "locators/cell_locator_view.hpp"

using namespace vtkm_lite;
using namespace vtkm_lite::locators_detail;

/// `long` has 4 bytes only on Windows. A state's size depends on the version of Boost.
extern "C" __global__ void report_sizes(std::uint64_t* sizes) {
  sizes[0] = sizeof(long);
  sizes[1] = sizeof(LocatorState);
}

extern "C" __global__ void construct_with_bins(void* place, MeshView mesh, Box bounds,
                                               Horizon horizon, double tolerance,
                                               double surface_tolerance, Bins bins) {
  ::new (place) LocatorState{mesh, bounds, horizon, tolerance, surface_tolerance, bins};
}

extern "C" __global__ void construct_with_bih(void* place, MeshView mesh, Box bounds,
                                              Horizon horizon, double tolerance,
                                              double surface_tolerance, Bih bih) {
  ::new (place) LocatorState{mesh, bounds, horizon, tolerance, surface_tolerance, bih};
}

extern "C" __global__ void find_cells(CellLocatorView<> view, Span<const Vec3<double>> points,
                                      Span<Id> cells) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < points.size()) cells[index] = view.find(points[index]).cell;
}
