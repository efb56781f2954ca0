#include "vtkm_lite/detail/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/interrupts.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 17;

template <class T>
std::errc parse_whole(std::string_view word, T& value) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  const char* end = word.data() + word.size();
  const auto result = std::from_chars(word.data(), end, value);
  return result.ptr == end ? result.ec : std::errc::invalid_argument;
}

/// The spellings that `from_chars` refuses for a `T`, such as `3.0` for an integer.
template <class T>
bool parse_unusual(std::string_view word, T& value) {
  if (parse_whole(word, value) == std::errc()) return true;
  const std::optional<double> wide = parse_double(word);
  if (!wide) return false;
  if constexpr (std::is_integral_v<T>) {
    // Beyond 2^53 a double may not be the integer that was written.
    if (!(std::abs(*wide) < 0x1p53) || *wide != std::floor(*wide)) return false;
    if (!std::in_range<T>(static_cast<std::int64_t>(*wide))) return false;
  }
  value = static_cast<T>(*wide);
  return true;
}

/// Parses up to `most` numbers off `text`, and stops before a word that is not one.
template <class T>
std::size_t parse_run(std::string_view& text, char* to, std::size_t most) {
  T* values = reinterpret_cast<T*>(to);
  std::string_view rest = text;
  std::size_t count = 0;
  for (; count < most && !(rest = trim_front(rest)).empty(); ++count) {
    poll_interrupt(count);
    const char* end = rest.data() + rest.size();
    const auto result = std::from_chars(rest.data(), end, values[count]);
    if (result.ec == std::errc() && (result.ptr == end || is_space(*result.ptr))) {
      rest.remove_prefix(static_cast<std::size_t>(result.ptr - rest.data()));
      continue;
    }
    std::string_view after = rest;
    if (!parse_unusual(take_word(after), values[count])) break;
    rest = after;
  }
  text = rest;
  return count;
}

std::size_t count_words(std::string_view text) {
  // Bytes and no branches, so that the loop is vectorised.
  const auto in_word = [](char c) {
    return static_cast<unsigned char>((c != ' ') & (static_cast<unsigned char>(c - '\t') > 4));
  };
  std::uint32_t words = in_word(text[0]);
  for (std::size_t i = 1; i < text.size(); ++i) words += in_word(text[i]) > in_word(text[i - 1]);
  return words;
}

/// At least the first `bytes` of `text`, cut between words.
std::vector<std::string_view> cut_chunks(std::string_view text, std::size_t bytes) {
  std::vector<std::string_view> chunks;
  for (std::size_t begin = 0; begin < (std::min)(bytes, text.size());) {
    std::size_t end = (std::min)(begin + kChunkBytes, text.size());
    while (end < text.size() && !is_space(text[end])) ++end;
    chunks.push_back(text.substr(begin, end - begin));
    begin = end;
  }
  return chunks;
}

}  // namespace

std::optional<double> parse_double(std::string_view word) {
  double value = 0;
  if (parse_whole(word, value) == std::errc()) return value;
  std::string respelt = lower_case(word);
  std::replace(respelt.begin(), respelt.end(), 'd', 'e');
  const std::errc error = parse_whole(respelt, value);
  if (error == std::errc()) return value;
  const bool underflow =
      error == std::errc::result_out_of_range && respelt.find("e-") != std::string::npos;
  return underflow ? std::optional(0.0) : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view word) {
  std::int64_t value = 0;
  return parse_unusual(word, value) ? std::optional(value) : std::nullopt;
}

std::string_view without_last_comma(std::string_view text) {
  const std::size_t last = text.find_last_not_of(" \t\r\n");
  return last != std::string_view::npos && text[last] == ',' ? text.substr(0, last) : text;
}

Values take_numbers(const Device& host, std::string_view& text, const Values& type,
                    std::size_t count) {
  if (count > (text.size() + 1) / 2) {
    fail(
        "{} values cannot be in the {} bytes that are left: the data is cut off, or its size is "
        "wrong",
        count, text.size());
  }
  const NewValues result = allocate_like(host, type, count);
  const std::size_t width = element_size(type);
  const auto run = std::visit(
      [](const auto& like) {
        return &parse_run<typename std::decay_t<decltype(like)>::value_type>;
      },
      type);

  // Where the numbers end is unknown, so each round estimates the bytes that are still needed,
  // counts the words in each chunk of them, and then parses the chunks in parallel.
  constexpr std::size_t kGuessedBytes = 6;
  std::size_t done = 0;
  bool stuck = false;
  while (host.threads() > 1 && !stuck && (count - done) * kGuessedBytes > 2 * kChunkBytes) {
    std::vector<std::string_view> chunks = cut_chunks(text, (count - done) * kGuessedBytes);
    std::vector<std::size_t> starts(chunks.size() + 1, done);
    for_each_task(host, chunks.size(),
                  [&](std::size_t i) { starts[i + 1] = count_words(chunks[i]); });
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      starts[i + 1] = (std::min)(count, starts[i] + starts[i + 1]);
    }
    std::vector<std::size_t> parsed(chunks.size());
    for_each_task(host, chunks.size(), [&](std::size_t i) {
      parsed[i] = run(chunks[i], result.bytes + starts[i] * width, starts[i + 1] - starts[i]);
    });
    stuck = chunks.empty();
    for (std::size_t i = 0; i < chunks.size() && !stuck && done < count; ++i) {
      done += parsed[i];
      stuck = done < starts[i + 1];
      if (!stuck && done < count) chunks[i].remove_prefix(chunks[i].size());
      text.remove_prefix(static_cast<std::size_t>(chunks[i].data() - text.data()));
    }
  }
  done += run(text, result.bytes + done * width, count - done);

  if (done == count) return result.values;
  if (text.empty()) fail("the data ends after {} of its {} values", done, count);
  std::string_view rest = text;
  fail("value {} of {} is {}, which is not a number of type {}", done + 1, count,
       excerpt(take_word(rest)), type_name(type));
}

}  // namespace vtkm_lite::detail
