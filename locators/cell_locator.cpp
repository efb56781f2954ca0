// Builds a cell locator: chooses its search structure, and checks views against its mesh.

#include "locators/cell_locator.hpp"

#include "locators/detail/batches/staging.hpp"
#include "locators/detail/cell_locator_storage.hpp"
#include "locators/detail/mesh_data.hpp"
#include "locators/detail/predicates/classify.hpp"

namespace vtkm_lite {
namespace {

/// Whether a view that is compiled for `shapes` can handle every cell of the mesh.
bool fits(const Mesh& mesh, const internal::MeshView& view, Shapes shapes) {
  if (shapes == Shapes::all || mesh.cell_count() == 0) return true;
  if (shapes != Shapes::linear_solids) return locators_detail::has_only(view, shapes);
  return !internal::has_curved_cells(mesh) && !locators_detail::has_type(mesh, [](CellType given) {
    const CellType type = internal::shape_of(given).linear;
    return type != CellType::empty && (type < CellType::tetrahedron || type > CellType::pyramid);
  });
}

}  // namespace

locators_detail::CellLocatorStorage::CellLocatorStorage(Device where, const Mesh& source,
                                                        const LocatorOptions& options)
    : device(std::move(where)),
      mesh(device, source),
      records(device, mesh.get()),
      view(records.view_of(mesh.get())),
      tolerance(Tolerance::of(source, options)),
      kind(options.kind),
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
    builder = build_bih(target());
  }
}

CellLocator::CellLocator(const Device& device, const Mesh& mesh, const LocatorOptions& options)
    : storage_(std::make_shared<locators_detail::CellLocatorStorage>(device, mesh, options)) {}

CellLocator::CellLocator(CellLocator&&) noexcept = default;
CellLocator& CellLocator::operator=(CellLocator&&) noexcept = default;
CellLocator::~CellLocator() = default;

CellLocator::CellLocator(const CellLocator&) = default;

std::shared_ptr<const CellLocator> CellLocator::share() const {
  return std::make_shared<const CellLocator>(CellLocator(*this));
}

LocatorKind CellLocator::kind() const { return storage_->kind; }
const Device& CellLocator::device() const { return storage_->device; }
const Mesh& CellLocator::mesh() const { return storage_->mesh.get(); }

std::size_t CellLocator::size_bytes() const {
  return storage_->builder->size_bytes() + storage_->records.size_bytes() +
         storage_->state.size_bytes();
}

void CellLocator::rebuild(const Mesh& moved) {
  locators_detail::CellLocatorStorage& storage = *storage_;
  if (storage.kind == LocatorKind::uniform)
    locators_detail::require_spacing(internal::view_of(moved));
  storage.mesh.move_to(moved);
  storage.records.update(storage.mesh.get());
  storage.view = storage.records.view_of(storage.mesh.get());
  storage.builder->rebuild(storage.target());
}

const locators_detail::LocatorState* CellLocator::state(Shapes shapes, bool floats,
                                                        bool doubles) const {
  const internal::MeshView& view = storage_->view;
  if (!fits(mesh(), view, shapes)) {
    throw Error("the mesh has cells that this view was not compiled for; use Shapes::all");
  }
  const bool stored = view.kind == MeshKind::unstructured || view.kind == MeshKind::curvilinear;
  if ((floats || doubles) && !stored) {
    throw Error("an image or a rectilinear grid needs a view that names no type of coordinate");
  }
  if (view.doubles ? floats : doubles) {
    throw Error(std::string("the mesh's coordinates are ") + (view.doubles ? "double" : "float") +
                ", which this view was not compiled for");
  }
  return storage_->state.data();
}

}  // namespace vtkm_lite
