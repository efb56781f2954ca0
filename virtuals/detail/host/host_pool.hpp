#pragma once

// The allocator of the CPU device.

#include <cstddef>
#include <map>
#include <mutex>
#include <vector>

namespace vtkm_lite::virtuals_detail {

/// Host memory that keeps the large blocks freed last, because a call that is repeated would
/// otherwise spend much of its time touching fresh pages.
class HostPool {
 public:
  static constexpr std::size_t kLeastBytesOfBlock = std::size_t{1} << 20;
  static constexpr std::size_t kMostSpareBytes = std::size_t{256} << 20;

  /// The pool that all CPU devices share.
  static HostPool& shared();

  HostPool() { spare_.reserve(kMostSpareBytes / kLeastBytesOfBlock); }
  HostPool(const HostPool&) = delete;
  HostPool& operator=(const HostPool&) = delete;
  ~HostPool() { keep_at_most(0); }

  /// Null when there is no memory left.
  [[nodiscard]] void* allocate(std::size_t bytes);
  void deallocate(void* memory) noexcept;

  [[nodiscard]] std::size_t spare_bytes() const { return spare_bytes_; }

 private:
  struct Block {
    void* memory;
    std::size_t bytes;
  };

  void keep_at_most(std::size_t bytes) noexcept;

  std::mutex mutex_;
  std::map<void*, std::size_t> used_;
  std::vector<Block> spare_;  ///< Oldest first. Reserved in full, so freeing never allocates.
  std::size_t spare_bytes_ = 0;
};

}  // namespace vtkm_lite::virtuals_detail
