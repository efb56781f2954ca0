#pragma once

// Launches with an explicit number of blocks and threads.

#include "virtuals/launch.hpp"

namespace vtkm_lite {

/// The shape of a launch: `threads` in each of `blocks`.
struct Grid {
  Id blocks;
  Id threads;
};

/// One thread's place in a `Grid`.
struct GridThread {
  Id block;
  Id thread;
  Grid grid;

  [[nodiscard]] VTKM_LITE_HD Id index() const { return block * grid.threads + thread; }
  [[nodiscard]] VTKM_LITE_HD Id count() const { return grid.blocks * grid.threads; }
};

namespace virtuals_detail {

inline constexpr int kLargestBlock = 1024;

template <class F>
struct OnGrid {
  static constexpr int kBlockSize = block_size_of<F, kLargestBlock>();
  static constexpr int kMinBlocks = min_blocks_of<F>();
  static constexpr Id kGrain = 1;

  F functor;
  Grid grid;
  VTKM_LITE_MEMBERS(functor, grid)

  VTKM_LITE_HD void operator()(Id i) const {
    functor(GridThread{i / grid.threads, i % grid.threads, grid});
  }
};

template <class F>
struct Innermost<OnGrid<F>> : Innermost<F> {};

}  // namespace virtuals_detail

inline namespace VTKM_LITE_COMPILER {

/// Calls `functor(GridThread)` for each thread of `grid`. On a GPU these are its CUDA blocks and
/// threads; a host device runs them in any order, with no barrier between them.
template <class F>
void launch(const Device& device, const Label& label, Grid grid, const F& functor) {
  const Id count = virtuals_detail::count_threads(label, grid.blocks, grid.threads,
                                                  virtuals_detail::OnGrid<F>::kBlockSize);
  virtuals_detail::launch_blocks(device, label, count, grid.threads, false,
                                 virtuals_detail::OnGrid<F>{functor, grid});
}

}  // namespace VTKM_LITE_COMPILER
}  // namespace vtkm_lite
