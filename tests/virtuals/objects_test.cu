#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "virtuals/device_object.hpp"
#include "virtuals/variant.hpp"
#include "virtuals/virtual_object.hpp"

namespace vtkm_lite::test {
namespace {

using ClosedSet = OnEachDevice;

// Each has data where the other has padding.
struct NarrowFirst {
  std::int8_t narrow;
  std::int64_t wide;
};

struct WideFirst {
  std::int64_t wide;
  std::int8_t narrow;
};

class Computed {
 public:
  VTKM_LITE_HD Computed(int a, int b) : wide(a * b), narrow(static_cast<std::int8_t>(a + b)) {}

  std::int32_t wide;
  std::int8_t narrow;
  VTKM_LITE_MEMBERS(wide, narrow)
};

using Choice = Variant<NarrowFirst, WideFirst, Computed>;
constexpr std::int64_t kEveryByte = 0x0102030405060700;

struct Total {
  template <class T>
  VTKM_LITE_HD std::int64_t operator()(const T& value) const {
    return value.wide + value.narrow;
  }
};

struct CopyAndVisit {
  Choice by_value;
  const Choice* constructed;
  Span<Choice> copies;
  Span<std::int64_t> totals;

  VTKM_LITE_HD void operator()(Id i) const {
    const Choice local = i == 0 ? by_value : *constructed;
    copies[i] = local;
    totals[i] = local.visit(Total{});
  }
};

TEST_P(ClosedSet, AlternativesKeepEveryByteOnEveryRoute) {
  DeviceObject<Choice> object(device(), std::in_place_type<WideFirst>, kEveryByte, std::int8_t{9});
  Buffer<Choice> copies(device(), 2);
  Buffer<std::int64_t> totals(device(), 2);
  launch(device(), "visit", 2,
         CopyAndVisit{NarrowFirst{3, kEveryByte}, object.get(), copies, totals});
  EXPECT_EQ(totals.to_host(), (std::vector{kEveryByte + 3, kEveryByte + 9}));
  const std::vector<Choice> back = copies.to_host();
  ASSERT_TRUE(back[0].holds<NarrowFirst>() && back[1].holds<WideFirst>());
  EXPECT_EQ(back[0].unsafe_get<NarrowFirst>().wide, kEveryByte);
  EXPECT_EQ(back[1].unsafe_get<WideFirst>().wide, kEveryByte);
}

TEST_P(ClosedSet, EmplaceChangesTheAlternativeInPlace) {
  DeviceObject<Choice> object(device(), NarrowFirst{1, 1});
  const Choice* const address = object.get();
  object.emplace(std::in_place_type<Computed>, 6, 7);
  Buffer<Choice> copies(device(), 2);
  Buffer<std::int64_t> totals(device(), 2);
  launch(device(), "visit", 2, CopyAndVisit{{}, address, copies, totals});
  EXPECT_EQ(totals.to_host(), (std::vector<std::int64_t>{0, 42 + 13}));
}

VTKM_LITE_TEST_ON_EACH_DEVICE(ClosedSet);

using OpenSet = OnEachDevice;

class Function {
 public:
  VTKM_LITE_HD explicit Function(int* alive) : alive_(alive) { ++*alive_; }
  VTKM_LITE_HD virtual ~Function() { --*alive_; }
  [[nodiscard]] VTKM_LITE_HD virtual int at(int x) const = 0;

 private:
  int* alive_;
};

class Shift final : public Function {
 public:
  VTKM_LITE_HD Shift(int* alive, int by) : Function(alive), by_(by) {}
  [[nodiscard]] VTKM_LITE_HD int at(int x) const override { return x + by_; }

 private:
  int by_;
};

class Scaling {
 public:
  VTKM_LITE_HD virtual ~Scaling() {}
  [[nodiscard]] VTKM_LITE_HD virtual int factor() const { return 1; }
};

/// Its `Function` does not start where it does.
class SecondBase final : public Scaling, public Function {
 public:
  VTKM_LITE_HD SecondBase(int* alive, int factor) : Function(alive), factor_(factor) {}
  [[nodiscard]] VTKM_LITE_HD int factor() const override { return factor_; }
  [[nodiscard]] VTKM_LITE_HD int at(int x) const override { return x * factor(); }

 private:
  int factor_;
};

struct CallOne {
  const Function* function;
  Span<int> out;
  VTKM_LITE_HD void operator()(Id i) const { out[i] = function->at(i); }
};

struct CallEach {
  Span<Function* const> functions;
  Span<int> out;
  VTKM_LITE_HD void operator()(Id i) const { out[i] = functions[i]->at(10); }
};

TEST_P(OpenSet, AnObjectLivesAndDiesOnTheDevice) {
  Buffer alive(device(), std::vector{0});
  Buffer<int> out(device(), 2);
  VirtualObject<Function> object(device(), std::in_place_type<Shift>, alive.data(), 5);
  launch(device(), "call", 2, CallOne{object.get(), out});
  EXPECT_EQ(out.to_host(), (std::vector{5, 6}));

  object = {device(), std::in_place_type<SecondBase>, alive.data(), 3};
  launch(device(), "call", 2, CallOne{object.get(), out});
  EXPECT_EQ(alive.to_host()[0], 1);
  object = {};
  EXPECT_EQ(out.to_host(), (std::vector{0, 3}));
  EXPECT_EQ(alive.to_host()[0], 0);
}

TEST_P(OpenSet, AnArrayMixesClasses) {
  Buffer alive(device(), std::vector{0});
  std::vector<VirtualObject<Function>> objects;
  objects.emplace_back(device(), std::in_place_type<Shift>, alive.data(), 1);
  objects.emplace_back(device(), std::in_place_type<SecondBase>, alive.data(), 2);
  objects.emplace_back(device(), std::in_place_type<Shift>, alive.data(), 3);
  VirtualArray<Function> functions(device(), std::move(objects));
  Buffer<int> out(device(), 3);
  launch(device(), "call", 3, CallEach{functions.span(), out});
  EXPECT_EQ(out.to_host(), (std::vector{11, 20, 13}));
  EXPECT_EQ(alive.to_host()[0], 3);
  functions = {};
  EXPECT_EQ(alive.to_host()[0], 0);
}

TEST_P(OpenSet, AnArrayRefusesAnEmptyObject) {
  using Objects = std::vector<VirtualObject<Function>>;
  EXPECT_TRUE(fails_with([&] { VirtualArray<Function>(device(), Objects(1)); }, {"is empty"}));
}

VTKM_LITE_TEST_ON_EACH_DEVICE(OpenSet);

struct IndexFirst {
  std::uint32_t held;
  float value;
  [[nodiscard]] VTKM_LITE_HD std::size_t index() const { return held; }
};

struct IndexLast {
  float value;
  std::uint32_t held;
  [[nodiscard]] VTKM_LITE_HD std::size_t index() const { return held; }
};

TEST(Fingerprint, TellsWhereAVariantKeepsItsIndex) {
  const std::make_index_sequence<sizeof(IndexFirst)> bytes;
  EXPECT_NE(virtuals_detail::locate_index<IndexFirst>(bytes),
            virtuals_detail::locate_index<IndexLast>(bytes));
}

}  // namespace
}  // namespace vtkm_lite::test
