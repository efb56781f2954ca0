#pragma once

#include "vtkm_lite/io/detail/output_file.hpp"
#include "vtkm_lite/table.hpp"

namespace vtkm_lite::detail {

void write_csv(const Device& host, const Table& table, const Sink& sink, bool with_header = true);

}  // namespace vtkm_lite::detail
