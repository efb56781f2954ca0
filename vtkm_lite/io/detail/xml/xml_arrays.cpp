#include "vtkm_lite/io/detail/xml/xml_arrays.hpp"

#include <array>
#include <bit>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/interrupts.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/xml/base64.hpp"
#include "vtkm_lite/io/detail/xml/compression.hpp"

namespace vtkm_lite::detail {
namespace {

template <std::size_t Alternative = 0>
Values type_named(std::string_view name) {
  if constexpr (Alternative == std::variant_size_v<Values>) {
    fail("{} is not a type of number", excerpt(name));
  } else {
    Values type(std::in_place_index<Alternative>);
    return name == type_name(type) ? type : type_named<Alternative + 1>(name);
  }
}

Values type_of(const XmlElement& array) {
  const std::string_view name = array.attribute("type");
  return type_named(name == "Bit" || name == "String" ? "UInt8" : name);
}

bool is_ascii(const XmlElement& array) {
  return lower_case(array.find("format").value_or("ascii")) == "ascii";
}

std::optional<std::size_t> offset_of(const XmlElement& array) {
  const std::int64_t offset = parse_integer(trim(array.find("offset").value_or(""))).value_or(-1);
  return offset < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(offset));
}

void collect_offsets(const XmlElement& element, std::set<std::size_t>& offsets) {
  if (const auto offset = offset_of(element)) offsets.insert(*offset);
  for (const XmlElement& child : element.children) collect_offsets(child, offsets);
}

Values low_bytes(const Array<Id>& codes) {
  std::vector<std::uint8_t> bytes;
  for (const Id code : codes) bytes.push_back(static_cast<std::uint8_t>(code));
  return bytes;
}

[[noreturn]] void fail_size(std::size_t bytes, const Values& type, std::size_t count) {
  fail("it holds {} bytes, but {} values of {} need {}", bytes, count, type_name(type),
       count * element_size(type));
}

}  // namespace

/// The bytes of one array, which are stored raw or as base64.
class XmlArrays::Source {
 public:
  Source(Device host, std::string_view text, bool raw)
      : host_(std::move(host)), rest_(text), decoder_(text), raw_(raw) {}

  [[nodiscard]] std::size_t most_bytes() const {
    return raw_ ? rest_.size() : decoder_.most_bytes();
  }

  void require(std::size_t bytes) const {
    if (bytes > most_bytes()) {
      fail(
          "{} bytes are needed, and the file does not hold them: it is cut off, or a size is wrong",
          bytes);
    }
  }

  void take(Span<char> to) {
    if (!raw_) return decoder_.decode(host_, to);
    copy<char>(host_, take(to.size()).span(), to);
  }

  /// Raw bytes are viewed in place.
  Array<char> take(std::size_t bytes) {
    require(bytes);
    if (raw_) {
      const Span<const char> taken(rest_.data(), bytes);
      rest_.remove_prefix(bytes);
      return taken;
    }
    Buffer<char> decoded(host_, bytes);
    decoder_.decode(host_, decoded.span());
    return Array<char>(std::move(decoded));
  }

 private:
  Device host_;
  std::string_view rest_;
  Base64Decoder decoder_;
  bool raw_;
};

XmlArrays::XmlArrays(Device host, const XmlDocument& document)
    : host_(std::move(host)),
      document_(document),
      compressor_(document.root.find("compressor").value_or("")) {
  const std::string_view header = document.root.find("header_type").value_or("UInt32");
  if (header != "UInt32" && header != "UInt64") {
    fail("header_type must be UInt32 or UInt64, not {}", excerpt(header));
  }
  header_bytes_ = header == "UInt32" ? 4 : 8;
  const std::string_view order = document.root.find("byte_order").value_or("LittleEndian");
  if (order != "LittleEndian" && order != "BigEndian") {
    fail("byte_order must be LittleEndian or BigEndian, not {}", excerpt(order));
  }
  big_endian_ = order == "BigEndian";
}

std::string XmlArrays::place_of(const XmlElement& array) const {
  const auto name = array.find("Name");
  return line_of(document_.text, array.at) + (name ? ", in array " + excerpt(*name) : "");
}

XmlArrays::Decoded XmlArrays::decode(const XmlElement& array, std::size_t count) {
  const auto values = [&]() -> Decoded {
    // Writers leave anything, or nothing, in the array of an empty piece.
    return count == 0 ? Decoded{type_of(array), 0} : decode_values(array, count);
  };
  return naming([&] { return place_of(array); }, values);
}

XmlArrays::Decoded XmlArrays::decode_tuples(const XmlElement& array, std::size_t count) {
  Decoded decoded = decode(array, count);
  // With only one or two values expected, a multiple is likely to be chance.
  if (count <= 2 || decoded.surplus == 0 || decoded.surplus % count != 0) return decoded;
  const std::size_t times = decoded.surplus / count + 1;
  const bool vectors = times % 3 == 0 && !array.find("NumberOfComponents");
  const bool wider = times == 2 && !is_ascii(array) && element_size(decoded.values) == 4;
  if (vectors || wider) {
    fail("{}: it holds {} times the {} values that are expected; its {}", place_of(array), times,
         count, vectors ? "NumberOfComponents is missing" : "type must be one of 64 bits");
  }
  return decoded;
}

Values XmlArrays::decode_all(const XmlElement& array) {
  const auto length = [&] { return decode_values(array, 0).surplus; };
  return decode(array, naming([&] { return place_of(array); }, length)).values;
}

void XmlArrays::add_encoding(const XmlElement& array, std::vector<std::string_view>& parts) {
  for (const char* key : {"version", "compressor", "header_type", "byte_order"})
    parts.push_back(document_.root.find(key).value_or(""));
  for (const char* key : {"Name", "type", "format", "NumberOfComponents"})
    parts.push_back(array.find(key).value_or(""));
  parts.push_back(array.text());
  const std::optional<std::size_t> offset = offset_of(array);
  if (!offset || *offset > document_.appended.size()) return;
  // An appended array ends where the next begins.
  if (offsets_.empty()) collect_offsets(document_.root, offsets_);
  const auto next = offsets_.upper_bound(*offset);
  parts.push_back(document_.appended.substr(
      *offset, next == offsets_.end() ? std::string_view::npos : *next - *offset));
}

XmlArrays::Decoded XmlArrays::decode_values(const XmlElement& array, std::size_t count) {
  const std::string_view name = array.attribute("type");
  const bool bits = name == "Bit";
  const Values type = type_of(array);
  if (is_ascii(array)) {
    std::string_view text = without_last_comma(array.text());
    // The characters of a string are signed where the writer's char is.
    Decoded decoded{take_numbers(host_, text, name == "String" ? Array<Id>() : type, count), 0};
    if (name == "String") decoded.values = low_bytes(std::get<Array<Id>>(decoded.values));
    for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
      if (!parse_double(word)) fail("{} follows its {} values", excerpt(word), count);
      poll_interrupt(decoded.surplus++);
    }
    return decoded;
  }

  Source source = source_of(array);
  const std::size_t wanted = bits ? divide_up(count, 8) : count;
  std::size_t bytes = 0;
  const NewValues result = compressor_.empty() ? take_plain(source, type, wanted, bytes)
                                               : take_compressed(source, type, wanted, bytes);
  if (big_endian_ != (std::endian::native == std::endian::big)) {
    reverse_bytes(host_, result.bytes, wanted, element_size(type));
  }
  return {bits ? unpack_bits(bytes_of(result.values), count) : result.values,
          (bytes / element_size(type) - wanted) * (bits ? 8 : 1)};
}

XmlArrays::Source XmlArrays::source_of(const XmlElement& array) const {
  const std::string format = lower_case(array.attribute("format"));
  if (format == "binary") return {host_, array.text(), false};
  if (format != "appended") fail("{} is not a format", excerpt(format));

  const std::string_view encoding = document_.root.child("AppendedData").attribute("encoding");
  if (encoding != "raw" && encoding != "base64") fail("{} is not an encoding", excerpt(encoding));
  const std::optional<std::size_t> offset = offset_of(array);
  if (!offset || *offset > document_.appended.size()) {
    fail("its offset {} is outside the appended data: the file is cut off, or the offset is wrong",
         excerpt(trim(array.attribute("offset"))));
  }
  return {host_, document_.appended.substr(*offset), encoding == "raw"};
}

std::size_t XmlArrays::take_size(Source& source) const {
  std::array<char, 8> bytes{};
  source.take(Span<char>(bytes.data(), header_bytes_));
  std::size_t size = 0;
  for (std::size_t i = 0; i < header_bytes_; ++i) {
    size = size << 8 | static_cast<unsigned char>(bytes[big_endian_ ? i : header_bytes_ - 1 - i]);
  }
  return size;
}

void XmlArrays::spend(std::size_t bytes, std::size_t expansion) {
  // Arrays may point to the same appended bytes, so a small file could demand unlimited memory
  // although each array passes its own size check.
  constexpr std::size_t kMostSharing = 16;
  spent_ += divide_up(bytes, expansion);
  if (spent_ > kMostSharing * document_.text.size()) {
    fail("the arrays are larger than a file of {} bytes can hold", document_.text.size());
  }
}

NewValues XmlArrays::take_plain(Source& source, const Values& type, std::size_t count,
                                std::size_t& stored) {
  const std::size_t bytes = count * element_size(type);
  stored = take_size(source);
  if (stored < bytes) fail_size(stored, type, count);
  // Some writers count the header too, and OpenFOAM states bytes that it does not write.
  if ((count > 0 && stored == bytes + header_bytes_) || stored > source.most_bytes())
    stored = bytes;
  source.require(bytes);
  spend(bytes, 1);
  const NewValues result = allocate_like(host_, type, count);
  source.take(Span<char>(result.bytes, bytes));
  return result;
}

NewValues XmlArrays::take_compressed(Source& source, const Values& type, std::size_t count,
                                     std::size_t& stored) {
  const Decompressor codec = decompressor(compressor_);
  const std::size_t blocks = take_size(source);
  const std::size_t full = take_size(source);
  const std::size_t partial = take_size(source);
  source.require(checked_product(blocks, header_bytes_));
  const auto size_of = [&](std::size_t block) {
    return block + 1 == blocks && partial != 0 ? partial : full;
  };

  std::vector<std::size_t> starts = {0};
  stored = 0;
  for (std::size_t block = 0; block < blocks; ++block) {
    const std::size_t packed = take_size(source);
    source.require(packed);
    starts.push_back(starts.back() + packed);
    source.require(starts.back());
    if (size_of(block) > packed * codec.expansion) {
      fail("block {} has {} bytes, which cannot inflate to {}", block, packed, size_of(block));
    }
    stored += size_of(block);
  }
  if (stored < count * element_size(type)) fail_size(stored, type, count);
  if (count == 0) return {type};
  spend(stored, codec.expansion);

  const Array<char> packed = source.take(starts.back());
  NewValues result = allocate_like(host_, type, divide_up(stored, element_size(type)));
  result.values = first_values(result.values, count);
  for_each_task(host_, blocks, [&](std::size_t block) {
    const std::string_view from(packed.data() + starts[block], starts[block + 1] - starts[block]);
    if (!codec.inflate(from, {result.bytes + block * full, size_of(block)})) {
      fail("compressed block {} is damaged", block);
    }
  });
  return result;
}

}  // namespace vtkm_lite::detail
