#pragma once

// Handles on a graph's data, and the declarations of how a task uses it.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include "virtuals/span.hpp"

namespace vtkm_lite {

class Graph;

namespace virtuals_detail {

struct DataState;

enum class AccessMode : std::uint8_t { read, write, update };

/// The data's address for the task that this thread is running, if that task declared this use.
[[nodiscard]] void* declared_address(const DataState* data, bool writing);

struct DataAccess;

}  // namespace virtuals_detail

/// A task's declaration that it uses some data. `reads`, `writes` and `updates` make them.
class Access {
 private:
  friend struct virtuals_detail::DataAccess;
  Access(std::shared_ptr<virtuals_detail::DataState> data, virtuals_detail::AccessMode mode)
      : data_(std::move(data)), mode_(mode) {}

  std::shared_ptr<virtuals_detail::DataState> data_;
  virtuals_detail::AccessMode mode_;
};

/// A handle on an array that a `Graph` keeps in order, and moves to where each task runs.
template <class T>
class GraphData {
 public:
  /// Names nothing, and may only be assigned to.
  GraphData() = default;

  [[nodiscard]] std::size_t size() const { return size_; }

  /// The elements, for the body of a task that declared them. Anywhere else these throw.
  [[nodiscard]] Span<const T> read() const {
    return {static_cast<const T*>(virtuals_detail::declared_address(state_.get(), false)), size_};
  }
  [[nodiscard]] Span<T> write() const {
    return {static_cast<T*>(virtuals_detail::declared_address(state_.get(), true)), size_};
  }

 private:
  friend class Graph;
  friend struct virtuals_detail::DataAccess;
  GraphData(std::shared_ptr<virtuals_detail::DataState> state, std::size_t size)
      : state_(std::move(state)), size_(size) {}

  std::shared_ptr<virtuals_detail::DataState> state_;
  std::size_t size_ = 0;
};

namespace virtuals_detail {

/// An `Access` that remembers its type, so that a loop can hand its functor the right span.
template <class T, bool Writing>
struct TypedAccess {
  using Elements = Span<std::conditional_t<Writing, T, const T>>;

  operator Access() const { return access; }

  [[nodiscard]] Elements span() const {
    if constexpr (Writing) {
      return data.write();
    } else {
      return data.read();
    }
  }

  Access access;
  GraphData<T> data;
};

struct DataAccess {
  template <AccessMode Mode, class T>
  static TypedAccess<T, Mode != AccessMode::read> make(const GraphData<T>& data) {
    static_assert(Mode == AccessMode::read || !std::is_const_v<T>,
                  "vtkm_lite: a task can only read data that was made from a span of const.");
    return {Access(data.state_, Mode), data};
  }

  static const std::shared_ptr<DataState>& data(const Access& access) { return access.data_; }
  static AccessMode mode(const Access& access) { return access.mode_; }
};

}  // namespace virtuals_detail

template <class T>
[[nodiscard]] auto reads(const GraphData<T>& data) {
  return virtuals_detail::DataAccess::make<virtuals_detail::AccessMode::read>(data);
}

/// The task sets every element, so the old values need not reach it.
template <class T>
[[nodiscard]] auto writes(const GraphData<T>& data) {
  return virtuals_detail::DataAccess::make<virtuals_detail::AccessMode::write>(data);
}

/// The task both reads and writes.
template <class T>
[[nodiscard]] auto updates(const GraphData<T>& data) {
  return virtuals_detail::DataAccess::make<virtuals_detail::AccessMode::update>(data);
}

}  // namespace vtkm_lite
