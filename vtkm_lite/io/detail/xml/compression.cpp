#include "vtkm_lite/io/detail/xml/compression.hpp"

#include <lz4.h>
#define ZLIB_CONST
#include <zlib.h>
#if VTKM_LITE_HAS_LZMA
#include <lzma.h>
#endif

#include <new>
#include <utility>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

const unsigned char* as_bytes(const char* text) {
  return reinterpret_cast<const unsigned char*>(text);
}
unsigned char* as_bytes(char* text) { return reinterpret_cast<unsigned char*>(text); }

bool inflate_zlib(std::string_view from, Span<char> to) {
  auto size = static_cast<uLongf>(to.size());
  return uncompress(as_bytes(to.data()), &size, as_bytes(from.data()),
                    static_cast<uLong>(from.size())) == Z_OK &&
         size == to.size();
}

bool inflate_lz4(std::string_view from, Span<char> to) {
  if (!std::in_range<int>(from.size()) || !std::in_range<int>(to.size())) return false;
  const auto size = static_cast<int>(to.size());
  return LZ4_decompress_safe(from.data(), to.data(), static_cast<int>(from.size()), size) == size;
}

#if VTKM_LITE_HAS_LZMA
bool inflate_lzma(std::string_view from, Span<char> to) {
  std::uint64_t memory_limit = std::uint64_t{128} << 20;  // Twice what the highest level needs.
  std::size_t read = 0;
  std::size_t written = 0;
  return lzma_stream_buffer_decode(&memory_limit, 0, nullptr, as_bytes(from.data()), &read,
                                   from.size(), as_bytes(to.data()), &written,
                                   to.size()) == LZMA_OK &&
         written == to.size();
}
#endif

}  // namespace

Decompressor decompressor(std::string_view name) {
  if (name == "vtkZLibDataCompressor") return {inflate_zlib, 1032};
  if (name == "vtkLZ4DataCompressor") return {inflate_lz4, 255};
  if (name != "vtkLZMADataCompressor") fail("the compressor {} is not supported", excerpt(name));
#if VTKM_LITE_HAS_LZMA
  return {inflate_lzma, 7200};
#else
  fail("the data is compressed with LZMA, and this build has no liblzma");
#endif
}

std::vector<std::uint8_t> deflate_block(std::string_view bytes, bool floating) {
  z_stream stream{};
  // Floating-point results seldom repeat, so searching for matches would be slow and gain little.
  const int strategy = floating ? Z_RLE : Z_DEFAULT_STRATEGY;
  std::vector<std::uint8_t> result(compressBound(static_cast<uLong>(bytes.size())));
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, 8, strategy) != Z_OK) {
    throw std::bad_alloc();
  }
  stream.next_in = as_bytes(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = result.data();
  stream.avail_out = static_cast<uInt>(result.size());
  const int status = deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  if (status != Z_STREAM_END) fail("zlib failed with status {}", status);
  // A copy, so that the next block reuses this room and touches no fresh pages.
  return {result.data(), result.data() + stream.total_out};
}

}  // namespace vtkm_lite::detail
