#include <algorithm>
#include <array>
#include <numeric>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/virtuals/hazards.hpp"
#include "virtuals/crossing_types.hpp"

namespace vtkm_lite::test {

// An extended lambda's function cannot be private, as a test's body is, nor local to a file on
// Windows.
void scale_with_lambda(const Device& device, Span<double> values, double factor) {
  launch(device, "scale", static_cast<Id>(values.size()),
         [=] VTKM_LITE_HD(Id i) { values[i] *= factor; });
}

namespace {

using Launch = OnEachDevice;

struct Count {
  Span<int> visits;
  VTKM_LITE_HD void operator()(Id i) const { atomic_add(&visits[i], 1); }
};

TEST_P(Launch, VisitsEachIndexOnce) {
  for (const Id count : {0, 1, 64, 65, 256, 257, 10'007}) {
    std::vector<int> expected(count + 1);
    Buffer visits(device(), expected);
    launch(device(), "count", count, Count{visits});
    std::fill_n(expected.begin(), count, 1);
    EXPECT_EQ(visits.to_host(), expected) << count;
  }
}

TEST_P(Launch, TakesALambda) {
  Buffer values(device(), std::vector{1.0, 2.0});
  scale_with_lambda(device(), values, 1.5);
  EXPECT_EQ(values.to_host(), (std::vector{1.5, 3.0}));
}

struct NotePlace {
  Span<Id> places;
  VTKM_LITE_HD void operator()(GridThread at) const {
    places[at.index()] = 100 * at.count() + 10 * at.block + at.thread;
  }
};

TEST_P(Launch, TakesAGrid) {
  Buffer<Id> places(device(), 6);
  launch(device(), "grid", Grid{2, 3}, NotePlace{places});
  EXPECT_EQ(places.to_host(), (std::vector{600, 601, 602, 610, 611, 612}));
}

TEST_P(Launch, RefusesAShapeThatCannotBe) {
  EXPECT_TRUE(fails_with([&] { launch(device(), "minus", -1, Count{}); }, {"'minus'", "negative"}));
  for (const Grid grid : {Grid{1, 0}, Grid{1, 1025}, Grid{-1, 1}, Grid{1 << 21, 1024}}) {
    EXPECT_TRUE(fails_with([&] { launch(device(), "grid", grid, NotePlace{}); }, {"blocks of"}));
  }
}

struct Combine {
  Span<std::int64_t> results;
  VTKM_LITE_HD void operator()(Id i) const {
    atomic_add(&results[0], i);
    atomic_min(&results[1], -i);
    atomic_max(&results[2], i);
    atomic_or(&results[3], std::int64_t{1} << i % 40);
    if (atomic_compare_exchange(&results[4], 0, 1) == 0) atomic_add(&results[5], 1);
  }
};

TEST_P(Launch, AtomicsLoseNothing) {
  Buffer results(device(), std::vector<std::int64_t>(6));
  launch(device(), "combine", 20'000, Combine{results});
  EXPECT_EQ(results.to_host(), (std::vector<std::int64_t>{199'990'000, -19'999, 19'999,
                                                          (std::int64_t{1} << 40) - 1, 1, 1}));
}

class NoDefault {
 public:
  VTKM_LITE_HD explicit NoDefault(int value) : value_(value) {}

 private:
  int value_;
  VTKM_LITE_MEMBERS(value_)
};

struct Mixed {
  bool flag = true;
  double array[3][2];
  Span<const NoDefault> span;
  std::array<std::int16_t, 3> fixed;
  DeviceKind kind;
  const Polymorphic* pointer;
};

struct Wide {
  char a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w;
  NoDefault x;
};

struct alignas(16) Aligned {
  float value;
};

struct Nested {
  Mixed fine;
  MixedBitFields refused[2];
};

static_assert(require_portable<Mixed, Wide, Aligned, Empty, long, Variant<Mixed, Wide>>());
static_assert(!kPortable<Nested> && !kPortable<Span<Nested>> && !kPortable<std::vector<int>>);

TEST_P(Launch, BothSidesMeasureTheSameLayouts) {
  using Types = boost::mp11::mp_push_front<internal::VirtualsCrossingTypes, Mixed, Wide, Aligned>;
  const std::vector<internal::LayoutPair> pairs = internal::compare_layouts(device(), Types{});
  for (const internal::LayoutPair& pair : pairs) EXPECT_TRUE(pair.agrees()) << pair.type;
  EXPECT_TRUE(pairs[0].type.ends_with("::Mixed")) << pairs[0].type;
  EXPECT_EQ(describe(pairs[0].device), "size 88, alignment 8, offsets 0 8 56 72 78 80");
  EXPECT_EQ(pairs[1].device.member_count, 24U);
}

VTKM_LITE_TEST_ON_EACH_DEVICE(Launch);

TEST(Fingerprint, SeesOffsetsAtAnyDepth) {
  struct ShortLast {
    char a, b;
    std::int16_t c;
  };
  struct ShortFirst {
    std::int16_t c;
    char a, b;
  };
  using virtuals_detail::fingerprint;
  EXPECT_NE(fingerprint<ShortLast>(), fingerprint<ShortFirst>());
  EXPECT_NE(fingerprint<Span<Variant<ShortLast>>>(), fingerprint<Span<Variant<ShortFirst>>>());
}

struct NoteOrder {
  Span<Id> order;
  Span<Id> next;
  VTKM_LITE_HD void operator()(Id i) const { order[next[0]++] = i; }
};

std::vector<Id> order_of(DebugOrder debug_order) {
  std::vector<Id> order(20);
  Id next[1] = {0};
  launch(Device::debug(debug_order), "order", 20, NoteOrder{order, next});
  return order;
}

TEST(DebugDevice, RunsInTheOrderAskedFor) {
  std::vector<Id> forward(20);
  std::iota(forward.begin(), forward.end(), 0);
  EXPECT_EQ(order_of(DebugOrder::forward), forward);
  EXPECT_EQ(order_of(DebugOrder::reversed), std::vector(forward.rbegin(), forward.rend()));
  const std::vector<Id> shuffled = order_of(DebugOrder::shuffled);
  EXPECT_NE(shuffled, forward);
  EXPECT_TRUE(std::is_permutation(shuffled.begin(), shuffled.end(), forward.begin()));
  EXPECT_EQ(order_of(DebugOrder::shuffled), shuffled);
}

TEST(DebugDevice, NamesTheIndexThatLeavesASpan) {
  std::vector<int> visits(4);
  EXPECT_TRUE(fails_with([&] { launch(Device::debug(), "overrun", 5, Count{visits}); },
                         {"position 4 is outside a span of 4", "index 4", "'overrun'"}));
}

using KernelErrors = OnEachDevice;

struct Raise {
  ErrorSink errors;
  Id at;
  VTKM_LITE_HD void operator()(Id i) const {
    if (i >= at) errors.raise("the mesh is inside out");
  }
};

TEST_P(KernelErrors, SurfaceOnceAtTheNextSynchronisationWithTheirLaunch) {
  device().set_checked(false);
  launch(device(), "earlier", 1, Raise{device().errors(), 1});
  device().synchronize();
  const std::string line = std::to_string(__LINE__ + 1);
  launch(device(), "guilty", 1000, Raise{device().errors(), 500});
  const auto failure = fails_with([&] { device().synchronize(); },
                                  {"inside out", "in launch 'guilty'", "launch_test.cu:" + line});
  EXPECT_TRUE(failure);
  EXPECT_EQ(std::string(failure.message()).find("earlier"), std::string::npos);
  EXPECT_NO_THROW(device().synchronize());
}

TEST_P(KernelErrors, SurfaceAtTheLaunchInCheckedMode) {
  device().set_checked(true);
  launch(device(), "innocent", 1, Raise{device().errors(), 1});
  EXPECT_TRUE(fails_with(
      [&] {
        launch(device(), "guilty", 1, Raise{device().errors(), 0});
      },
      {"inside out", "in launch 'guilty'"}));
}

VTKM_LITE_TEST_ON_EACH_DEVICE(KernelErrors);

// CMakeLists.txt runs this with the variable set, too.
TEST(CheckedMode, FollowsTheEnvironment) {
  const char* const value = std::getenv("VTKM_LITE_CHECKED");
  EXPECT_EQ(Device::cpu().checked(), value != nullptr && *value == '1');
}

}  // namespace
}  // namespace vtkm_lite::test
