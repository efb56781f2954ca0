#include "virtuals/staging.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "virtuals/detail/backend.hpp"
#include "virtuals/host_loop.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

/// Smaller parts would overlap more, but their queries would be too sparse to gain from sorting.
constexpr std::size_t kPartBytes = std::size_t{64} << 20;
constexpr std::size_t kLargestLaunch = std::size_t{1} << 29;

/// The parts of a batch. A staged array has two buffers, which its parts use in turn.
class Parts {
 public:
  Parts(const Device& device, std::size_t queries, Span<const StagedBytes> arrays)
      : backend_(Backend::of(device)), queries_(queries), arrays_(arrays), buffers_(arrays.size()) {
    const auto is_staged = [&](const StagedBytes& array) {
      return array.whole != nullptr && !device.can_access(array.whole);
    };
    for (const StagedBytes& array : arrays)
      staged_bytes_ += is_staged(array) ? array.bytes_per_query : 0;
    const std::size_t most = any_staged() ? divide_up(kPartBytes, staged_bytes_) : kLargestLaunch;
    count_ = divide_up(queries, most);
    size_ = divide_up(queries, count_);
    count_ = divide_up(queries, size_);
    for (std::size_t k = 0; any_staged() && k < arrays.size(); ++k) {
      for (std::size_t turn = 0; turn < 2 && turn < count_ && is_staged(arrays[k]); ++turn)
        buffers_[k][turn] = Buffer<std::byte>(device, size_ * arrays[k].bytes_per_query);
    }
  }

  [[nodiscard]] bool any_staged() const { return staged_bytes_ != 0; }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t size(std::size_t part) const {
    return (std::min)(size_, queries_ - part * size_);
  }

  [[nodiscard]] std::vector<void*> starts(std::size_t part) {
    std::vector<void*> found;
    for (std::size_t k = 0; k < arrays_.size(); ++k)
      found.push_back(buffers_[k][0].empty() ? in_whole(k, part) : buffers_[k][part % 2].data());
    return found;
  }

  /// Sends the inputs of one part, and fetches the outputs of another. Either may be out of range.
  void exchange(std::size_t sent, std::size_t fetched) {
    std::vector<Copy> copies;
    for (std::size_t k = 0; k < arrays_.size(); ++k) {
      const std::size_t part = arrays_[k].is_output ? fetched : sent;
      if (buffers_[k][0].empty() || part >= count_) continue;
      void* from = in_whole(k, part);
      void* to = buffers_[k][part % 2].data();
      if (arrays_[k].is_output) std::swap(from, to);
      copies.push_back({from, to, size(part) * arrays_[k].bytes_per_query});
    }
    if (count_ > 1 && any_staged()) return backend_.copy_beside(copies);
    // A lone part has nothing to overlap with, so its copies stay in the device's stream.
    for (const auto& [from, to, bytes] : copies) backend_.copy(from, to, bytes);
  }

 private:
  [[nodiscard]] void* in_whole(std::size_t k, std::size_t part) const {
    auto* const whole = static_cast<std::byte*>(arrays_[k].whole);
    return whole == nullptr ? nullptr : whole + part * size_ * arrays_[k].bytes_per_query;
  }

  Backend& backend_;
  std::size_t queries_;
  Span<const StagedBytes> arrays_;
  std::vector<std::array<Buffer<std::byte>, 2>> buffers_;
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
  if (overlapped) device.synchronize();  // The buffers exist only once the stream has got here.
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
