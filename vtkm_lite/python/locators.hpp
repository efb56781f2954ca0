#pragma once

#include <atomic>
#include <mutex>
#include <shared_mutex>

#include "locators/cell_locator.hpp"
#include "virtuals/interrupt.hpp"
#include "vtkm_lite/filters/detail/sampling/kept_hits.hpp"
#include "vtkm_lite/python/bindings.hpp"
#include "vtkm_lite/python/tensor.hpp"

namespace vtkm_lite::python {

/// A locator that Python threads share. A call is complete on return, and never meets a rebuild.
template <class Locator>
class Shared {
 public:
  template <class... Options>
  Shared(const Device& device, const Mesh& mesh, const Options&... options)
      : device_(device), locator_(device, mesh, options...) {
    device_.synchronize();
  }

  template <class Query>
  auto query(const Query& query) const {
    const std::shared_lock lock(mutex_);
    if (half_built_) throw Error("this locator's rebuild was interrupted: rebuild it again");
    auto result = query(locator_);
    device_.synchronize();
    return result;
  }

  void rebuild(const Mesh& moved) {
    const std::unique_lock lock(mutex_);
    ++rebuilds_;
    try {
      locator_.rebuild(moved);
    } catch (const internal::Interrupted&) {
      half_built_ = true;
      throw;
    }
    half_built_ = false;
    moved_ = moved;
    device_.synchronize();
  }

  /// What `make` returned at the first call, which one filter keeps here to reuse.
  template <class Make>
  auto kept(const Make& make) const {
    const std::lock_guard lock(kept_mutex_);
    if (!kept_) kept_ = make();
    return std::static_pointer_cast<typename decltype(make())::element_type>(kept_);
  }

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] std::uint64_t rebuilds() const { return rebuilds_; }

 private:
  Device device_;
  Locator locator_;
  Mesh moved_;  ///< The locator may view its points.
  bool half_built_ = false;
  std::atomic<std::uint64_t> rebuilds_ = 0;
  mutable std::shared_mutex mutex_;
  mutable std::shared_ptr<void> kept_;
  mutable std::mutex kept_mutex_;
};

template <class Real>
std::vector<Tensor> cells_and_places(const Array<Hit<Real>>& hits) {
  return {member<Id>(hits, offsetof(Hit<Real>, cell)),
          member<Real>(hits, offsetof(Hit<Real>, parametric), 3)};
}

/// `count` results, which `fill(locator, span)` writes.
template <class Result, class Locator, class Fill>
Array<Result> answer(const Shared<Locator>& shared, const Device& home, std::size_t count,
                     const Fill& fill) {
  return shared.query([&](const Locator& locator) {
    Buffer<Result> results(home, count);
    fill(locator, results.span());
    return Array<Result>(std::move(results));
  });
}

struct Hits : detail::KeptHits {
  Device home;  ///< Of the queries, where results belong.
};

/// Adds `find`, and the calls that take its hits.
void bind_hits(nb::module_& module, nb::class_<Shared<CellLocator>>& cells);

}  // namespace vtkm_lite::python
