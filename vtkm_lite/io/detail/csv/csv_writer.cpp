#include "vtkm_lite/io/detail/csv/csv_writer.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr std::size_t kLongestNumber = 24;  // -2.2250738585072014e-308

char* put(char* to, std::string_view text) { return to + text.copy(to, text.size()); }

template <class T>
char* put_number(char* to, const char* values, std::size_t index) {
  const T value = reinterpret_cast<const T*>(values)[index];
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(value)) return put(to, "nan");
    // Widened, a float reads back exactly as a double too.
    return std::to_chars(to, to + kLongestNumber, double{value}).ptr;
  } else {
    return std::to_chars(to, to + kLongestNumber, value).ptr;
  }
}

/// Formats one group of columns, with its type resolved once.
class Formatter {
 public:
  Formatter(const Columns& group, std::size_t rows)
      : values_(bytes_of(group.values).data()),
        valid_(group.valid.span()),
        count_(group.names.size()) {
    if (count_ == 0 || size(group.values) != rows * count_ ||
        (!valid_.empty() && valid_.size() != rows)) {
      fail("the columns '{}' do not have {} rows, as the first has", join(group.names, ","), rows);
    }
    put_ = std::visit(
        [](const auto& array) {
          return &put_number<typename std::decay_t<decltype(array)>::value_type>;
        },
        group.values);
    for (const std::string& word : group.words) {
      // A negative number is no formula.
      words_.push_back(parse_double(word) ? word : csv_quoted(word));
      longest_ = (std::max)(longest_, words_.back().size());
    }
    if (words_.empty()) return;
    const auto beyond = [&](Id position) { return position < 0 || position >= std::ssize(words_); };
    const bool indices = std::holds_alternative<Array<std::uint8_t>>(group.values) ||
                         std::holds_alternative<Array<Id>>(group.values);
    if (indices) positions_ = convert<Id>(Device::cpu(1), group.values);
    const auto has_value = [&](std::size_t i) { return valid_.empty() || valid_[i / count_] != 0; };
    bool fit = indices;
    for (std::size_t i = 0; fit && i < positions_.size(); ++i)
      fit = !has_value(i) || !beyond(positions_[i]);
    if (!fit)
      fail("the column '{}' must hold Int32 or UInt8 positions among its words",
           group.names.front());
  }

  [[nodiscard]] std::size_t most_bytes() const { return count_ * (longest_ + 1); }

  /// Each value is followed by a comma.
  char* put_row(char* to, std::size_t row) const {
    for (std::size_t i = row * count_; i < (row + 1) * count_; ++i) {
      if (!valid_.empty() && valid_[row] == 0) {
        to = put(to, "nan");
      } else {
        to = words_.empty() ? put_(to, values_, i) : put(to, words_[positions_[i]]);
      }
      *to++ = ',';
    }
    return to;
  }

 private:
  const char* values_;
  Span<const std::uint8_t> valid_;
  std::size_t count_;
  char* (*put_)(char*, const char*, std::size_t) = nullptr;
  std::vector<std::string> words_;
  Array<Id> positions_;
  std::size_t longest_ = kLongestNumber;
};

}  // namespace

void write_csv(const Device& host, const Table& table, const Sink& sink, bool with_header) {
  if (table.empty() || table.front().names.empty()) fail("a table needs a column");
  const std::size_t rows = size(table.front().values) / table.front().names.size();
  std::vector<Formatter> formatters;
  std::vector<std::string> header;
  std::size_t row_bytes = 0;
  for (const Columns& group : table) {
    row_bytes += formatters.emplace_back(group, rows).most_bytes();
    for (const std::string& name : group.names) header.push_back(csv_quoted(name));
  }
  if (with_header) sink(join(header, ",") + '\n');

  // Two sets of blocks, so that one round is written while the next is formatted.
  constexpr std::size_t kBlockBytes = std::size_t{1} << 18;
  const std::size_t block_rows = divide_up(kBlockBytes, row_bytes);
  const std::size_t blocks = divide_up(rows, block_rows);
  const std::size_t round = (std::min)(blocks, 8 * static_cast<std::size_t>(host.threads()));
  Buffer<char> text(host, 2 * round * block_rows * row_bytes);
  std::vector<std::string_view> ready;
  const auto flush = [&] { std::for_each(ready.begin(), ready.end(), std::cref(sink)); };
  for (std::size_t first = 0; first < blocks; first += round) {
    std::vector<std::string_view> made((std::min)(round, blocks - first));
    for_each_task(host, made.size() + 1, [&](std::size_t task) {
      if (task == 0) return flush();
      const std::size_t block = first + task - 1;
      char* const start = text.data() + block % (2 * round) * block_rows * row_bytes;
      char* to = start;
      for (std::size_t row = block * block_rows; row < (std::min)(rows, (block + 1) * block_rows);
           ++row) {
        for (const Formatter& formatter : formatters) to = formatter.put_row(to, row);
        to[-1] = '\n';
      }
      made[task - 1] = {start, static_cast<std::size_t>(to - start)};
    });
    ready = std::move(made);
  }
  flush();
}

}  // namespace vtkm_lite::detail
