#pragma once

// Sizes and offsets in readable form, for diagnostics. Launches compare only the fingerprints.

#include <cstdint>
#include <string>
#include <vector>

#include "virtuals/buffer.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::virtuals_detail {

struct Layout {
  std::uint64_t fingerprint;
  std::uint32_t size;
  std::uint32_t alignment;
  std::uint32_t member_count;
  std::uint32_t offsets[kMostMembers];  ///< Of the first members, if there are more.
};

/// Such as "size 16, alignment 8, offsets 0 8".
[[nodiscard]] std::string describe(const Layout& layout);

struct ListOffsets {
  const void* object;
  Layout* layout;

  template <class... Members>
  VTKM_LITE_HD int operator()(Members&... members) const {
    (add(&members), ...);
    return 0;
  }

  VTKM_LITE_HD void add(const volatile void* member) const {
    if (layout->member_count == kMostMembers) return;
    layout->offsets[layout->member_count++] =
        static_cast<std::uint32_t>(bytes_between(object, member));
  }
};

template <class T>
VTKM_LITE_HD Layout layout_of() {
  Layout layout{fingerprint<T>(), sizeof(T), alignof(T), 0, {}};
  if constexpr (std::is_class_v<T> && !std::is_empty_v<T> && !Wrapper<T> && kPortable<T>) {
    Unconstructed<T> room;
    visit_members(room.value, ListOffsets{&room, &layout});
  }
  return layout;
}

template <class... Ts>
struct MeasureLayouts {
  Span<Layout> layouts;

  VTKM_LITE_HD void operator()(Id) const {
    std::size_t next = 0;
    ((layouts[next++] = layout_of<Ts>()), ...);
  }
};

struct LayoutPair {
  std::string type;
  Layout host;
  Layout device;

  [[nodiscard]] bool agrees() const { return host.fingerprint == device.fingerprint; }
};

/// The name of the type in a string from `signature_of`.
[[nodiscard]] std::string type_name(const char* signature);

struct KernelChecks {
  int checked = 0;
  std::vector<std::string> mismatched;  ///< The functors that the two sides lay out differently.
};

/// Starts every kernel of this program on a CUDA device, with no work, for its layout check alone.
[[nodiscard]] KernelChecks check_known_kernels(const Device& device);

inline namespace VTKM_LITE_COMPILER {

/// Takes any list of types, such as an `mp_list`.
template <template <class...> class List, class... Ts>
std::vector<LayoutPair> compare_layouts(const Device& device, List<Ts...>) {
  static_assert(require_portable<Ts...>());
  Buffer<Layout> measured(device, sizeof...(Ts));
  launch(device, "measure layouts", 1, MeasureLayouts<Ts...>{measured.span()});
  const std::vector<Layout> on_device = measured.to_host();
  std::size_t next = 0;
  return {LayoutPair{type_name(signature_of<Ts>()), layout_of<Ts>(), on_device[next++]}...};
}

}  // namespace VTKM_LITE_COMPILER
}  // namespace vtkm_lite::virtuals_detail
