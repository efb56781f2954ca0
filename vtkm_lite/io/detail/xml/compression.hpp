#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "virtuals/span.hpp"

namespace vtkm_lite::detail {

struct Decompressor {
  /// Decompresses `from`, and returns whether it filled `to` exactly.
  bool (*inflate)(std::string_view from, Span<char> to);
  /// The format cannot expand a byte to more than this many.
  std::size_t expansion;
};

/// By VTK's name, such as "vtkZLibDataCompressor".
[[nodiscard]] Decompressor decompressor(std::string_view name);

/// One zlib stream.
[[nodiscard]] std::vector<std::uint8_t> deflate_block(std::string_view bytes, bool floating);

}  // namespace vtkm_lite::detail
