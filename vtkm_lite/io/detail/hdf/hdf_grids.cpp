// The structured types of VTKHDF. Their arrays have the axes [time,] z, y, x [, component].

#include <algorithm>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/io/detail/hdf/hdf_step.hpp"
#include "vtkm_lite/io/detail/piece.hpp"

namespace vtkm_lite::detail {
namespace {

/// Empty if it is missing.
std::vector<double> numbers_of(const HdfNode& group, const char* attribute, std::size_t count) {
  std::vector<double> numbers = group.number_attribute(attribute);
  if (!numbers.empty() && numbers.size() != count)
    fail("{}: {} must be {} numbers", group.path(), attribute, count);
  return numbers;
}

Extent hdf_extent(const HdfNode& group) {
  std::vector<double> bounds = numbers_of(group, "WholeExtent", 6);
  if (bounds.empty()) {
    for (const double count : numbers_of(group, "Dimensions", 3))
      bounds.insert(bounds.end(), {0, count - 1});
  }
  if (bounds.empty()) fail("{} has no WholeExtent or Dimensions", group.path());
  return naming([&] { return group.path() + ", its extent"; },
                [&] {
                  const Array<Id> indices = convert<Id>(Device::cpu(1), Array<double>(bounds));
                  return Extent::from_bounds({indices.begin(), indices.end()});
                });
}

ImageFrame hdf_frame(const HdfNode& group) {
  ImageFrame frame;
  const auto read = [&](const char* attribute, const std::vector<Vec3<double>*>& triples) {
    const std::vector<double> numbers = numbers_of(group, attribute, 3 * triples.size());
    for (std::size_t i = 0; 3 * i < numbers.size(); ++i)
      *triples[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
  };
  read("Origin", {&frame.origin});
  read("Spacing", {&frame.spacing});
  read("Direction", {&frame.direction.x, &frame.direction.y, &frame.direction.z});
  return frame;
}

/// The components of an array of this shape on a grid of `size`, or 0 if it does not fit. Writers
/// may leave out axes of length 1, or flatten the grid.
std::size_t components_in(std::vector<std::size_t> shape, Vec3<Id> size) {
  const Vec3<std::size_t> wide = vec_cast<std::size_t>(size);
  std::erase(shape, 1U);
  for (std::vector<std::size_t> grid :
       {std::vector{wide.z, wide.y, wide.x}, std::vector{wide.z * wide.y * wide.x}}) {
    std::erase(grid, 1U);
    if (shape == grid) return 1;
    if (shape.size() == grid.size() + 1 && std::equal(grid.begin(), grid.end(), shape.begin()))
      return shape.back();
  }
  return 0;
}

/// `step_row` is the step's index along the first axis, if the array has one for time.
Field grid_values(const Device& host, const HdfNode& array, Vec3<Id> size,
                  std::optional<std::size_t> step_row) {
  const std::vector<std::size_t> shape = array.shape();
  const std::size_t components =
      components_in({shape.begin() + (step_row ? 1 : 0), shape.end()}, size);
  if (components == 0 || components > kMostComponents) {
    fail("{}: its shape must be ({}{}, {}, {}), and then any components", array.path(),
         step_row ? "steps, " : "", size.z, size.y, size.x);
  }
  return {"", Association::point,
          step_row ? array.rows(host, *step_row, 1) : array.rows(host, 0, shape.front()),
          static_cast<int>(components)};
}

Mesh hdf_grid_mesh(const Device& host, const HdfStep& step, const Extent& extent) {
  const HdfNode& group = step.group();
  const std::string type = group.text_attribute("Type");
  if (type == "ImageData" || type.empty()) return image_mesh(extent, hdf_frame(group));
  if (type == "StructuredGrid") {
    const std::vector<std::size_t> start = step.entry("PointOffsets");
    const HdfNode array = group.child("Points");
    std::optional<std::size_t> row;
    if (step.is_temporal() && components_in(array.shape(), extent.dimensions) != 3)
      row = start.empty() ? step.index() : start[0];
    const Field points = grid_values(host, array, extent.dimensions, row);
    if (points.components != 3) fail("{}/Points must have 3 components", group.path());
    return Mesh::curvilinear(extent.dimensions, {to_reals(host, points.values)});
  }
  const auto axis = [&](int i) {
    const std::string name = fmt::format("{}Coordinates", "XYZ"[i]);
    return to_reals(host, group.child(name).rows(host, step.offset(name + "Offsets"),
                                                 static_cast<std::size_t>(extent.dimensions[i])));
  };
  return rectilinear_mesh(extent, {axis(0), axis(1), axis(2)});
}

}  // namespace

DataSet read_hdf_grid(const Reading& reading, const HdfStep& step) {
  const Extent extent = hdf_extent(step.group());
  if (extent.point_count() == 0 || reading.share.reader > 0) return {};
  const auto read_field = [&](const HdfNode& array, Association association,
                              std::optional<std::size_t> own_start) {
    const Vec3<Id> size =
        association == Association::cell ? cell_dimensions(extent.dimensions) : extent.dimensions;
    Field field = grid_values(
        reading.host, array, size,
        step.is_temporal() ? std::optional(own_start.value_or(step.index())) : std::nullopt);
    field.association = association;
    return field;
  };
  DataSet data =
      with_hdf_fields(reading, step, hdf_grid_mesh(reading.host, step, extent), read_field);
  data.metadata().first_index = extent.low;
  data.metadata().index_origin = hdf_frame(step.group()).origin;
  return data;
}

}  // namespace vtkm_lite::detail
