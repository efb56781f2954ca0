#pragma once

// All that host code needs. A kernel that queries a locator also includes that locator's view.

#include "locators/cell_locator.hpp"
#include "locators/point_locator.hpp"
#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/filters/advect.hpp"
#include "vtkm_lite/filters/cell_to_point.hpp"
#include "vtkm_lite/filters/external_faces.hpp"
#include "vtkm_lite/filters/lagrangian.hpp"
#include "vtkm_lite/filters/nearest.hpp"
#include "vtkm_lite/filters/probe.hpp"
#include "vtkm_lite/filters/regions.hpp"
#include "vtkm_lite/filters/slice.hpp"
#include "vtkm_lite/io/read.hpp"
#include "vtkm_lite/io/write.hpp"
#include "vtkm_lite/rendering/canvas.hpp"
#include "vtkm_lite/rendering/color_bar.hpp"
