#include "vtkm_lite/io/detail/reading.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/other_formats.hpp"

namespace vtkm_lite::detail {
namespace {

namespace fs = std::filesystem;

/// The first that recognises a file reads it.
constexpr Format (*kFormats[])() = {
    legacy_format,  // .vtk
    hdf_format,     // .vtkhdf
    series_format,  // .series
    xml_format,     // .vtu, .pvtu, .vtm, .pvd and the like
    csv_format,     // .csv
};

Format format_of(const InputFile& file, Role role) {
  std::string_view head = file.head();
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF"))
    fail("it is UTF-16 text; save it as UTF-8");
  for (const auto format : kFormats) {
    if (format().recognises(file, role)) return format();
  }
  if (const auto reason = other_format(head, extension_of(file.path()))) throw Error(*reason);
  if (trim_front(head).empty()) fail("the file is empty");
  fail("it is neither a legacy nor an XML VTK file: it starts with {}", excerpt(take_line(head)));
}

bool has_parts(const Format& format, const InputFile& file) {
  return format.may_have_parts != nullptr && format.may_have_parts(file);
}

bool is_ordinary(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

}  // namespace

std::size_t Share::begin(std::size_t count) const {
  return divide_up(count * static_cast<std::size_t>(reader), static_cast<std::size_t>(readers));
}

bool Reading::wants(std::string_view field) const {
  // These arrays describe the cells themselves.
  if (!fields || field.empty() || field.starts_with("vtkGhost") || field == kDegreesField)
    return true;
  // Either association is taken, since a field's label depends on whether the other exists.
  return std::ranges::any_of(*fields, [&](const std::string& names) {
    const std::string list = ',' + names + ',';
    const auto separates = [&](std::size_t at) {
      return at >= list.size() || list[at] == ',' || list[at] == ':' || is_space(list[at]);
    };
    for (std::size_t at = 0; (at = list.find(field, at + 1)) != std::string::npos;) {
      if (separates(at - 1) && separates(at + field.size())) return true;
    }
    return false;
  });
}

void Reading::refuse_columns() const {
  if (!options.columns.empty()) fail("columns are chosen in a CSV file, and this is a VTK file");
}

DataSet read_file(const Reading& reading, const fs::path& path) {
  // What cannot be divided goes to the first reader.
  const bool first = reading.share.reader == 0;
  if (!first && !is_ordinary(path)) return {};
  return naming([&] { return to_utf8(path); },
                [&] {
                  InputFile file(reading.host, path);
                  const Format format = format_of(file, reading.role);
                  return first || has_parts(format, file) ? format.read(reading, file) : DataSet();
                });
}

std::vector<StoredStep> steps_in(const fs::path& path) {
  return naming([&] { return to_utf8(path); },
                [&] {
                  InputFile file(Device::cpu(1), path);
                  const Format format = format_of(file, Role::input);
                  return has_parts(format, file) && format.steps != nullptr
                             ? format.steps(file)
                             : std::vector<StoredStep>();
                });
}

std::vector<DataSet> read_each(
    const Reading& reading, const Paths& paths,
    const std::function<DataSet(const Reading&, std::size_t)>& read_one) {
  std::vector<std::uintmax_t> sizes;
  for (const fs::path& path : paths) {
    std::error_code error;
    check_listed_file(path);
    sizes.push_back(fs::file_size(path, error));
  }
  // On one thread, a file above half a thread's share would keep the others waiting.
  const std::uintmax_t large = std::reduce(sizes.begin(), sizes.end()) /
                               (2 * static_cast<std::uintmax_t>(reading.host.threads()));
  std::vector<DataSet> files(paths.size());
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (sizes[i] > large) {
      files[i] = read_one(reading, i);
    } else {
      others.push_back(i);
    }
  }
  Reading alone = reading;
  alone.host = Device::cpu(1);
  for_each_task(reading.host, others.size(),
                [&](std::size_t i) { files[others[i]] = read_one(alone, others[i]); });
  return files;
}

Paths with_listed_files(const fs::path& path) {
  Paths all = {path};
  std::set<fs::path> opened;
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::error_code error;
    // Peeking into a pipe would consume bytes that the reader needs.
    if (!is_ordinary(all[i]) || !opened.insert(fs::canonical(all[i], error)).second) continue;
    try {
      InputFile file(Device::cpu(1), all[i]);
      const Format format = format_of(file, Role::input);
      if (!has_parts(format, file) || format.lists == nullptr) continue;
      const Paths listed = format.lists(file);
      all.insert(all.end(), listed.begin(), listed.end());
    } catch (const Error&) {
      continue;
    }
  }
  return all;
}

void check_listed_file(const fs::path& path) {
  // Reading a pipe or a device might never end.
  if (is_ordinary(path)) return;
  std::error_code error;
  fail("it lists {}, which {}", to_utf8(path),
       fs::exists(path, error) ? "is not a file" : "does not exist");
}

fs::path listed_path(const fs::path& folder, std::string_view name) {
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');  // As written on Windows.
  return folder / to_path(portable);
}

}  // namespace vtkm_lite::detail
