#include "vtkm_lite/cli/invocation.hpp"

#include <algorithm>
#include <map>
#include <ostream>
#include <set>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/filters/cell_to_point.hpp"
#include "vtkm_lite/io/detail/blocks.hpp"
#include "vtkm_lite/io/detail/csv/csv_writer.hpp"
#include "vtkm_lite/io/detail/shares.hpp"
#include "vtkm_lite/io/detail/xml/xml_writer.hpp"
#include "vtkm_lite/io/read.hpp"
#include "vtkm_lite/io/write.hpp"

namespace vtkm_lite::cli {
namespace {

std::string listed(std::vector<std::string> items) {
  constexpr std::size_t kMostNamed = 20;
  if (items.size() > kMostNamed) {
    items[kMostNamed - 1] = fmt::format("and {} more", items.size() - kMostNamed + 1);
    items.resize(kMostNamed);
  }
  return detail::join(items, "; ");
}

}  // namespace

Invocation::Invocation(Given given, std::ostream& out, Progress& progress, Team& team)
    : Arguments(std::move(given)), out_(out), progress_(progress), team_(team) {
  constexpr Id kMostThreads = 4096;
  if (has("--threads")) io_.threads = count("--threads", 0, kMostThreads);
  locator_.kind = static_cast<LocatorKind>(choice("--locator", kLocatorChoices));
  if (has("--tolerance")) locator_.tolerance = limit("--tolerance");
  if (has("--columns")) {
    const std::vector<std::string_view> columns = detail::split(text("--columns"), ',');
    if (columns.size() < 2 || columns.size() > 3 || std::ranges::count(columns, "") > 0)
      refuse("--columns", "two or three names or numbers X,Y[,Z]");
    (has("--points") || has("--seeds") ? query_columns_ : io_.columns)
        .assign(columns.begin(), columns.end());
  }
  if (has("--blocks")) {
    for (const std::string_view block : detail::split(text("--blocks"), ','))
      io_.blocks.emplace_back(detail::trim(block));
    if (io_.blocks.empty() || std::ranges::count(io_.blocks, "") > 0)
      refuse("--blocks", "names or numbers A,B");
  }
  devices_.emplace(static_cast<DeviceChoice>(choice("--device", kDeviceChoices)), io_.threads,
                   team_);
}

std::filesystem::path Invocation::path(std::string_view option, std::size_t index) const {
  if (text(option, index).empty()) refuse(option, "the name of a file", index);
  return detail::to_path(text(option, index));
}

const Device& Invocation::device() {
  const Device& chosen = devices_->get();
  if (!devices_->complaint().empty()) note("using the CPU, as there is " + devices_->complaint());
  return chosen;
}

void Invocation::start_reading(std::size_t index) {
  progress_.stage("reading " + text("INPUT", index));
  // Few files take more than this for a cell, and only the size is known so early.
  constexpr double kBytesForACell = 32;
  const std::string format = detail::extension_of(path("INPUT", index));
  const bool is_grid = format == ".vti" || format == ".vtr";
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path("INPUT", index), error);
  if (!error && !is_grid) expect({.cells = static_cast<double>(bytes) / kBytesForACell});
}

void Invocation::finish_reading(std::size_t index, const DataSet& data) {
  note_ignored(text("INPUT", index), data);
  expect(detail::Workload::of_building(data.mesh()));
  if (devices_->requires_gpu()) static_cast<void>(device());  // Refuses, even if it is not used.
}

DataSet Invocation::read_input(std::size_t index) {
  start_reading(index);
  DataSet data = read(path("INPUT", index), io_);
  finish_reading(index, data);
  return data;
}

std::vector<DataSet> Invocation::read_inputs_at_time(std::string_view option) {
  const bool timed = has(option);
  const double time = timed ? number(option) : 0;
  const std::vector<std::string> names = texts("INPUT");
  std::vector<std::optional<TimeSeries>> series(names.size());
  for (std::size_t i = 0; timed && i < names.size(); ++i)
    series[i] = TimeSeries::open(path("INPUT", i));
  const auto has_steps = [](const auto& one) { return one.has_value(); };
  if (timed && std::ranges::none_of(series, has_steps))
    series.front().emplace(path("INPUT"));  // Says why not.

  const auto read_one = [&](std::size_t i, const IoOptions& options) {
    if (!series[i]) return read(path("INPUT", i), options);
    const TimeSeries steps(path("INPUT", i), options);
    DataSet data = steps.at(time);
    const StepPair pair = steps.steps_around(time);
    const double shown = to_doubles(data.metadata().find(kTimeValue)->values).front();
    if (pair.earlier != pair.later && shown != time)
      note(fmt::format("{}: the mesh changes around the time {}, so the step at {} is used",
                       names[i], time, shown));
    return data;
  };
  std::vector<DataSet> inputs;
  std::size_t without_blocks = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    start_reading(i);
    try {
      inputs.push_back(read_one(i, io_));
    } catch (const detail::NoBlocks&) {
      if (++without_blocks == names.size()) throw;
      inputs.push_back(read_one(i, {io_.threads, io_.columns}));
    }
    finish_reading(i, inputs.back());
  }
  return inputs;
}

DataSet Invocation::smoothed(const DataSet& data, const std::vector<std::string>& names) {
  if (!has("--cell-to-point") || names.empty()) return data;
  DataSet result = cell_to_point(device(), data, names).on(Device::cpu(io_.threads));
  for (const Field* field : data.select(names)) {
    if (field->association != Association::cell) continue;
    Field alias = result.field(data.label(*field));
    if (alias.association == Association::cell) continue;
    alias.name = "cell:" + field->name;
    result.add(std::move(alias));
  }
  return result;
}

DataSet Invocation::smoothed_flow(const DataSet& data) {
  if (!has("--field") || data.mesh().point_count() == 0) return data;
  std::vector<std::string> names = texts("--fields");
  names.push_back(text("--field"));
  return smoothed(data, names);
}

DataSet Invocation::read_source() { return smoothed_flow(read_inputs_at_time("--at").front()); }

void Invocation::note(std::string text) {
  if (std::ranges::count(notes_, text) == 0) notes_.push_back(std::move(text));
}

void Invocation::note_ignored(const std::string& file, const DataSet& data) {
  const std::set<std::string>& ignored = data.metadata().ignored;
  if (!ignored.empty())
    note(fmt::format("{}: ignored {}", file, listed({ignored.begin(), ignored.end()})));
}

DataSet Invocation::read_points(std::string_view option, Table* other_columns) {
  if (!leads()) return {};
  progress_.stage("reading " + text(option));
  DataSet data =
      detail::read_points_and_columns(path(option), {io_.threads, query_columns_}, other_columns);
  note_ignored(text(option), data);
  return data;
}

std::string Invocation::output_format(std::string_view absent) const {
  return has("--output") ? detail::extension_of(path("--output")) : std::string(absent);
}

void Invocation::require_output(std::string_view formats) const {
  const std::vector<std::string_view> known = detail::split(formats, '|');
  if (std::find(known.begin(), known.end(), output_format(known.front())) == known.end()) {
    refuse("--output", "a name that ends in " + detail::join({known.begin(), known.end()}, " or "));
  }
}

void Invocation::require_output(MeshKind kind) const {
  if (output_format() == ".csv" || !leads()) return;
  try {
    detail::check_xml_format(output_format(), kind);
  } catch (const Error& error) {
    throw UsageError(fmt::format("{}: {}", text("--output"), error.what()));
  }
}

void Invocation::protect_inputs(const std::vector<std::filesystem::path>& outputs) const {
  namespace fs = std::filesystem;
  // Only files of one size can be the same, which spares comparing each output with each input.
  std::multimap<std::uintmax_t, fs::path> existing;
  std::error_code error;
  for (const fs::path& output : outputs) {
    if (fs::is_regular_file(output, error)) existing.emplace(fs::file_size(output, error), output);
  }
  if (existing.empty() || !leads()) return;

  std::vector<fs::path> inputs;
  for (const char* option : {"INPUT", "--points", "--seeds"}) {
    for (const std::string& name : texts(option)) inputs.push_back(detail::to_path(name));
  }
  if (has("--colors")) inputs.push_back(ColorsArgument(text("--colors")).file);
  for (const fs::path& input : inputs) {
    for (const fs::path& file : detail::with_listed_files(input)) {
      for (auto [same, end] = existing.equal_range(fs::file_size(file, error)); same != end;
           ++same) {
        if (!fs::equivalent(same->second, file, error)) continue;
        detail::fail("the output {} would replace {}, which {}; choose another name for --output",
                     detail::to_utf8(same->second), detail::to_utf8(file),
                     file == input ? "is an input" : "is part of " + detail::to_utf8(input));
      }
    }
  }
}

void Invocation::write(const Table& table) {
  if (has("--output")) {
    progress_.stage("writing " + text("--output"));
    return vtkm_lite::write(table, path("--output"), io_);
  }
  progress_.clear();
  vtkm_lite::write(table, out_, io_);
}

void Invocation::write(const DataSet& data) {
  progress_.stage("writing " + text("--output"));
  vtkm_lite::write(data, path("--output"), io_);
  const std::vector<std::string> lost = left_out(data, path("--output"));
  if (!lost.empty()) note(fmt::format("{} does not keep {}", text("--output"), listed(lost)));
}

void Invocation::write(std::string_view bytes) {
  progress_.clear();
  if (has("--output")) {
    detail::write_atomically(path("--output"), [&](const detail::Sink& sink) { sink(bytes); });
  } else if (!(out_ << bytes).flush()) {
    detail::fail("standard output cannot be written");
  }
}

void Invocation::write_parts(
    const std::function<void(const std::function<void(const Table&)>&)>& produce) {
  const auto write_all = [&](const detail::Sink& sink) {
    bool first = true;
    produce([&](const Table& part) {
      detail::write_csv(Device::cpu(io_.threads), part, sink, std::exchange(first, false));
    });
  };
  if (has("--output")) return detail::write_atomically(path("--output"), write_all);
  write_all([&](std::string_view bytes) { write(bytes); });
}

ColorsArgument::ColorsArgument(const std::string& text) {
  constexpr std::string_view kExtension = ".json";
  if (const std::size_t at = detail::lower_case(text).find(".json:"); at != std::string::npos) {
    file = detail::to_path(text.substr(0, at + kExtension.size()));
    name = text.substr(at + kExtension.size() + 1);
  } else if (text.find_first_of("./\\") != std::string::npos) {
    file = detail::to_path(text);
  } else {
    name = text;
  }
}

}  // namespace vtkm_lite::cli
