// Values, gradients and nearest nodes at a batch of hits.

#include "locators/detail/arguments.hpp"
#include "locators/detail/batches/any_arrays.hpp"
#include "locators/detail/batches/prefetch_hits.hpp"
#include "locators/detail/cell_locator_storage.hpp"
#include "locators/detail/elements/weights.hpp"
#include "locators/detail/predicates/classify.hpp"
#include "virtuals/array.hpp"
#include "virtuals/staging.hpp"

namespace vtkm_lite {
namespace locators_detail {
namespace {

/// How many components share one evaluation of the weights.
constexpr int kChunk = 4;

/// `T` is the field's type, or void if that is known only at run time.
template <class Reader, class T, class Value>
struct Interpolate {
  static constexpr int kMinBlocks = Reader::kRecorded ? 2 : 0;

  MeshView mesh;
  AnyHits hits;
  Numbers field;
  int components;
  Span<Value> values;

  VTKM_LITE_HD VTKM_LITE_FLATTEN void operator()(Id index) const {
    prefetch_later_hits(mesh, hits, index, field, components);
    const Hit<Value> hit = hit_at<Value>(mesh, hits, index);
    for (int first = 0; first < components; first += kChunk) {
      const int count = components - first;
      Value sums[kChunk] = {};
      const auto add = [&](Id point, Value weight) {
        const std::size_t at = static_cast<std::size_t>(point) * components + first;
        const bool weightless = is_weightless(hits, weight);
        VTKM_LITE_UNROLL
        for (int k = 0; k < kChunk; ++k) {
          if (k < count) sums[k] += weight * unless_weightless(value(at + k), weightless);
        }
      };
      if (hit) for_each_value_weight<Reader, true>(mesh, hit, add);
      VTKM_LITE_UNROLL
      for (int k = 0; k < kChunk; ++k) {
        if (k >= count) continue;
        values[static_cast<std::size_t>(index) * components + first + k] =
            hit ? sums[k] : no_point<Value>().x;
      }
    }
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Value value(std::size_t at) const {
    if constexpr (std::is_void_v<T>) {
      return static_cast<Value>(number_at(field, at));
    } else {
      return static_cast<const T*>(field.data)[at];
    }
  }
};

/// Writes gradients or, if `components` is zero, nearest nodes. The two share a kernel to save
/// compile time.
struct GradientsOrNodes {
  static constexpr int kBlockSize = 64;

  MeshView mesh;
  AnyHits hits;
  Span<Id> nodes{};
  Numbers field{};
  int components = 0;
  Span<Vec3<double>> gradients{};

  VTKM_LITE_HD void operator()(Id index) const {
    prefetch_later_hits(mesh, hits, index, field, components);
    const Hit<double> hit = hit_at<double>(mesh, hits, index);
    if (components == 0) {
      nodes[index] = hit ? nearest_node_to(mesh, hit) : -1;
      return;
    }
    const auto out = gradients.subspan(static_cast<std::size_t>(index) * components, components);
    for (Vec3<double>& gradient : out) gradient = hit ? Vec3<double>{} : no_point<double>();
    if (!hit) return;
    // Differences from one node keep the gradient of a large, nearly constant field accurate.
    const std::size_t base = static_cast<std::size_t>(mesh.cell(hit.cell).point_id(0)) * components;
    for_each_gradient_weight(mesh, hit, [&](Id point, const Vec3<double>& weight, double slope) {
      const std::size_t at = static_cast<std::size_t>(point) * components;
      for (int k = 0; k < components; ++k) {
        const double rise =
            number_at(field, at + k) - unless_weightless(number_at(field, base + k), true);
        out[k] = out[k] + weight * unless_weightless(rise, is_weightless(hits, slope));
      }
    });
  }
};

/// A point field where the device can read it.
class ResidentField {
 public:
  ResidentField(const CellLocatorStorage& storage, const Numbers& field, int components)
      : device_(storage.device), numbers_(field) {
    require_positive(components, "the number of components");
    require_size(field.size, static_cast<std::size_t>(storage.view.point_count) * components,
                 "values of the field");
    const Span<const std::byte> bytes = bytes_in(field);
    bytes_ = Array<std::byte>(bytes).on(device_);
    copied_ = bytes_.data() != bytes.data();
    numbers_.data = bytes_.data();
  }

  [[nodiscard]] const Numbers& numbers() const { return numbers_; }

  void finish() const {
    if (copied_) device_.synchronize();
  }

 private:
  const Device& device_;
  Numbers numbers_;
  Array<std::byte> bytes_;
  bool copied_ = false;
};

template <class Value>
void interpolate_all(const CellLocatorStorage& storage, const AnyHits& hits, const Numbers& source,
                     int components, Span<Value> values) {
  const ResidentField resident(storage, source, components);
  require_size(values.size(), hits.size * components, "values");
  const Device& device = storage.device;
  const MeshView& mesh = storage.view;
  const Numbers& field = resident.numbers();
  const auto run_part = [&](Id count, Span<const std::byte> in, Span<Value> out) {
    const auto run = [&]<class Reader, class T>(Reader, const T*) {
      launch(device, "interpolate", count,
             Interpolate<Reader, T, Value>{mesh, hits_like(hits, in), field, components, out});
    };
    const auto run_typed = [&](auto reader) {
      if (field.bytes == 4) return run(reader, static_cast<const float*>(nullptr));
      if constexpr (std::is_same_v<Value, double>) run(reader, static_cast<const double*>(nullptr));
    };
    const bool grid_of_boxes = mesh.connectivity == nullptr && mesh.only_type == CellType::voxel;
    if (field.is_float && has_only(mesh, Shapes::tetrahedra)) {
      run_typed(CellReader<Shapes::tetrahedra, void>{});
    } else if (field.is_float && (grid_of_boxes || has_only(mesh, Shapes::hexahedra))) {
      run_typed(CellReader<Shapes::hexahedra, void>{});
    } else if (field.is_float && mesh.records == nullptr) {
      run_typed(StraightCell<void>{});
    } else if constexpr (std::is_same_v<Value, float>) {
      run_typed(CellReader<Shapes::all, void>{});
    } else {
      run(CellReader<Shapes::all, void>{}, static_cast<const void*>(nullptr));
    }
  };
  in_parts(device, hits.size, run_part, Staged(bytes_in(hits), hits.stride),
           Staged(values, components));
  resident.finish();
}

void differentiate_all(const CellLocatorStorage& storage, const AnyHits& hits,
                       const Numbers& source, int components, Span<Vec3<double>> gradients) {
  const ResidentField field(storage, source, components);
  require_size(gradients.size(), hits.size * components, "gradients");
  const Device& device = storage.device;
  const auto run = [&](Id count, Span<const std::byte> in, Span<Vec3<double>> out) {
    launch(
        device, "differentiate", count,
        GradientsOrNodes{storage.view, hits_like(hits, in), {}, field.numbers(), components, out});
  };
  in_parts(device, hits.size, run, Staged(bytes_in(hits), hits.stride),
           Staged(gradients, components));
  field.finish();
}

void find_nearest_nodes(const CellLocatorStorage& storage, const AnyHits& hits, Span<Id> points) {
  require_size(points.size(), hits.size, "point ids");
  const Device& device = storage.device;
  const auto run = [&](Id count, Span<const std::byte> in, Span<Id> out) {
    launch(device, "find the nearest nodes", count,
           GradientsOrNodes{storage.view, hits_like(hits, in), out});
  };
  in_parts(device, hits.size, run, Staged(bytes_in(hits), hits.stride), Staged(points));
}

}  // namespace
}  // namespace locators_detail

void CellLocator::evaluate(const AnyHits& hits, const Numbers& field, int components,
                           Span<float> values) const {
  locators_detail::interpolate_all(*storage_, hits, field, components, values);
}

void CellLocator::evaluate(const AnyHits& hits, const Numbers& field, int components,
                           Span<double> values) const {
  locators_detail::interpolate_all(*storage_, hits, field, components, values);
}

void CellLocator::differentiate(const AnyHits& hits, const Numbers& field, int components,
                                Span<Vec3<double>> gradients) const {
  locators_detail::differentiate_all(*storage_, hits, field, components, gradients);
}

void CellLocator::find_nodes(const AnyHits& hits, Span<Id> points) const {
  locators_detail::find_nearest_nodes(*storage_, hits, points);
}

}  // namespace vtkm_lite
