#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace vtkm_lite::detail {

using CsvFields = std::vector<std::string_view>;

/// Splits rows into fields. The separator ' ' stands for any run of spaces and tabs.
class CsvRows {
 public:
  CsvRows(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// Moves to the next row that is not empty and does not start with "# ". False at the end.
  bool next();
  /// Trimmed, without their quotes, and without the empty ones at the end.
  [[nodiscard]] const CsvFields& fields() const { return fields_; }
  /// Whether the row starts with a `#` that may begin a comment or a name, as in "#1".
  [[nodiscard]] bool hashed() const { return hashed_; }

 private:
  void take_row();

  std::string_view rest_;
  char separator_;
  CsvFields fields_;
  bool hashed_ = false;
};

/// The fields of the first row.
[[nodiscard]] CsvFields csv_fields(std::string_view line, char separator);

/// Whether a line starts with a `#` that is not part of a spreadsheet's #N/A or the like.
[[nodiscard]] bool starts_with_hash(std::string_view line);

/// A number with a decimal point or a decimal comma.
[[nodiscard]] std::optional<double> parse_csv_number(std::string_view field);
[[nodiscard]] bool is_csv_number(std::string_view field);
/// Whether a digit comes first, after any sign and decimal point.
[[nodiscard]] bool starts_like_number(std::string_view field);

}  // namespace vtkm_lite::detail
