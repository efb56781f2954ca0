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

Sampler::Sampler(const CellLocator& locator, const Device& place, const RealArray& points)
    : locator_(locator), place_(place) {
  const auto locate = [&]<class Real>(const Array<Real>& triples) {
    Buffer<Hit<Real>> hits(place, triples.size() / 3);
    locator.find(as_points(triples), hits.span());
    locator.device().synchronize();
    cells_ = cells_of<Real>(place, hits.span());
    hits_ = std::move(hits);
  };
  std::visit(locate, points);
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
  const Span<const Id> ids = field.association == Association::cell ? cells_.span() : nodes();
  return gather(place_, values_on(place_, field.values), field.components, ids);
}

Values Sampler::interpolate(const Values& values, int components) const {
  const auto at_hits = [&]<class Real, class T>(const Buffer<Hit<Real>>& hits,
                                                const Array<T>& field) -> Values {
    using Value = std::conditional_t<std::is_same_v<T, float>, Real, double>;
    Buffer<Value> samples(place_, hits.size() * static_cast<std::size_t>(components));
    locator_.interpolate(hits.span(), field.span(), components, samples.span());
    locator_.device().synchronize();
    return Array<Value>(std::move(samples));
  };
  return std::visit(at_hits, hits_, values);
}

Span<const Id> Sampler::nodes() {
  if (nodes_.size() != cells_.size()) {
    nodes_ = Buffer<Id>(place_, cells_.size());
    std::visit([&](const auto& hits) { locator_.nearest_node(hits.span(), nodes_.span()); }, hits_);
    locator_.device().synchronize();
  }
  return nodes_.span();
}

}  // namespace vtkm_lite::detail
