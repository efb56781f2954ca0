#include "vtkm_lite/io/detail/piece.hpp"

#include <algorithm>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/interrupts.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

std::int64_t last_index(const Extent& extent, int axis) {
  return std::int64_t{extent.low[axis]} + extent.dimensions[axis] - 1;
}

void hide_cells_of_hidden_points(DataSet& data, Span<const std::uint8_t> marks) {
  const auto hidden = [](std::uint8_t mark) { return (mark & kHiddenPoint) != 0; };
  if (std::none_of(marks.begin(), marks.end(), hidden)) return;

  const Vec3<Id> points = data.mesh().dimensions();
  const Vec3<Id> cells = cell_dimensions(points);
  std::vector<std::uint8_t> ghosts(data.mesh().ghosts().begin(), data.mesh().ghosts().end());
  ghosts.resize(static_cast<std::size_t>(data.mesh().cell_count()));
  for (Id point = 0; point < data.mesh().point_count(); ++point) {
    poll_interrupt(static_cast<std::size_t>(point));
    if (!hidden(marks[point])) continue;
    const Vec3<Id> index{point % points.x, point / points.x % points.y,
                         point / points.x / points.y};
    for (int corner = 0; corner < 8; ++corner) {
      Vec3<Id> cell{};
      for (int axis = 0; axis < 3; ++axis) {
        cell[axis] = std::clamp(index[axis] - (corner >> axis & 1), 0, cells[axis] - 1);
      }
      ghosts[flat_index(cell, cells)] |= kHiddenCell;
    }
  }
  data.add({kGhostField, Association::cell, std::move(ghosts)});
}

/// Before version 7, VTK counted layers of ghosts, all of which are duplicates.
void mark_ghost_levels(Field& field) {
  const auto* levels = std::get_if<Array<std::uint8_t>>(&field.values);
  if (field.name != "vtkGhostLevels" || levels == nullptr || field.components != 1) return;
  std::vector<std::uint8_t> marks;
  for (const std::uint8_t level : levels->on(Device::cpu(1))) marks.push_back(level > 0 ? 1 : 0);
  field = {kGhostField, field.association, std::move(marks)};
}

}  // namespace

Extent Extent::from_bounds(const std::vector<std::int64_t>& bounds) {
  Extent extent;
  std::uint64_t points = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t low = bounds.at(2 * static_cast<std::size_t>(axis));
    const std::int64_t high = bounds.at(2 * static_cast<std::size_t>(axis) + 1);
    if (!std::in_range<Id>(low) || !std::in_range<Id>(high) || high < low - 1) {
      fail("the indices {} to {} are out of order, or do not fit in 32 bits", low, high);
    }
    extent.low[axis] = static_cast<Id>(low);
    extent.dimensions[axis] = checked_id(static_cast<std::uint64_t>(high - low + 1), "points");
    points *= static_cast<std::uint64_t>(extent.dimensions[axis]);
    checked_id(points, "points");
  }
  return extent;
}

Extent Extent::of(const DataSet& data) {
  return {data.metadata().first_index, data.mesh().dimensions()};
}

Extent Extent::common_with(const Extent& other) const {
  Extent common;
  for (int axis = 0; axis < 3; ++axis) {
    common.low[axis] = (std::max)(low[axis], other.low[axis]);
    const std::int64_t last = (std::min)(last_index(*this, axis), last_index(other, axis));
    if (last < common.low[axis]) return {};
    common.dimensions[axis] = static_cast<Id>(last - common.low[axis] + 1);
  }
  return common;
}

Extent Extent::spanning(const Extent& other) const {
  if (point_count() == 0) return other;
  if (other.point_count() == 0) return *this;
  std::vector<std::int64_t> bounds;
  for (int axis = 0; axis < 3; ++axis) {
    bounds.push_back((std::min)(low[axis], other.low[axis]));
    bounds.push_back((std::max)(last_index(*this, axis), last_index(other, axis)));
  }
  return from_bounds(bounds);
}

std::size_t Extent::point_count() const {
  const Vec3<std::size_t> wide = vec_cast<std::size_t>(dimensions);
  return wide.x * wide.y * wide.z;
}

Mesh image_mesh(const Extent& extent, ImageFrame frame) {
  Vec3<double> shift{};
  for (int axis = 0; axis < 3; ++axis) {
    shift[axis] = frame.spacing[axis] * extent.low[axis];
    // Flat images often give their flat axis no spacing.
    if (extent.dimensions[axis] == 1 && frame.spacing[axis] == 0) frame.spacing[axis] = 1;
  }
  for (int axis = 0; axis < 3; ++axis) frame.origin[axis] += dot(frame.direction[axis], shift);
  return Mesh::image(extent.dimensions, frame);
}

Mesh rectilinear_mesh(const Extent& extent, const Coordinates& axes) {
  const Vec3<std::size_t> sizes{size(to_values(axes.x)), size(to_values(axes.y)),
                                size(to_values(axes.z))};
  const Vec3<Id> wanted = extent.dimensions;
  if (sizes != vec_cast<std::size_t>(wanted)) {
    fail("the axes have {}, {} and {} coordinates, but the dimensions are {}, {} and {}", sizes.x,
         sizes.y, sizes.z, wanted.x, wanted.y, wanted.z);
  }
  return Mesh::rectilinear(axes.x, axes.y, axes.z);
}

int checked_components(std::int64_t components) {
  if (components < 1 || components > kMostComponents) {
    fail("an array must have from 1 to {} components, not {}", kMostComponents, components);
  }
  return static_cast<int>(components);
}

void check_field_count(std::size_t fields) {
  if (fields > kMostFields) fail("there are more than {} fields", kMostFields);
}

std::string describe_array(std::string_view what, std::string_view name, Association association) {
  return fmt::format("the {} {} on the {}s", what, excerpt(name), to_string(association));
}

void note_information(Metadata& metadata, std::string_view key, std::string_view array) {
  if (key.ends_with("_RANGE") || key.starts_with("PER_")) return;
  metadata.left_out.insert(fmt::format("the key {} of array {}", excerpt(key), excerpt(array)));
}

void add_field_data(Metadata& metadata, FieldData array) {
  if (metadata.field_data.size() == kMostFields) {
    metadata.left_out.insert(fmt::format("field data beyond {} arrays", kMostFields));
  } else if (const FieldData* kept = metadata.find(array.name); kept == nullptr) {
    metadata.field_data.push_back(std::move(array));
  } else if (bytes_of(kept->values) != bytes_of(array.values)) {
    metadata.left_out.insert("other values of the field data " + excerpt(array.name));
  }
}

DataSet with_fields(const Device& host, const Mesh& mesh, std::vector<Field> fields) {
  check_field_count(fields.size());
  DataSet data(mesh);
  for (Field& field : fields) {
    if (data.find(kGhostField, field.association) == nullptr) mark_ghost_levels(field);
    if (field.name == kGhostField) {
      if (field.components != 1) fail("{} must have 1 component", kGhostField);
      field.values = naming([] { return kGhostField; },
                            [&] { return convert<std::uint8_t>(host, field.values); });
    }
    data.add(std::move(field));
  }
  const Field* marks = data.find(kGhostField, Association::point);
  if (marks != nullptr && mesh.kind() != MeshKind::unstructured) {
    hide_cells_of_hidden_points(data, marks->as<std::uint8_t>());
  }
  return data;
}

}  // namespace vtkm_lite::detail
