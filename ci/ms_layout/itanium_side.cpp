// Usage: mixed.exe [layouts]

#include <cinttypes>
#include <cstdio>
#include <new>
#include <string>
#include <vector>

#include "ci/ms_layout/sides.hpp"
#include "locators/cell_locator_view.hpp"
#include "locators/point_locator_view.hpp"

using namespace vtkm_lite;

namespace {

int passed = 0;
int failed = 0;

void expect(bool holds, const std::string& claim) {
  std::printf("%s: %s\n", holds ? "ok" : "FAILED", claim.c_str());
  ++(holds ? passed : failed);
}

void check_virtual_object() {
  alignas(16) unsigned char bytes[64] = {};
  microsoft_make_counter(bytes);
  const test::Source* volatile source = reinterpret_cast<test::Counter*>(bytes);
  expect(source->name(std::int32_t{}) != 1, "a copied virtual object calls the wrong function");

  source = ::new (bytes) test::Counter{};
  expect(source->name(std::int32_t{}) == 1, "one constructed on this side calls the right one");
}

constexpr Id kCells = 6;  ///< Along each axis of a lattice of unit cubes.
constexpr Id kRow = kCells + 1;

/// Whether `find` gives each cell for a point inside it, the lowest for a corner, and -1 outside.
template <class Find>
bool finds_every_cell(const Find& find) {
  for (Id cell = 0; cell < kCells * kCells * kCells; ++cell) {
    const auto low =
        vec_cast<double>(Vec3<Id>{cell % kCells, cell / kCells % kCells, cell / (kCells * kCells)});
    if (find(low + Vec3<double>{0.2, 0.5, 0.7}) != cell || find(low + internal::splat(1.0)) != cell)
      return false;
  }
  return find(internal::splat(-1.0)) == -1;
}

void check_cell_locator(const std::string& name, const Mesh& mesh, LocatorKind kind) {
  const CellLocator locator(Device::cpu(1), mesh, {kind});
  const auto view = locator.view();
  expect(finds_every_cell([&](Vec3<double> p) { return microsoft_find_cell(&view, &p.x); }),
         "the other side finds the right cells in a " + name + " locator made on this one");

  alignas(locators_detail::LocatorState) unsigned char
      state[sizeof(locators_detail::LocatorState)] = {};
  microsoft_make_state(state, &view);
  const auto foreign = internal::copy_bits<CellLocatorView<>>(&state);
  expect(finds_every_cell([&](Vec3<double> p) { return foreign.find(p).cell; }),
         "this side finds them in one made on the other");
}

void check_point_locator(const std::string& name, const std::vector<double>& axis) {
  const Mesh mesh = Mesh::rectilinear(axis, axis, axis);
  const PointLocator locator(Device::cpu(1), mesh);
  const PointLocatorView view = locator.view();
  Id wrong = 0;
  for (Id id = 0; id < mesh.point_count(); ++id) {
    const Vec3<double> query = mesh.point(id) + internal::splat(0.25);
    wrong += microsoft_find_point(&view, &query.x) != id;
  }
  expect(wrong == 0, "the other side finds the nearest of " + name + " points");
}

void check_locators() {
  const std::vector<double> axis{0, 1, 2, 3, 4, 5, 6};
  const Mesh image = Mesh::image(internal::splat(kRow));
  std::vector<float> xyz;
  for (Id id = 0; id < image.point_count(); ++id) {
    const auto point = vec_cast<float>(image.point(id));
    xyz.insert(xyz.end(), {point.x, point.y, point.z});
  }
  const Mesh hexahedra = Mesh::curvilinear(internal::splat(kRow), {xyz});
  check_cell_locator("uniform", image, LocatorKind::uniform);
  check_cell_locator("rectilinear", Mesh::rectilinear(axis, axis, axis), LocatorKind::rectilinear);
  check_cell_locator("bins", hexahedra, LocatorKind::bins);
  check_cell_locator("bih", hexahedra, LocatorKind::bih);
  check_point_locator("even", axis);
  check_point_locator("clustered", {0, 1, 2, 3, 4, 5, 1e6});
}

}  // namespace

void report_layout(const char* signature, bool control, std::uint64_t size, std::uint64_t alignment,
                   std::uint64_t fingerprint) {
  std::printf("%d %" PRIu64 " %" PRIu64 " %" PRIu64 " %s\n", control, size, alignment, fingerprint,
              signature);
}

int main(int argc, char**) {
  if (argc > 1) {
    microsoft_report_layouts();
    return 0;
  }
  check_virtual_object();
  check_locators();
  std::printf("%d passed, %d failed\n", passed, failed);
  return failed;
}
