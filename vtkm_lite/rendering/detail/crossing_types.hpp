#pragma once

// Rendering's entries in the list that `doctor` and the layout checks go through.

#include <boost/mp11/list.hpp>

#include "vtkm_lite/rendering/color_map.hpp"
#include "vtkm_lite/rendering/detail/surface/stroke_kernel.hpp"
#include "vtkm_lite/rendering/detail/surface/surface_kernels.hpp"
#include "vtkm_lite/rendering/detail/volume/volume_kernels.hpp"

namespace vtkm_lite::detail {

/// The kernels of rendering, and the types that their spans and pointers refer to.
using RenderingCrossingTypes =
    boost::mp11::mp_list<ColorMapView, ColorFunction, ColorPoint, OpacityPoint, ViewPoint, Facet,
                         Stroke, MediumBin, AnyVolume, ClearLayers, MergeLineFragments, AddSample,
                         ProjectPoints, TraceSurface, DrawStrokes, BlendVolumes<SeveralVolumes>>;

}  // namespace vtkm_lite::detail
