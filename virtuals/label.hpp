#pragma once

// The name and source location of a launch or a task.

#include "virtuals/config.hpp"

namespace vtkm_lite {

/// Names a launch in errors. It converts from a string, and records the caller's file and line.
struct Label {
  Label(const char* text, const char* source_file = VTKM_LITE_CALLER_FILE,
        int source_line = VTKM_LITE_CALLER_LINE)
      : name(text), file(source_file), line(source_line) {}

  const char* name;
  const char* file;
  int line;
};

}  // namespace vtkm_lite
