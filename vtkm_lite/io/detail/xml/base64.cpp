#include "vtkm_lite/io/detail/xml/base64.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/interrupts.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr std::string_view kDigits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::uint8_t kNoDigit = 64;

constexpr std::array<std::uint8_t, 256> kValues = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(kNoDigit);
  for (std::uint8_t i = 0; i < kNoDigit; ++i) values[static_cast<unsigned char>(kDigits[i])] = i;
  return values;
}();

/// The two digits of each twelve bits.
const std::array<char, 2 * 4096> kDigitPairs = [] {
  std::array<char, 2 * 4096> pairs{};
  for (std::size_t i = 0; i < 4096; ++i) {
    pairs[2 * i] = kDigits[i / 64];
    pairs[2 * i + 1] = kDigits[i % 64];
  }
  return pairs;
}();

std::uint32_t value_of(char digit) { return kValues[static_cast<unsigned char>(digit)]; }

void encode_groups(const char* from, char* to, std::size_t groups) {
  for (; groups > 0; --groups, from += 3, to += 4) {
    const auto byte = [&](int i) { return std::uint32_t{static_cast<unsigned char>(from[i])}; };
    const std::uint32_t bits = byte(0) << 16 | byte(1) << 8 | byte(2);
    std::memcpy(to, &kDigitPairs[2 * (bits >> 12)], 2);
    std::memcpy(to + 2, &kDigitPairs[2 * (bits & 0xFFFU)], 2);
  }
}

/// Returns false if any character was not a base64 digit.
bool decode_groups(const char* from, char* to, std::size_t groups) {
  std::uint32_t seen = 0;
  for (; groups > 0; --groups, from += 4, to += 3) {
    std::uint32_t bits = 0;
    for (int i = 0; i < 4; ++i) {
      seen |= value_of(from[i]);
      bits = bits << 6 | value_of(from[i]);
    }
    for (int i = 0; i < 3; ++i) to[i] = static_cast<char>(bits >> (16 - 8 * i));
  }
  return seen < kNoDigit;
}

}  // namespace

void encode_base64(std::string_view bytes, std::string& text) {
  text.resize(divide_up(bytes.size(), 3) * 4);
  const std::size_t groups = bytes.size() / 3;
  encode_groups(bytes.data(), text.data(), groups);
  if (const std::size_t left = bytes.size() % 3; left != 0) {
    std::array<char, 3> last{};
    bytes.copy(last.data(), left, 3 * groups);
    encode_groups(last.data(), text.data() + 4 * groups, 1);
    std::fill_n(text.data() + 4 * groups + left + 1, 3 - left, '=');
  }
}

void Base64Decoder::decode(const Device& host, Span<char> to) {
  std::size_t done = 0;
  if (!to.empty()) to[done++] = next_byte();
  while (done < to.size() && bit_count_ != 0) to[done++] = next_byte();

  // Without line breaks or padding inside, which is usual, groups can be decoded in parallel.
  const std::size_t groups = (std::min)((to.size() - done) / 3, rest_.size() / 4);
  std::atomic<bool> unbroken = true;
  for_each_range(host, groups, [&](std::size_t begin, std::size_t end) {
    if (unbroken &&
        !decode_groups(rest_.data() + 4 * begin, to.data() + done + 3 * begin, end - begin)) {
      unbroken = false;
    }
  });
  if (unbroken) {
    done += 3 * groups;
    rest_.remove_prefix(4 * groups);
  }
  for (; done < to.size(); ++done) {
    poll_interrupt(done);
    to[done] = next_byte();
  }
}

char Base64Decoder::next_byte() {
  while (bit_count_ < 8) {
    if (rest_.empty() || rest_.front() == '<') fail("the base64 data is cut off");
    const char digit = rest_.front();
    if (value_of(digit) != kNoDigit) {
      bits_ = bits_ << 6 | value_of(digit);
      bit_count_ += 6;
    } else if (digit == '=') {
      bit_count_ = 0;
    } else if (!is_space(digit)) {
      fail("{} is not base64", excerpt(rest_));
    }
    rest_.remove_prefix(1);
  }
  bit_count_ -= 8;
  return static_cast<char>(bits_ >> bit_count_);
}

}  // namespace vtkm_lite::detail
