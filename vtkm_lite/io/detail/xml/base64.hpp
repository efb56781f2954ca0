#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "virtuals/array.hpp"

namespace vtkm_lite::detail {

/// Replaces `text`, and reuses its memory.
void encode_base64(std::string_view bytes, std::string& text);

/// Decodes text in steps. Writers differ in where they pad and break lines, so both may be
/// anywhere.
class Base64Decoder {
 public:
  explicit Base64Decoder(std::string_view text) : rest_(text) {}

  /// An upper bound on the bytes that are left to decode.
  [[nodiscard]] std::size_t most_bytes() const { return rest_.size() / 4 * 3 + 3; }
  void decode(const Device& host, Span<char> to);

 private:
  char next_byte();

  std::string_view rest_;
  std::uint32_t bits_ = 0;
  int bit_count_ = 0;
};

}  // namespace vtkm_lite::detail
