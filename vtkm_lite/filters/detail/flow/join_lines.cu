// `join_lines` of lines.hpp.

#include "virtuals/algorithms.hpp"
#include "virtuals/launch.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/filters/detail/flow/lines.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr Id kJoinGrain = 1 << 13;

struct CountLinePoints {
  static constexpr Id kGrain = kJoinGrain;

  Span<const ParticleEnd> ends;
  Span<std::uint32_t> points;
  Span<std::uint32_t> corners;

  VTKM_LITE_HD void operator()(Id line) const {
    points[line] = static_cast<std::uint32_t>(ends[line].steps) + 1;
    // VTK refuses a line of one point, so that is listed twice.
    corners[line] = greater(2U, points[line]);
  }
};

struct DescribeLines {
  static constexpr Id kGrain = kJoinGrain;

  Span<const ParticleEnd> ends;
  Span<const std::uint32_t> first_points;
  Span<const std::uint32_t> first_corners;
  Id seed_count;
  Span<Id> connectivity;
  Span<Id> offsets;
  Span<Id> seeds;
  Span<Id> steps;
  Span<std::uint8_t> statuses;

  VTKM_LITE_HD void operator()(Id line) const {
    offsets[line + 1] = static_cast<Id>(first_corners[line + 1]);
    seeds[line] = line % seed_count;
    steps[line] = ends[line].steps;
    statuses[line] = static_cast<std::uint8_t>(ends[line].status);
    if (steps[line] == 0)
      connectivity[first_corners[line] + 1] = static_cast<Id>(first_points[line]);
  }
};

struct ConnectVertices {
  static constexpr Id kGrain = kJoinGrain;

  Span<const VertexKey> keys;
  Span<const std::uint32_t> first_points;
  Span<const std::uint32_t> first_corners;
  Span<Id> connectivity;

  VTKM_LITE_HD void operator()(Id i) const {
    const auto [line, number] = keys[i];
    connectivity[static_cast<Id>(first_corners[line]) + number] =
        static_cast<Id>(first_points[line]) + number;
  }
};

template <class T>
struct PlaceTuples {
  static constexpr Id kGrain = kJoinGrain;

  Span<const VertexKey> keys;
  Span<const std::uint32_t> first_points;
  std::size_t width;
  Span<const T> from;
  Span<T> to;

  VTKM_LITE_HD void operator()(Id i) const {
    const std::size_t point = first_points[keys[i].line] + static_cast<std::size_t>(keys[i].number);
    for (std::size_t k = 0; k < width; ++k) to[point * width + k] = from[i * width + k];
  }
};

/// One column of all the parts, in the order of the lines. It frees the parts' copies as it goes.
template <class T>
Values joined_column(const Device& device, std::vector<LinePart>& parts, std::size_t column,
                     Span<const std::uint32_t> first_points, std::size_t points) {
  const auto width = static_cast<std::size_t>(parts.front().columns[column].components);
  Buffer<T> joined(device, points * width);
  for (LinePart& part : parts) {
    const Array<T> tuples = std::get<Array<T>>(std::exchange(part.columns[column].values, {}));
    launch(device, "join lines", static_cast<Id>(part.keys.size()),
           PlaceTuples<T>{part.keys.span(), first_points, width, tuples.span(), joined.span()});
  }
  return Array<T>(std::move(joined));
}

}  // namespace

DataSet join_lines(const Device& device, Span<const ParticleEnd> ends, std::size_t seeds,
                   std::vector<LinePart> parts) {
  const Id count = checked_id(ends.size(), "lines");
  std::size_t points = 0;
  for (const LinePart& part : parts) points += part.keys.size();
  checked_id(points + ends.size(), "points on the lines");
  const Array<ParticleEnd> resident = Array<ParticleEnd>(ends).on(device);
  Buffer<std::uint32_t> first_points(device, ends.size() + 1);
  Buffer<std::uint32_t> first_corners(device, ends.size() + 1);
  launch(device, "count points", count,
         CountLinePoints{resident.span(), first_points.span(), first_corners.span()});
  counts_to_offsets(device, first_points);

  Buffer<Id> connectivity(device, counts_to_offsets(device, first_corners));
  auto offsets = filled<Id>(device, ends.size() + 1, 0);
  Buffer<Id> seed_ids(device, ends.size());
  Buffer<Id> steps(device, ends.size());
  Buffer<std::uint8_t> statuses(device, ends.size());
  launch(device, "describe lines", count,
         DescribeLines{resident.span(), first_points.span(), first_corners.span(),
                       static_cast<Id>(seeds), connectivity.span(), offsets.span(), seed_ids.span(),
                       steps.span(), statuses.span()});
  for (const LinePart& part : parts) {
    launch(device, "connect vertices", static_cast<Id>(part.keys.size()),
           ConnectVertices{part.keys.span(), first_points.span(), first_corners.span(),
                           connectivity.span()});
  }

  std::vector<Field> columns = parts.front().columns;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    columns[k].values = std::visit(
        [&]<class T>(const Array<T>&) {
          return joined_column<T>(device, parts, k, first_points.span(), points);
        },
        columns[k].values);
  }
  auto types =
      filled<std::uint8_t>(device, ends.size(), static_cast<std::uint8_t>(CellType::poly_line));
  device.synchronize();
  DataSet lines(Mesh::unstructured(
      {std::get<Array<double>>(columns[0].values)},
      {Array<Id>(std::move(connectivity)), Array<Id>(std::move(offsets)), std::move(types)}));
  for (std::size_t k = 1; k < columns.size(); ++k) lines.add(std::move(columns[k]));
  lines.add({"seed", Association::cell, Array<Id>(std::move(seed_ids))});
  lines.add({"steps", Association::cell, Array<Id>(std::move(steps))});
  lines.add({"status", Association::cell, Array<std::uint8_t>(std::move(statuses))});
  return lines;
}

}  // namespace vtkm_lite::detail
