#include "vtkm_lite/io/detail/series/series_reader.hpp"

#include <cmath>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/json.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

const boost::json::value* member_of(const boost::json::value& parent, std::string_view key) {
  return parent.is_object() ? parent.get_object().if_contains(key) : nullptr;
}

/// Some writers put the time in quotes.
double time_in(const boost::json::value& time) {
  std::optional<double> number;
  if (time.is_number()) number = time.to_number<double>();
  if (time.is_string()) number = parse_double(trim(time.get_string()));
  if (!number || !std::isfinite(*number)) fail("its time is not a finite number");
  return *number;
}

bool is_series(const InputFile& file, Role /*role*/) {
  return extension_of(file.path()) == ".series" ||
         (trim_front(file.head()).starts_with('{') &&
          file.head().find("\"file-series-version\"") != std::string_view::npos);
}

std::vector<StepEntry> entries_in(InputFile& file) {
  return series_entries(file.text(), file.path().parent_path());
}

}  // namespace

std::vector<StepEntry> series_entries(std::string_view text, const std::filesystem::path& folder) {
  const boost::json::value root = parse_json(text);
  const boost::json::value* files = member_of(root, "files");
  if (files == nullptr || !files->is_array()) fail("it has no list \"files\"");
  std::vector<StepEntry> entries;
  for (const boost::json::value& entry : files->get_array()) {
    naming([&] { return fmt::format("entry {} of \"files\"", entries.size() + 1); },
           [&] {
             const boost::json::value* name = member_of(entry, "name");
             const boost::json::value* time = member_of(entry, "time");
             if (name == nullptr || !name->is_string()) fail("it has no name");
             if (time == nullptr) fail("it has no time");
             entries.push_back({time_in(*time), listed_path(folder, name->get_string())});
           });
  }
  return entries;
}

Format series_format() {
  return {is_series,
          [](const Reading& reading, InputFile& file) {
            return read_first_step(reading, entries_in(file));
          },
          [](const InputFile& /*file*/) { return true; },
          [](InputFile& file) { return steps_of(entries_in(file)); },
          [](InputFile& file) { return files_of(entries_in(file)); }};
}

}  // namespace vtkm_lite::detail
