#include "vtkm_lite/filters/detail/sampling/sampler.hpp"

#include <algorithm>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"

namespace vtkm_lite::detail {

Metadata metadata_of(const DataSet& source, const std::vector<Request>& wanted) {
  Metadata metadata;
  const auto activate = [&](Attribute attribute, const auto& suits) {
    const auto request = std::ranges::find_if(wanted, suits, &Request::field);
    if (request != wanted.end())
      metadata.active.try_emplace({Association::point, attribute}, request->label);
  };
  for (const Association association : {Association::point, Association::cell}) {
    for (const Attribute attribute : {Attribute::scalars, Attribute::vectors, Attribute::tensors}) {
      const Field* active = source.active(attribute, association);
      activate(attribute, [&](const Field& field) {
        return active != nullptr && field.name == active->name && field.association == association;
      });
    }
  }
  const auto is_result = [](const Field& field) {
    return !field.name.starts_with("vtk") && field.name != kCellIdField;
  };
  activate(Attribute::scalars,
           [&](const Field& field) { return is_result(field) && field.components == 1; });
  activate(Attribute::scalars, is_result);
  if (const FieldData* time = source.metadata().find(kTimeValue)) metadata.field_data = {*time};
  const FieldData* names = source.metadata().find(kBlockNames);
  if (names != nullptr && std::ranges::count(wanted, kBlockField, &Request::label) > 0)
    metadata.field_data.push_back(*names);
  metadata.ignored = source.metadata().ignored;
  return metadata;
}

std::vector<Request> requests(const DataSet& source, const ProbeOptions& options) {
  std::vector<const Field*> chosen;
  for (const Field& field : source.fields()) {
    if (options.fields.empty() && field.name != kGhostField) chosen.push_back(&field);
  }
  const auto has = [](const auto& fields, const Field* field) {
    return std::find(fields.begin(), fields.end(), field) != fields.end();
  };
  for (const Field* field : source.select(options.fields)) {
    if (!has(chosen, field)) chosen.push_back(field);
  }
  const std::vector<const Field*> categorical = source.select(options.categorical);
  std::vector<Request> result;
  for (const Field* field : chosen) {
    const std::string label =
        source.label(*field, {"x", "y", "z", kCellIdField, kValidField, kGhostField});
    const bool labels = has(categorical, field) || field->name == kBlockField;
    result.push_back(
        {*field, label, labels, options.cell_to_point && !labels && is_averaged(*field)});
  }
  return result;
}

DataSet result_of(const Device& place, const Mesh& target, Samples samples, Metadata metadata) {
  DataSet result(target);
  result.metadata() = std::move(metadata);
  result.add({kCellIdField, Association::point, samples.cells});
  for (Field& sample : samples.fields) result.add(std::move(sample));
  result.add({kValidField, Association::point, are_cells(place, samples.cells.span())});
  place.synchronize();
  return result;
}

Sampler::Sampler(const CellLocator& locator, const Device& place, const Mesh& target)
    : locator_(locator), place_(place), hits_{{}, place} {
  hits_ = keep_where_room_is(locator.device(), place, [&](const Device& keeper) {
    KeptHits hits =
        has_float_points(target) ? locate<float>(keeper, target) : locate<double>(keeper, target);
    cells_ = hits.cells_on(place);
    return hits;
  });
}

Sampler::Sampler(const CellLocator& locator, const Device& place, KeptHits hits)
    : locator_(locator), place_(place), hits_(std::move(hits)), cells_(hits_.cells_on(place)) {}

template <class Real>
KeptHits Sampler::locate(const Device& keeper, const Mesh& target) const {
  Buffer<Hit<Real>> hits(keeper, static_cast<std::size_t>(target.point_count()));
  if (has_triples(target)) {
    locator_.find(as_points(std::get<Array<Real>>(target.coordinates().x)), hits.span());
  } else {
    // The device makes the points of a grid itself, a part at a time.
    constexpr std::size_t kPart = std::size_t{1} << 21;
    const bool is_grid = target.kind() == MeshKind::image || target.kind() == MeshKind::rectilinear;
    const Device& maker = is_grid ? locator_.device() : place_;
    const Mesh placed = target.on(maker);
    Buffer<Vec3<Real>> room(maker, (std::min)(kPart, hits.size()));
    for (std::size_t first = 0; first < hits.size(); first += kPart) {
      const Span<Vec3<Real>> points =
          room.span().subspan(0, (std::min)(kPart, hits.size() - first));
      list_points(maker, placed, static_cast<Id>(first), points);
      locator_.find(points, hits.span().subspan(first, points.size()));
    }
  }
  return {Array<Hit<Real>>(std::move(hits)), keeper};
}

Samples Sampler::sample(const DataSet& source, const std::vector<Request>& wanted) {
  Samples samples{cells_, {}};
  for (const Request& request : wanted) {
    samples.fields.push_back({request.label, Association::point, values_of(source, request),
                              request.field.components, request.field.component_names});
  }
  return samples;
}

Values Sampler::values_of(const DataSet& source, const Request& request) {
  const Field& field = request.field;
  if (request.averaged) {
    if (!averager_) averager_.emplace(locator_.device(), source);
    return interpolate(averager_->average(field), field.components);
  }
  if (field.association == Association::point && !request.categorical)
    return interpolate(field.values, field.components);
  return gather_to(place_, locator_.device(), field.values, field.components,
                   field.association == Association::cell ? cells_ : nodes());
}

Values Sampler::interpolate(const Values& values, int components) const {
  const auto at_hits = [&]<class Real, class T>(const Array<Hit<Real>>& hits,
                                                const Array<T>& field) -> Values {
    using Value = std::conditional_t<std::is_same_v<T, float>, Real, double>;
    Buffer<Value> samples(place_, hits.size() * static_cast<std::size_t>(components));
    locator_.interpolate(hits.span(), field.span(), components, samples.span());
    locator_.device().synchronize();
    return Array<Value>(std::move(samples));
  };
  return std::visit(at_hits, hits_.records, values);
}

const Array<Id>& Sampler::nodes() {
  if (nodes_.size() != cells_.size()) {
    Buffer<Id> found(hits_.keeper, cells_.size());
    std::visit([&](const auto& hits) { locator_.nearest_node(hits.span(), found.span()); },
               hits_.records);
    locator_.device().synchronize();
    nodes_ = std::move(found);
  }
  return nodes_;
}

}  // namespace vtkm_lite::detail
