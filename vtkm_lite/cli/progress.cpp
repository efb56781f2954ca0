#include "vtkm_lite/cli/progress.hpp"

#include <ostream>

#include "vtkm_lite/detail/format.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::cli {

Progress::Progress(std::ostream* terminal, std::chrono::milliseconds delay) : terminal_(terminal) {
  if (terminal_ != nullptr) ticker_ = std::thread(&Progress::tick, this, delay);
}

Progress::~Progress() {
  clear();
  {
    const std::lock_guard lock(mutex_);
    finished_ = true;
  }
  wake_.notify_one();
  if (ticker_.joinable()) ticker_.join();
}

void Progress::stage(std::string text) {
  const std::lock_guard lock(mutex_);
  stage_ = std::move(text);
}

void Progress::clear() {
  const std::lock_guard lock(mutex_);
  stage_.clear();
  if (shown_ > 0) show("");
}

void Progress::tick(std::chrono::milliseconds delay) {
  using Clock = std::chrono::steady_clock;
  constexpr std::size_t kWidest = 64;  // A line that wraps cannot be overwritten.
  const Clock::time_point start = Clock::now();
  std::unique_lock lock(mutex_);
  for (auto wait = delay; !wake_.wait_for(lock, wait, [&] { return finished_; });
       wait = delay / 4) {
    if (stage_.empty()) continue;
    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start);
    show(fmt::format("[{} s] {}", seconds.count(), detail::printable(stage_.substr(0, kWidest))));
  }
}

void Progress::show(const std::string& line) {
  *terminal_ << '\r' << std::string(shown_, ' ') << '\r' << line << std::flush;
  shown_ = line.size();
}

}  // namespace vtkm_lite::cli
