#include "vtkm_lite/io/detail/collection.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

namespace fs = std::filesystem;

fs::path resolve(const fs::path& folder, std::string_view listed) {
  std::string name(listed);
  std::replace(name.begin(), name.end(), '\\', '/');  // As written on Windows.
  return folder / to_path(name);
}

/// Numbers files in the order that they first come, under any name or link.
class FileNumbers {
 public:
  /// Adds the path to `files` if its file is new.
  std::size_t number_of(const fs::path& path, Paths& files) {
    check_interrupt();
    std::error_code error;
    fs::path real = fs::canonical(path, error);
    if (error) real = path.lexically_normal();
    const auto [entry, added] = numbers_.try_emplace(std::move(real), files.size());
    if (added) files.push_back(path);
    return entry->second;
  }

 private:
  std::map<fs::path, std::size_t> numbers_;
};

/// The entry's group and part as one key. A part that is missing or blank is part 0.
std::string part_of(const XmlElement& entry) {
  const std::string_view part = trim(entry.find("part").value_or(""));
  const std::optional<std::int64_t> number = part.empty() ? 0 : parse_integer(part);
  return fmt::format("{}/{}", entry.find("group").value_or(""),
                     number ? std::to_string(*number) : std::string(part));
}

}  // namespace

bool lists_pieces(const XmlDocument& document) {
  const std::string_view type = document.root.attribute("type");
  return type == "PImageData" || type == "PRectilinearGrid" || type == "PStructuredGrid" ||
         type == "PUnstructuredGrid" || type == "PPolyData";
}

PieceFiles piece_files(const XmlDocument& document, const fs::path& folder) {
  const std::string_view type = document.root.attribute("type");
  const bool structured = type != "PUnstructuredGrid" && type != "PPolyData";
  PieceFiles listed;
  FileNumbers numbers;
  std::set<std::pair<std::size_t, std::string_view>> seen;
  for (const XmlElement* piece : document.root.child(type).all("Piece")) {
    // A rank that had nothing to write may leave its piece without a file.
    const std::string_view source = piece->find("Source").value_or("");
    if (source.empty()) continue;
    const std::size_t file = numbers.number_of(resolve(folder, source), listed.files);
    if (seen.emplace(file, structured ? piece->find("Extent").value_or("") : "").second)
      listed.pieces.push_back({file, piece});
  }
  return listed;
}

bool lists_steps(const XmlDocument& document) {
  return document.root.attribute("type") == "Collection";
}

std::vector<StepFiles> step_files(const XmlDocument& document, const fs::path& folder) {
  std::map<double, std::pair<StepFiles, FileNumbers>> of_time;
  double previous = -std::numeric_limits<double>::infinity();
  int restarts = 0;
  for (const XmlElement* entry : document.root.child("Collection").all("DataSet")) {
    const auto line = [&] { return line_of(document.text, entry->at); };
    const std::string_view text = trim(entry->find("timestep").value_or("0"));
    const std::optional<double> time = parse_double(text);
    if (!time || !std::isfinite(*time))
      fail("{}: the timestep {} is not a finite number", line(), excerpt(text));
    if (*time < std::exchange(previous, *time)) ++restarts;
    auto& [step, numbers] = of_time[*time];
    step.time = *time;
    const fs::path path = resolve(folder, naming(line, [&] { return entry->attribute("file"); }));
    step.entries.push_back({numbers.number_of(path, step.files), part_of(*entry), restarts});
  }
  if (of_time.empty()) fail("it lists no data sets");
  std::vector<StepFiles> steps;
  for (auto& [time, step] : of_time) steps.push_back(std::move(step.first));
  return steps;
}

void check_listed_files(const Paths& paths) {
  for (const fs::path& path : paths) {
    std::error_code error;
    if (!fs::exists(path, error)) fail("it lists {}, which does not exist", to_utf8(path));
    // Reading a pipe or a device might never end.
    if (!fs::is_regular_file(path, error)) fail("it lists {}, which is not a file", to_utf8(path));
  }
}

}  // namespace vtkm_lite::detail
