#include "vtkm_lite/io/detail/time_step.hpp"

#include <algorithm>
#include <map>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/io/detail/join.hpp"
#include "vtkm_lite/io/detail/joined_fields.hpp"

namespace vtkm_lite::detail {
namespace {

/// The entries of one part that have one mesh.
struct Pool {
  DataSet data;
  std::string_view part;
  int restarts;  ///< The `StepEntry::restarts` of its last entry.

  void add(const StepEntry& entry, const DataSet& later) {
    for (const Field& field : later.fields()) data.add(field);
    std::erase_if(data.metadata().field_data, [&](const FieldData& array) {
      return later.metadata().find(array.name) != nullptr;
    });
    overrule(data.metadata(), later.metadata());
    check_field_count(data.fields().size());
    restarts = entry.restarts;
  }
};

}  // namespace

DataSet join_step(const Device& host, const std::vector<StepEntry>& entries,
                  const std::vector<DataSet>& files) {
  std::vector<Pool> pools;
  std::map<std::size_t, std::string_view> part_of_file;
  std::map<std::string_view, int> last_restart;
  for (const StepEntry& entry : entries) {
    check_interrupt();
    // A file that two parts list would double its cells.
    if (part_of_file.try_emplace(entry.file, entry.part).first->second != entry.part) continue;
    last_restart[entry.part] = entry.restarts;
    const DataSet& data = files.at(entry.file);
    const auto pool = std::ranges::find_if(pools, [&](const Pool& each) {
      return each.part == entry.part && same_geometry(host, each.data.mesh(), data.mesh());
    });
    if (pool != pools.end()) {
      pool->add(entry, data);
    } else {
      pools.push_back({data, entry.part, entry.restarts});
    }
  }
  std::vector<Piece> pieces;
  for (Pool& pool : pools) {
    if (pool.restarts == last_restart[pool.part]) pieces.push_back({std::move(pool.data)});
  }
  return append(host, std::move(pieces));
}

}  // namespace vtkm_lite::detail
