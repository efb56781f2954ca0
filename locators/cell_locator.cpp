// The cell locator as a handle, and the checks of its views against its mesh.

#include "locators/cell_locator.hpp"

#include "locators/cell_locator_view.hpp"
#include "locators/detail/cell_locator_storage.hpp"
#include "locators/detail/mesh_data.hpp"
#include "locators/detail/predicates/classify.hpp"

namespace vtkm_lite {

bool internal::view_fits(const Mesh& mesh, Shapes shapes) {
  if (shapes == Shapes::all || mesh.cell_count() == 0) return true;
  if (shapes != Shapes::linear_solids) return locators_detail::has_only(view_of(mesh), shapes);
  return !internal::has_curved_cells(mesh) && !locators_detail::has_type(mesh, [](CellType given) {
    const CellType type = internal::shape_of(given).linear;
    return type != CellType::empty && (type < CellType::tetrahedron || type > CellType::pyramid);
  });
}

std::uint64_t internal::revision_of(const CellLocator& locator) {
  return locator.storage_->revision();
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
  return storage_->builder->size_bytes() + storage_->tree_bytes() + storage_->records.size_bytes() +
         storage_->state.size_bytes();
}

void CellLocator::rebuild(const Mesh& moved) { storage_->rebuild(moved); }

void CellLocator::prepare_distances() const { storage_->prepare_tree(); }

ClosedSurfaceView CellLocator::closed_surface() const {
  storage_->require_closed();
  storage_->prepare_tree();
  return ClosedSurfaceView(CellLocatorView<>(storage_->state.data()));
}

const locators_detail::LocatorState* CellLocator::state(Shapes shapes, bool floats,
                                                        bool doubles) const {
  const internal::MeshView& view = storage_->view;
  if (!internal::view_fits(mesh(), shapes)) {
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
  // A surface in space is mostly asked for distances and crossings, and a view cannot build.
  if (!storage_->has_solids) storage_->prepare_tree();
  return storage_->state.data();
}

}  // namespace vtkm_lite
