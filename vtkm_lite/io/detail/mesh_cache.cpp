#include "vtkm_lite/io/detail/mesh_cache.hpp"

#include <algorithm>

#include "vtkm_lite/detail/meshes.hpp"

namespace vtkm_lite::detail {

Mesh MeshCache::mesh_of(const Source& source, const std::function<Mesh()>& make) {
  // The hash only shortens the search, so a sample of the bytes will do.
  std::size_t hash = source.pieces.size();
  for (const std::string_view bytes : source.bytes)
    hash = hash * 31 + bytes.size() + std::hash<std::string_view>()(bytes.substr(0, 1024));

  std::vector<std::shared_ptr<Entry>> candidates;
  {
    const std::scoped_lock lock(mutex_);
    for (auto [entry, end] = entries_.equal_range(hash); entry != end; ++entry)
      candidates.push_back(entry->second);
  }
  for (const std::shared_ptr<Entry>& entry : candidates) {
    if (!std::equal(entry->bytes.begin(), entry->bytes.end(), source.bytes.begin(),
                    source.bytes.end()) ||
        !std::ranges::equal(entry->pieces, source.pieces, same_mesh))
      continue;
    const std::scoped_lock lock(mutex_);
    entry->used = true;
    return entry->mesh;
  }
  const auto entry = std::make_shared<Entry>(
      Entry{{source.bytes.begin(), source.bytes.end()}, source.pieces, make()});
  const std::scoped_lock lock(mutex_);
  entries_.emplace(hash, entry);
  return entry->mesh;
}

void MeshCache::end_step() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [](const auto& entry) { return !entry.second->used; });
  for (auto& [hash, entry] : entries_) entry->used = false;
}

}  // namespace vtkm_lite::detail
