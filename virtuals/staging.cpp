#include "virtuals/staging.hpp"

#include <algorithm>
#include <vector>

#include "virtuals/detail/backend.hpp"
#include "virtuals/host_loop.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

/// Smaller parts would overlap more, but their queries would be too sparse to gain from sorting.
constexpr std::size_t kPartBytes = std::size_t{64} << 20;
constexpr std::size_t kAlignment = 256;
constexpr std::size_t kLargestLaunch = std::size_t{1} << 29;

/// The parts of a batch. A staged array has two places in a buffer, which its parts use in turn.
class Parts {
 public:
  Parts(const Device& device, std::size_t queries, Span<const StagedBytes> arrays)
      : backend_(Backend::of(device)), queries_(queries), arrays_(arrays), places_(arrays.size()) {
    for (std::size_t k = 0; k < arrays.size(); ++k) {
      places_[k].is_staged = arrays[k].whole != nullptr && !device.can_access(arrays[k].whole);
      if (places_[k].is_staged) staged_bytes_ += arrays[k].bytes_per_query;
    }
    const std::size_t most = any_staged() ? divide_up(kPartBytes, staged_bytes_) : kLargestLaunch;
    count_ = divide_up(queries, most);
    size_ = divide_up(queries, count_);
    count_ = divide_up(queries, size_);
    if (!any_staged()) return;
    for (std::size_t k = 0; k < arrays.size(); ++k) {
      if (!places_[k].is_staged) continue;
      places_[k].offset = turn_bytes_;
      turn_bytes_ += divide_up(size_ * arrays[k].bytes_per_query, kAlignment) * kAlignment;
    }
    buffer_ = Buffer<std::byte>(device, (count_ > 1 ? 2 : 1) * turn_bytes_);
  }

  [[nodiscard]] bool any_staged() const { return staged_bytes_ != 0; }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t size(std::size_t part) const {
    return (std::min)(size_, queries_ - part * size_);
  }

  [[nodiscard]] std::vector<void*> starts(std::size_t part) {
    std::vector<void*> found(arrays_.size());
    for (std::size_t k = 0; k < arrays_.size(); ++k)
      found[k] = places_[k].is_staged ? in_buffer(k, part) : in_whole(k, part);
    return found;
  }

  /// Sends the inputs of one part, and fetches the outputs of another. Either may be out of range.
  void exchange(std::size_t sent, std::size_t fetched) {
    std::vector<Copy> copies;
    for (std::size_t k = 0; k < arrays_.size(); ++k) {
      const std::size_t part = arrays_[k].is_output ? fetched : sent;
      if (!places_[k].is_staged || part >= count_) continue;
      void* from = in_whole(k, part);
      void* to = in_buffer(k, part);
      if (arrays_[k].is_output) std::swap(from, to);
      copies.push_back({from, to, size(part) * arrays_[k].bytes_per_query});
    }
    if (count_ > 1 && any_staged()) return backend_.copy_beside(copies);
    // A lone part has nothing to overlap with, so its copies stay in the device's stream.
    for (const auto& [from, to, bytes] : copies) backend_.copy(from, to, bytes);
  }

 private:
  struct Place {
    bool is_staged;
    std::size_t offset;
  };

  [[nodiscard]] void* in_buffer(std::size_t k, std::size_t part) {
    return buffer_.data() + part % 2 * turn_bytes_ + places_[k].offset;
  }

  [[nodiscard]] void* in_whole(std::size_t k, std::size_t part) const {
    auto* const whole = static_cast<std::byte*>(arrays_[k].whole);
    return whole == nullptr ? nullptr : whole + part * size_ * arrays_[k].bytes_per_query;
  }

  Backend& backend_;
  std::size_t queries_;
  Span<const StagedBytes> arrays_;
  std::vector<Place> places_;
  Buffer<std::byte> buffer_;
  std::size_t turn_bytes_ = 0;
  std::size_t staged_bytes_ = 0;  ///< For each query.
  std::size_t count_;
  std::size_t size_;
};

}  // namespace

void run_in_parts(const Device& device, std::size_t count, Span<const StagedBytes> arrays,
                  const std::function<void(std::size_t, void* const*)>& run) {
  if (count == 0) return;
  Parts parts(device, count, arrays);
  const bool overlapped = parts.any_staged() && parts.count() > 1;
  if (overlapped) device.synchronize();  // The buffer exists only once the stream has got here.
  const std::size_t none = parts.count();
  parts.exchange(0, none);
  for (std::size_t part = 0; part < parts.count(); ++part) {
    check_interrupt();
    run(parts.size(part), parts.starts(part).data());
    if (!overlapped) continue;
    parts.exchange(part + 1, part > 0 ? part - 1 : none);
    device.synchronize();
  }
  parts.exchange(none, parts.count() - 1);
  if (parts.any_staged()) device.synchronize();
}

}  // namespace vtkm_lite::virtuals_detail
