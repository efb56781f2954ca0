// Chooses a cell locator's search structure, and gives it a tree when its queries need one.

#include "locators/detail/cell_locator_storage.hpp"

#include "locators/detail/arguments.hpp"
#include "locators/detail/closed_surface.hpp"
#include "virtuals/algorithms.hpp"

namespace vtkm_lite::locators_detail {

CellLocatorStorage::CellLocatorStorage(Device where, const Mesh& source,
                                       const LocatorOptions& options)
    : device(std::move(where)),
      mesh(device, source),
      records(device, mesh.get()),
      view(records.view_of(mesh.get())),
      tolerance(Tolerance::of(source, options)),
      kind(options.kind),
      has_solids(has_type(source, [](CellType type) { return shape_of(type).dimension == 3; })),
      state(device, 1),
      last_undecided(device, 1) {
  require_distance(options.tolerance.value_or(0), "the tolerance");
  require_distance(options.headroom, "the headroom");
  require_distance(options.coordinate_size, "the size of the coordinates");
  if (kind == LocatorKind::uniform && source.kind() != MeshKind::image) {
    throw Error("the uniform locator needs an image; bins and bih take any mesh");
  }
  if (kind == LocatorKind::rectilinear && source.kind() != MeshKind::rectilinear) {
    throw Error("the rectilinear locator needs a rectilinear grid; bins and bih take any mesh");
  }
  fill_bytes(device, last_undecided.span(), 0);

  const bool automatic = kind == LocatorKind::automatic;
  const auto tries = [&](LocatorKind candidate) {
    if (builder || (!automatic && options.kind != candidate)) return false;
    kind = candidate;
    return true;
  };
  if (source.cell_count() > 0 && source.kind() == MeshKind::image && tries(LocatorKind::uniform)) {
    builder = build_uniform(target());
  }
  if (source.cell_count() > 0 && source.kind() == MeshKind::rectilinear &&
      tries(LocatorKind::rectilinear)) {
    builder = build_rectilinear(target());
  }
  if (tries(LocatorKind::bins)) builder = build_bins(target(), options.headroom, automatic);
  if (!builder) {
    kind = LocatorKind::bih;
    tree_ = std::make_shared<CellTreeStorage>(device, view);
    has_tree_ = true;
    builder = build_bih(target());
  }
}

void CellLocatorStorage::rebuild(const Mesh& moved) {
  if (kind == LocatorKind::uniform) require_spacing(view_of(moved));
  mesh.move_to(moved);
  records.update(mesh.get());
  view = records.view_of(mesh.get());
  is_closed_ = false;
  ++revision_;
  graph_rebuilds_ = graph_rebuilds_ || device.is_recording();
  if (tree_) {
    tree_->refit(device, view);
  } else if (device.is_recording()) {
    may_keep_tree_ = false;
  }
  builder->rebuild(target());
}

std::shared_ptr<const CellTreeStorage> CellLocatorStorage::tree_for(std::size_t queries) {
  // A distance through bins costs about as much as putting this many cells in a tree.
  constexpr std::size_t kCellsForAQuery = 1024;
  // Without ownership, so that threads with small batches do not contend for its count.
  if (has_tree_) return {std::shared_ptr<void>(), tree_.get()};
  if (queries == 0 || kind != LocatorKind::bins || device.is_recording()) return nullptr;
  const std::lock_guard lock(mutex_);
  if (tree_) return tree_;
  queries_without_tree_ = queries + (may_keep_tree_ ? queries_without_tree_ : 0);
  if (queries_without_tree_ <= static_cast<std::size_t>(view.cell_count) / kCellsForAQuery) {
    return nullptr;
  }
  try {
    // Only the device knows which points the last graph left it with.
    if (!may_keep_tree_) {
      return std::make_shared<CellTreeStorage>(device, read_back(device, &state.data()->mesh));
    }
    keep_new_tree();
  } catch (const OutOfMemory&) {
    queries_without_tree_ = 0;  // The bins give the same answers.
  }
  return tree_;
}

void CellLocatorStorage::prepare_tree() {
  if (has_tree_ || kind != LocatorKind::bins || !may_keep_tree_ || device.is_recording()) return;
  const std::lock_guard lock(mutex_);
  if (!tree_) keep_new_tree();
}

void CellLocatorStorage::keep_new_tree() {
  auto tree = std::make_shared<CellTreeStorage>(device, view);
  // Kernels on other streams may use the tree as soon as they see it.
  device.synchronize();
  const CellTree* const address[] = {tree->get()};
  copy<const CellTree*>(device, address, {&state.data()->tree, 1});
  tree_ = std::move(tree);
  has_tree_ = true;
  device.synchronize();
}

std::size_t CellLocatorStorage::tree_bytes() const { return has_tree_ ? tree_->size_bytes() : 0; }

void CellLocatorStorage::require_closed() {
  const std::lock_guard lock(mutex_);
  if (is_closed_ || (was_ever_closed_ && device.is_recording())) return;
  if (device.is_recording()) {
    throw Error("a graph cannot check that a surface is closed: call closed_surface() before it");
  }
  require_closed_surface(device, mesh.get());
  is_closed_ = was_ever_closed_ = true;
}

}  // namespace vtkm_lite::locators_detail
