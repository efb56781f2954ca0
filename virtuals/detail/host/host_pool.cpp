// Reuses large blocks of host memory.

#include "virtuals/detail/host/host_pool.hpp"

#include <algorithm>
#include <memory>

#include "virtuals/detail/host/platform.hpp"
#include "virtuals/platform.hpp"

namespace vtkm_lite::virtuals_detail {

HostPool& HostPool::shared() {
  // Never destroyed, because a static Buffer may be freed after it would be.
  static auto* const pool = new HostPool;
  return *pool;
}

void* HostPool::allocate(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  const auto fitting = std::find_if(spare_.begin(), spare_.end(), [bytes](const Block& block) {
    return block.bytes >= bytes && block.bytes - bytes <= bytes / 8;
  });
  if (fitting != spare_.end()) {
    const Block block = *fitting;
    used_.emplace(block.memory, block.bytes);
    spare_.erase(fitting);
    spare_bytes_ -= block.bytes;
    return block.memory;
  }
  std::unique_ptr<void, decltype(&free_host)> memory(allocate_host(bytes), free_host);
  if (!memory) {
    keep_at_most(0);
    memory.reset(allocate_host(bytes));
  }
  if (memory && bytes >= kLeastBytesOfBlock && bytes <= kMostSpareBytes) {
    used_.emplace(memory.get(), bytes);
  }
  return memory.release();
}

void HostPool::deallocate(void* memory) noexcept {
  const std::lock_guard lock(mutex_);
  const auto freed = used_.extract(memory);
  if (!freed) return free_host(memory);
  keep_at_most(kMostSpareBytes - freed.mapped());
  spare_.push_back({memory, freed.mapped()});
  spare_bytes_ += freed.mapped();
}

void HostPool::keep_at_most(std::size_t bytes) noexcept {
  for (; spare_bytes_ > bytes; spare_.erase(spare_.begin())) {
    free_host(spare_.front().memory);
    spare_bytes_ -= spare_.front().bytes;
  }
}

}  // namespace vtkm_lite::virtuals_detail
