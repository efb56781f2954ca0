// Turns a mesh into a volume actor: what its rays walk through, and its pre-integrated table.

#include <algorithm>
#include <numeric>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/rendering/detail/actor_data.hpp"
#include "vtkm_lite/rendering/detail/linear_parts.hpp"
#include "vtkm_lite/rendering/detail/volume/boundary_faces.hpp"

namespace vtkm_lite::detail {
namespace {

/// An estimate, in units of `length` cubed, of the volume that lies in each bin of the table.
std::vector<double> volume_by_bin(const MeshView& mesh, const Scalars& scalars, double length) {
  constexpr Id kMostSampled = 20011;
  const Id sampled = lesser(mesh.cell_count, kMostSampled);
  std::vector<double> volumes(kNanBin + 1);
  for (Id i = 0; i < sampled; ++i) {
    // Sampling at multiples of the golden ratio avoids aliasing with the rows of a grid.
    const Id id = sampled == mesh.cell_count
                      ? i
                      : static_cast<Id>(std::fmod(i * 0.6180339887498949, 1.0) * mesh.cell_count);
    if (!mesh.is_present_solid(id)) continue;
    const Cell cell = mesh.cell(id);
    const Vec3<double> apex = mesh.point(cell.point_id(0));
    double volume = 0;
    for (int index = 0; index < face_count(mesh, cell); ++index) {
      const Face face = face_of(mesh, cell, index);
      const auto corner = [&](int k) {
        return (mesh.point(face.point_id(cell, k)) - apex) * (1 / length);
      };
      for (int k = 2; k < face.count; ++k)
        volume += absolute(dot(corner(0), cross(corner(k - 1), corner(k)))) / 6;
    }
    if (!std::isfinite(volume)) continue;
    for (int node = 0; node < cell.count; ++node) {
      const Id at = scalars.on_points ? cell.point_id(node) : id;
      volumes[scalars.values.empty() ? 0 : bin_of(scalars.values[at])] +=
          volume * mesh.cell_count / sampled / cell.count;
    }
  }
  return volumes;
}

/// The extinction of each bin, for a table without opacities. The median value, which is most often
/// a background, is nearly clear, and values grow denser with their distance from it.
std::vector<double> default_extinctions(const std::vector<double>& volumes) {
  std::vector<double> below(kNanBin);
  std::partial_sum(volumes.begin(), volumes.end() - 1, below.begin());
  const auto median = static_cast<int>(
      std::lower_bound(below.begin(), below.end(), below.back() / 2) - below.begin());
  std::vector<double> extinctions(kNanBin);
  double mean = 0;
  for (int bin = 0; bin < kNanBin; ++bin) {
    const double away =
        std::abs(bin - median) / static_cast<double>(greater(median, kBins - median));
    extinctions[bin] = 0.002 + away * std::sqrt(away);
    mean += extinctions[bin] * volumes[bin] / greater(1e-300, below.back());
  }
  // A ray of average length and content then keeps a quarter of what lies behind it.
  const double scale = 1.4 / greater(mean, 0.002);
  const bool constant = mean < 0.00201;
  for (double& extinction : extinctions) extinction *= constant ? scale : lesser(scale, 80.0);
  return extinctions;
}

/// `area` is that of the boundary, in units of `length` squared. False if there is no volume.
bool prepare_medium(ActorData& actor, const MeshView& mesh, const Scalars& scalars, double length,
                    double area) {
  const std::vector<double> volumes = volume_by_bin(mesh, scalars, length);
  // Cauchy's formula for the mean length of a line through a body.
  const double thickness = 4 * std::accumulate(volumes.begin(), volumes.end(), 0.0) / area * length;
  if (!(thickness > 1e-12 * length && thickness < kInfinity)) return false;

  const Style& style = actor.style;
  actor.medium_length = style.opacity_distance.value_or(thickness);
  const std::vector<Color> colors = sample_bins(actor.device, style.colors);
  const bool chosen = style.colors.opacities.empty();
  if (!chosen && !style.opacity_distance) actor.medium_length /= 8;
  const std::vector<double> extinctions = default_extinctions(volumes);

  std::vector<MediumBin> bins(kNanBin + 1);
  Vec3<double> emission_before{};
  double extinction_before = 0;
  for (int bin = 0; bin < kNanBin; ++bin) {
    const Color& color = colors[bin];
    const double extinction =
        chosen ? extinctions[bin] * color.opacity : -std::log(greater(1e-6, 1.0 - color.opacity));
    const Vec3<double> emission =
        Vec3<double>{color.red, color.green, color.blue} * (255 * extinction);
    bins[bin] = {{vec_cast<float>(emission), static_cast<float>(extinction)},
                 {vec_cast<float>(emission_before), static_cast<float>(extinction_before)}};
    emission_before = emission_before + emission;
    extinction_before += extinction;
  }
  actor.medium = Array<MediumBin>(std::move(bins)).on(actor.device);
  return true;
}

bool prepare_grid(ActorData& actor, const Mesh& mesh, const Scalars& scalars) {
  const MeshView view = view_of(mesh);
  const Vec3<Id> cells = view.cell_dimensions();
  actor.bounds = view.grid_box({0, 0, 0}, cells);
  const double length = largest(actor.bounds.high - actor.bounds.low);
  GridParts parts{{view.grid_point({0, 0, 0}), {}}, {}, {}, mesh.ghosts().on(actor.device)};
  Vec3<Vec3<double>> sides{};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3<Id> corner{0, 0, 0};
    corner[axis] = cells[axis];
    sides[axis] = (view.grid_point(corner) - parts.frame.origin) * (1 / length);
    const auto place = [&](Id i) {
      return mesh.kind() == MeshKind::image ? i : view.axis_value(axis, i);
    };
    std::vector<float> planes;
    for (Id i = 0; i <= cells[axis]; ++i)
      planes.push_back(static_cast<float>((place(i) - place(0)) / (place(cells[axis]) - place(0))));
    parts.planes[axis] = Array<float>(std::move(planes)).on(actor.device);
  }
  double area = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3<double> normal = cross(sides[(axis + 1) % 3], sides[(axis + 2) % 3]);
    parts.frame.rows[axis] = normal * (1 / dot(normal, sides[axis]) / length);
    area += 2 * std::sqrt(dot(normal, normal));
  }
  const Array<float> values = scalars.values.empty() ? std::vector{0.0F} : scalars.values;
  parts.scalars = {values.on(actor.device), scalars.on_points};
  actor.parts = std::move(parts);
  return prepare_medium(actor, view, scalars, length, area);
}

/// The mesh with each curved cell divided between its nodes. `sources` receives each new cell's old
/// one.
Mesh with_linear_cells(const Device& host, const Mesh& mesh, std::vector<Id>& sources) {
  const MeshView view = view_of(mesh);
  Cells cells = explicit_cells(host, mesh);
  const Array<Id> old_faces = ids(cells.cell_faces);
  std::vector<Id> corners;
  std::vector<Id> offsets{0};
  std::vector<std::uint8_t> types;
  std::vector<Id> cell_faces(old_faces.empty() ? 0 : 1);
  for (Id id = 0; id < mesh.cell_count(); ++id) {
    const Cell cell = view.cell(id);
    const auto finish = [&](CellType type) {
      offsets.push_back(checked_id(corners.size(), "corners of linear cells"));
      types.push_back(static_cast<std::uint8_t>(type));
      sources.push_back(id);
      if (!old_faces.empty()) cell_faces.push_back(old_faces[id + 1]);
    };
    if (!is_curved(cell.type)) {
      corners.insert(corners.end(), cell.ids, cell.ids + cell.count);
      finish(view.type(id));
      continue;
    }
    for_each_linear_part(Element::of(view, cell), [&](CellType type, Span<const int> nodes) {
      for (const int node : nodes) corners.push_back(cell.ids[node]);
      finish(type);
    });
  }
  cells = {std::move(corners),      std::move(offsets), std::move(types),
           cells.face_connectivity, cells.face_offsets, std::move(cell_faces)};
  const Mesh linear = Mesh::unstructured(mesh.coordinates(), cells);
  if (mesh.ghosts().empty()) return linear;
  return linear.with_ghosts(std::get<Array<std::uint8_t>>(gather(host, mesh.ghosts(), 1, sources)));
}

bool prepare_cells(ActorData& actor, Mesh mesh, Scalars scalars) {
  const Device& device = actor.device;
  const Device host = host_of(device);
  if (has_curved_cells(mesh)) {
    std::vector<Id> sources;
    mesh = with_linear_cells(host, mesh, sources);
    if (!scalars.on_points && !scalars.values.empty())
      scalars.values = std::get<Array<float>>(gather(host, scalars.values, 1, sources));
  }
  if (mesh.kind() == MeshKind::curvilinear) {
    mesh = Mesh::unstructured(mesh.coordinates(), CellType::hexahedron,
                              explicit_cells(host, mesh).connectivity)
               .with_ghosts(mesh.ghosts());
  }
  const MeshView view = view_of(mesh);
  const Array<Vec3<double>> points = positions_of(host, mesh);
  CellParts parts{mesh.on(device),
                  {},
                  points.on(device),
                  {scalars.values.on(device), scalars.on_points},
                  {},
                  {}};
  parts.neighbors = std::make_shared<const FaceNeighbors>(device, parts.mesh);

  FacetBvhBuilder boundary(points.span());
  std::vector<SideId> entries;
  std::vector<Id> corners;
  for (const SideId& side : boundary_faces(device, view_of(parts.mesh), parts.neighbors->view())) {
    const Cell cell = view.cell(side.cell);
    const Face face = face_of(view, cell, side.index);
    if (!face_key(cell, face).has_area()) continue;
    corners.clear();
    for (int k = 0; k < face.count; ++k) corners.push_back(face.point_id(cell, k));
    if (boundary.add(corners)) entries.push_back(side);
  }
  actor.bounds = boundary.bounds();
  const double length = largest(actor.bounds.high - actor.bounds.low);
  if (!prepare_medium(actor, view, scalars, length, boundary.area(length))) return false;
  parts.boundary = std::move(boundary).build(device);
  parts.entries = Array<SideId>(std::move(entries)).on(device);
  actor.parts = std::move(parts);
  return true;
}

}  // namespace

bool prepare_volume(ActorData& actor, const Mesh& mesh, const Scalars& scalars) {
  const Mesh readable = mesh.on(host_of(actor.device));
  return mesh.kind() == MeshKind::image || mesh.kind() == MeshKind::rectilinear
             ? prepare_grid(actor, readable, scalars)
             : prepare_cells(actor, readable, scalars);
}

}  // namespace vtkm_lite::detail
