// The box tree's shape on inputs that defeat a plain Morton curve, judged by the nodes a search
// opens.

#include <cmath>

#include "locators/box_tree_builder.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"

namespace vtkm_lite::test {
namespace {

using internal::BoxNode;
using Centres = std::vector<Vec3<float>>;

struct BoxAtCentre {
  const Centres* centres;

  internal::FloatBox operator()(Id item) const { return {(*centres)[item], (*centres)[item]}; }
};

struct CountingProbe {
  static constexpr bool kSigned = false;

  internal::BoxProbe probe;
  int* opened;

  std::uint32_t meet(const BoxNode& node, float limit, internal::Foursome<float>& bounds) const {
    ++*opened;
    return probe.meet(node, limit, bounds);
  }
};

int depth_below(Span<const BoxNode> nodes, Id node) {
  int depth = 0;
  for (const Id child : nodes[node].children.of) {
    if (child > 0) depth = (std::max)(depth, depth_below(nodes, child));
  }
  return depth + 1;
}

TEST(BoxTree, SeparatesItemsAtEveryScale) {
  constexpr int kCount = 3000;
  Random random(51);
  const std::function<Point(int)> clouds[] = {
      [&](int) { return random.point(); },
      [&](int k) { return k % 3 == 0 ? random.point() * 1e15 : random.point(); },
      [&](int k) { return random.point(1, 2) * std::pow(2.0, k % 30 - 15); },
      [&](int) {
        return Point{random.number(), 0, 0};
      }};
  for (const auto& cloud : clouds) {
    Centres centres;
    for (int k = 0; k < kCount; ++k) centres.push_back(vec_cast<float>(cloud(k)));
    const Device device = Device::debug(DebugOrder::shuffled);
    internal::BoxTree tree(device, centres);
    tree.fit(device, BoxAtCentre{&centres});
    EXPECT_LE(depth_below(tree.nodes(), 0), internal::kDeepestTree);
    EXPECT_LT(tree.nodes().size_bytes(), 64U * kCount);
    int opened = 0;
    for (Id item = 0; item < kCount; ++item) {
      const CountingProbe probe{{{centres[item], centres[item]}}, &opened};
      internal::TreeStack stack{};
      internal::TreeWalk walk{};
      walk.start(stack);
      int times = 0;
      for (Id found = 0; (found = walk.next(tree.nodes().data(), stack, probe, 0)) >= 0;) {
        times += found == item ? 1 : 0;
      }
      ASSERT_EQ(times, 1);
    }
    EXPECT_LT(opened, 25 * kCount);
  }
}

}  // namespace
}  // namespace vtkm_lite::test
