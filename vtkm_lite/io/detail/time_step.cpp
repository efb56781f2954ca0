#include "vtkm_lite/io/detail/time_step.hpp"

#include <algorithm>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/io/detail/blocks.hpp"
#include "vtkm_lite/io/detail/joined_fields.hpp"
#include "vtkm_lite/io/detail/piece.hpp"

namespace vtkm_lite::detail {
namespace {

struct RunEntry : StepEntry {
  int restarts;  ///< How often the times had gone back before this entry.
};

/// The entries of one part that have one mesh.
struct Pool {
  DataSet data;
  const RunEntry* first;
  int restarts;  ///< Those of its last entry.

  void add(const RunEntry& entry, const DataSet& later) {
    for (const Field& field : later.fields()) data.add(field);
    std::erase_if(data.metadata().field_data, [&](const FieldData& array) {
      return later.metadata().find(array.name) != nullptr;
    });
    overrule(data.metadata(), later.metadata());
    check_field_count(data.fields().size());
    restarts = entry.restarts;
  }
};

std::vector<Pool> pools_of(const Reading& reading, const std::vector<RunEntry>& entries) {
  Paths paths;
  FileNumbers numbers;
  std::vector<std::size_t> file_of_entry;
  for (const RunEntry& entry : entries)
    file_of_entry.push_back(numbers.number_of(entry.file, paths));
  const std::vector<DataSet> files = read_each(
      reading, paths, [&](const Reading& own, std::size_t i) { return read_file(own, paths[i]); });

  std::vector<Pool> pools;
  std::map<std::size_t, std::string_view> part_of_file;
  std::map<std::string_view, int> last_restart;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    check_interrupt();
    const RunEntry& entry = entries[i];
    // A file that two parts list would double its cells.
    if (part_of_file.try_emplace(file_of_entry[i], entry.part).first->second != entry.part)
      continue;
    last_restart[entry.part] = entry.restarts;
    const DataSet& data = files[file_of_entry[i]];
    const auto pool = std::ranges::find_if(pools, [&](const Pool& each) {
      return each.first->part == entry.part &&
             same_geometry(reading.host, each.data.mesh(), data.mesh());
    });
    if (pool != pools.end()) {
      pool->add(entry, data);
    } else {
      pools.push_back({data, &entry, entry.restarts});
    }
  }
  std::erase_if(pools,
                [&](const Pool& pool) { return pool.restarts != last_restart[pool.first->part]; });
  return pools;
}

DataSet read_step(Reading reading, std::vector<RunEntry> entries) {
  reading.role = Role::step;
  // Pooling compares whole meshes, so several files cannot be divided among readers.
  if (entries.size() > 1 && std::exchange(reading.share, {}).reader > 0) return {};

  std::vector<std::string> names;
  std::map<std::string, std::size_t> numbers;
  for (const RunEntry& entry : entries) {
    if (numbers.try_emplace(entry.name, names.size()).second) names.push_back(entry.name);
  }
  const bool named = names.size() > 1 && !numbers.contains("");
  const bool choosing = !reading.options.blocks.empty();
  if (named) {
    const std::vector<bool> chosen = choose_blocks(reading, names);
    std::erase_if(entries, [&](const RunEntry& entry) { return !chosen[numbers[entry.name]]; });
    reading.options.blocks.clear();
  }
  std::vector<BlockPiece> pieces;
  for (Pool& pool : pools_of(reading, entries))
    pieces.push_back({std::move(pool.data), numbers[pool.first->name]});
  // Names on a single mesh are those of its fields.
  if (named && (pieces.size() > 1 || choosing))
    return join_blocks(reading, names, std::move(pieces));
  return join_with_own_blocks(reading, std::move(pieces));
}

}  // namespace

std::size_t FileNumbers::number_of(const std::filesystem::path& path, Paths& files) {
  check_interrupt();
  std::error_code error;
  std::filesystem::path real = std::filesystem::canonical(path, error);
  if (error) real = path.lexically_normal();
  const auto [entry, added] = numbers_.try_emplace(std::move(real), files.size());
  if (added) files.push_back(path);
  return entry->second;
}

std::vector<StoredStep> steps_of(const std::vector<StepEntry>& entries) {
  if (entries.empty()) fail("it lists no data sets");
  std::map<double, std::vector<RunEntry>> of_time;
  double previous = entries.front().time;
  int restarts = 0;
  for (const StepEntry& entry : entries) {
    if (entry.time < std::exchange(previous, entry.time)) ++restarts;
    RunEntry& added = of_time[entry.time].emplace_back(RunEntry{entry, restarts});
    if (is_named_as_block_list(entry.file)) added.name.clear();  // It names its own blocks.
  }
  std::vector<StoredStep> steps;
  for (auto& [time, some] : of_time) {
    steps.push_back({time, [own = std::move(some)](const Reading& reading) {
                       return read_step(reading, own);
                     }});
  }
  return steps;
}

Paths files_of(const std::vector<StepEntry>& entries) {
  Paths files;
  for (const StepEntry& entry : entries) files.push_back(entry.file);
  return files;
}

DataSet read_first_step(const Reading& reading, const std::vector<StepEntry>& entries) {
  if (reading.role == Role::step) fail("a time step cannot itself be a collection");
  if (reading.role == Role::block) fail("a block cannot be a collection of time steps");
  return steps_of(entries).front().read(reading);
}

}  // namespace vtkm_lite::detail
