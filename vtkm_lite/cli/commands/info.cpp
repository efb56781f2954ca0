#include <array>
#include <limits>

#include "locators/geometry.hpp"
#include "vtkm_lite/cli/command.hpp"
#include "vtkm_lite/detail/format.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/read.hpp"

namespace vtkm_lite::cli {
namespace {

/// Builds the same entries as JSON, or as lines for people.
class Report {
 public:
  explicit Report(bool json) : json_(json) {}

  void word(std::string_view key, const std::string& value) {
    add(key, json_ ? detail::json_quoted(value) : value);
  }
  void count(std::string_view key, Id value) { add(key, std::to_string(value)); }

  void numbers(std::string_view key, const std::vector<double>& values) {
    std::vector<std::string> texts;
    for (const double value : values) texts.push_back(fmt::format("{}", value));
    if (texts.empty()) return add(key, json_ ? "null" : "none");
    add(key, json_ ? '[' + detail::join(texts, ", ") + ']' : detail::join(texts, " "));
  }

  void cell_types(const Mesh& mesh) {
    std::vector<std::string> items;
    for (int number = 0; number <= (std::numeric_limits<std::uint8_t>::max)(); ++number) {
      const auto type = static_cast<CellType>(number);
      if (mesh.cell_count(type) > 0)
        items.push_back(item(cell_type_name(type), std::to_string(mesh.cell_count(type))));
    }
    add_items("cell_types", items);
  }

  void blocks(const DataSet& data) {
    const std::vector<std::string> names = data.metadata().block_names();
    const Field* field = data.find(kBlockField, Association::cell);
    const auto* numbers = field != nullptr ? std::get_if<Array<Id>>(&field->values) : nullptr;
    if (names.empty() || numbers == nullptr) return;
    std::vector<Id> cells(names.size());
    for (const Id block : *numbers) {
      if (block >= 0 && block < std::ssize(names)) ++cells[block];
    }
    std::vector<std::string> items;
    for (std::size_t block = 0; block < names.size(); ++block) {
      items.push_back(
          item(std::to_string(block),
               json_ ? fmt::format(R"({{"name": {}, "cells": {}}})",
                                   detail::json_quoted(names[block]), cells[block])
                     : fmt::format("{}, {} cells", detail::printable(names[block]), cells[block])));
    }
    add_items("blocks", items);
  }

  void fields(const DataSet& data, Association association) {
    std::vector<std::string> items;
    for (const Field& field : data.fields()) {
      if (field.association != association) continue;
      const char* type = type_name(field.values);
      items.push_back(item(
          field.name,
          json_ ? fmt::format(R"({{"type": "{}", "components": {}}})", type, field.components)
                : type + (field.components == 1 ? "" : fmt::format("[{}]", field.components))));
    }
    add_items(fmt::format("{}_fields", to_string(association)), items);
  }

  [[nodiscard]] std::string text() const {
    return json_ ? "{\n  " + detail::join(entries_, ",\n  ") + "\n}\n"
                 : detail::join(entries_, "\n") + '\n';
  }

 private:
  [[nodiscard]] std::string item(std::string_view key, const std::string& value) const {
    return (json_ ? detail::json_quoted(key) : detail::printable(key)) +
           (value.starts_with('\n') ? ":" : ": ") + value;
  }

  void add(std::string_view key, const std::string& value) { entries_.push_back(item(key, value)); }

  void add_items(std::string_view key, const std::vector<std::string>& items) {
    if (items.empty()) return add(key, json_ ? "{}" : "none");
    add(key, json_ ? "{\n    " + detail::join(items, ",\n    ") + "\n  }"
                   : "\n  " + detail::join(items, "\n  "));
  }

  bool json_;
  std::vector<std::string> entries_;
};

std::vector<double> bounds_of(const Mesh& mesh) {
  const auto [low, high] = mesh.bounds();
  if (low.x > high.x || !internal::is_finite(low) || !internal::is_finite(high)) return {};
  return {low.x, high.x, low.y, high.y, low.z, high.z};
}

void run_info(Invocation& call) {
  call.require_output(call.has("--json") ? ".json" : ".txt|.json");
  call.forgo_gpu();
  const DataSet data = call.read_input();
  const Mesh& mesh = data.mesh();
  constexpr std::array<const char*, 4> kKinds = {"image", "rectilinear", "curvilinear",
                                                 "unstructured"};

  Report report(call.has("--json") || call.output_format() == ".json");
  report.word("kind", kKinds.at(static_cast<std::size_t>(mesh.kind())));
  report.count("points", mesh.point_count());
  report.count("cells", mesh.cell_count());
  if (mesh.kind() != MeshKind::unstructured) {
    const Vec3<double> size = vec_cast<double>(mesh.dimensions());
    report.numbers("dimensions", {size.x, size.y, size.z});
  }
  report.numbers("bounds", bounds_of(mesh));
  if (const auto series = TimeSeries::open(call.path("INPUT")))
    report.numbers("times", series->times());
  report.blocks(data);
  report.cell_types(mesh);
  report.fields(data, Association::point);
  report.fields(data, Association::cell);
  call.write(report.text());
  for (const std::string& lost : data.metadata().left_out) call.note("not read: " + lost);
}

}  // namespace

Command info_command() {
  return {"info",
          "Describe a file: its mesh, bounds, times, blocks, cell types and fields",
          run_info,
          {{"--json", "", "Write JSON"}}};
}

}  // namespace vtkm_lite::cli
