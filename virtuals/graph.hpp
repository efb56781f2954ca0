#pragma once

// Task graphs, which order work by the data that it declares. docs/graph.md is the guide.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "virtuals/buffer.hpp"
#include "virtuals/detail/layout/construct.hpp"
#include "virtuals/graph_data.hpp"
#include "virtuals/grid.hpp"

struct CUgraph_st;

namespace vtkm_lite {

/// `cudaGraph_t`, without the CUDA headers.
using CudaGraph = CUgraph_st*;

namespace virtuals_detail {

struct CacheState;
class GraphState;

/// Adapts a functor for `launch`, by passing the spans after its index or `GridThread`.
template <class F, int DefaultBlockSize, class... Spans>
struct WithSpans {
  static constexpr int kBlockSize = block_size_of<F, DefaultBlockSize>();
  static constexpr int kMinBlocks = min_blocks_of<F>();
  static constexpr Id kGrain = grain_of<F>();

  F functor;
  Arguments<Spans...> spans;
  VTKM_LITE_MEMBERS(functor, spans)

  template <class Place>
  VTKM_LITE_HD void operator()(const Place& place) const {
    spans.call(functor, place);
  }
};

template <class F, int DefaultBlockSize, class... Spans>
struct Innermost<WithSpans<F, DefaultBlockSize, Spans...>> : Innermost<F> {};

}  // namespace virtuals_detail

/// Holds executable CUDA graphs by their shape. Copies share them, as do the graphs given a copy.
class GraphCache {
 public:
  GraphCache();

 private:
  friend struct virtuals_detail::CacheState;
  std::shared_ptr<virtuals_detail::CacheState> state_;
};

struct GraphStatistics {
  std::int64_t epochs = 0;          ///< Those with a task, replays included.
  std::int64_t instantiations = 0;  ///< Executable CUDA graphs made.
  std::int64_t updates = 0;         ///< Executable CUDA graphs updated in place.
  std::int64_t nodes = 0;           ///< Of the last epoch.
  std::int64_t edges = 0;           ///< Of the last epoch.
};

/// Collects tasks, orders them by the data that they declare, and submits them an epoch at a time:
/// on a CUDA device as one CUDA graph. Copies are handles on one graph, and any thread may use it.
/// A task's body runs no sooner than the fence, so what it refers to must last until then.
class Graph {
 public:
  explicit Graph(const Device& device, const GraphCache& cache = {});
  /// Adds its one epoch to the caller's graph, and launches nothing. This object or a copy must
  /// outlast the launches of `target`.
  Graph(const Device& device, CudaGraph target);

  /// The caller's span or container, in host or device memory. It is current there after each
  /// epoch.
  template <class Range>
  [[nodiscard]] auto data(const std::string& name, Range&& elements) {
    using T = internal::RangeElement<Range>;
    static_assert(require_portable<T>());
    static_assert(std::is_lvalue_reference_v<Range> || std::is_same_v<Range, Span<T>>,
                  "vtkm_lite: a graph views its data, so a temporary container would dangle.");
    const Span<T> span(elements.data(), elements.size());
    return GraphData<T>(make_data(name, span.data(), span.size_bytes(), std::is_const_v<T>),
                        span.size());
  }

  /// Memory from the first task of an epoch that writes it to the last that uses it.
  template <class T>
  [[nodiscard]] GraphData<T> temporary(const std::string& name, std::size_t size) {
    static_assert(require_portable<T>());
    return {make_temporary(name, size, sizeof(T)), size};
  }

  /// Data with no elements, to order the tasks that share something else, such as a locator.
  [[nodiscard]] GraphData<std::byte> token(const std::string& name) {
    return data(name, Span<std::byte>());
  }

  /// Any work on the device's stream: launches, copies, a locator's calls, the caller's kernels.
  /// It must neither allocate nor synchronise.
  void task(const Label& label, const std::vector<Access>& accesses, std::function<void()> body);

  /// Work on the host, with its data in host memory. It must not call CUDA.
  void host_task(const Label& label, const std::vector<Access>& accesses,
                 std::function<void()> body);

  /// Calls `functor(i, spans...)` for each i in [0, count), with one span for each access.
  template <class F, class... Accesses, class Compiler = virtuals_detail::ThisCompiler>
  void launch(const Label& label, Id count, const F& functor, const Accesses&... accesses) {
    add_launch<Compiler, virtuals_detail::kDefaultBlockSize>(label, count, functor, accesses...);
  }

  /// Calls `functor(GridThread, spans...)` for each thread of `grid`.
  template <class F, class... Accesses, class Compiler = virtuals_detail::ThisCompiler>
  void launch(const Label& label, Grid grid, const F& functor, const Accesses&... accesses) {
    add_launch<Compiler, virtuals_detail::kLargestBlock>(label, grid, functor, accesses...);
  }

  /// Submits the tasks added since the last fence, and returns the stream that they are on. If a
  /// body throws, so does this: the epoch is dropped, and the graph can be used again.
  CudaStream fence();

  /// Submits the last epoch again, which on CUDA is one call. Its bodies may or may not run again,
  /// so whatever changes between replays belongs in data.
  CudaStream replay();

  /// Fences, waits, and returns the elements.
  template <class T>
  [[nodiscard]] std::vector<std::remove_const_t<T>> wait(const GraphData<T>& data) {
    std::vector<std::remove_const_t<T>> values(data.size());
    wait_for(reads(data), values.data());
    return values;
  }

  /// Fences for the last time. It waits, unless the device is on a stream of the caller's.
  void finalize();

  [[nodiscard]] const Device& device() const;
  [[nodiscard]] GraphStatistics statistics() const;
  /// In Graphviz's language: the tasks since the last fence, or else the last epoch.
  [[nodiscard]] std::string dot() const;

 private:
  template <class Compiler, int DefaultBlockSize, class Shape, class F, class... Accesses>
  void add_launch(const Label& label, Shape shape, const F& functor, const Accesses&... accesses) {
    using Spans = virtuals_detail::Arguments<typename Accesses::Elements...>;
    using Bound = virtuals_detail::WithSpans<F, DefaultBlockSize, typename Accesses::Elements...>;
    task(label, {accesses...},
         [=, on = device(), name = std::string(label.name), file = label.file, line = label.line] {
           vtkm_lite::launch(on, {name.c_str(), file, line}, shape,
                             Bound{functor, Spans{accesses.span()...}});
         });
  }

  [[nodiscard]] virtuals_detail::GraphState& state() const;
  std::shared_ptr<virtuals_detail::DataState> make_data(const std::string& name, const void* home,
                                                        std::size_t bytes, bool constant);
  std::shared_ptr<virtuals_detail::DataState> make_temporary(const std::string& name,
                                                             std::size_t size,
                                                             std::size_t element_size);
  void wait_for(const Access& access, void* values);

  std::shared_ptr<virtuals_detail::GraphState> state_;
};

}  // namespace vtkm_lite
