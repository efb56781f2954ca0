// Devices that threads share. The tsan leg of CI runs these under ThreadSanitizer.

#include <atomic>
#include <functional>
#include <thread>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "virtuals/buffer.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::test {
namespace {

using Threads = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(Threads);

void on_four_threads(const std::function<void(int)>& work) {
  std::vector<std::thread> threads(4);
  for (int i = 0; i < 4; ++i) threads[i] = std::thread(work, i);
  for (std::thread& thread : threads) thread.join();
}

struct RaiseOneOfTwo {
  ErrorSink errors;
  bool first;

  VTKM_LITE_HD void operator()(Id) const { errors.raise(first ? "aaaaaaaaaaaaaaaa" : "bbbb"); }
};

TEST_P(Threads, TakeWholeErrorsFromOneDevice) {
  std::atomic<int> taken = 0;
  on_four_threads([&](int thread) {
    for (int round = 0; round < 50; ++round) {
      try {
        launch(device(), "raise", 200, RaiseOneOfTwo{device().errors(), thread % 2 == 0});
        device().synchronize();
      } catch (const Error& error) {
        const std::string message = error.what();
        const std::string line = message.substr(0, message.find('\n'));
        EXPECT_TRUE(line == "aaaaaaaaaaaaaaaa" || line == "bbbb") << message;
        ++taken;
      }
    }
  });
  EXPECT_GE(taken, 50);
  EXPECT_NO_THROW(device().synchronize());
}

struct ReadBeyond {
  Span<const int> first_only;
  Span<int> out;

  VTKM_LITE_HD void operator()(Id i) const { out[i] = first_only[1]; }
};

TEST(BoundsChecks, BelongToTheThreadsThatUseADebugDevice) {
  const std::vector<int> values{1, 2};
  on_four_threads([&](int thread) {
    const bool checked = thread % 2 == 0;
    const Device device = checked ? Device::debug() : Device::cpu(1);
    std::vector<int> out(100);
    for (int round = 0; round < 100; ++round) {
      const auto read = [&] { launch(device, "read", 100, ReadBeyond{{values.data(), 1}, out}); };
      EXPECT_EQ(static_cast<bool>(fails_with(read, {"outside a span"})), checked);
    }
  });
}

}  // namespace
}  // namespace vtkm_lite::test
