#include "vtkm_lite/io/detail/mesh_cache.hpp"

#include <algorithm>

#include "vtkm_lite/detail/meshes.hpp"

namespace vtkm_lite::detail {
namespace {

/// A hash only shortens the search, so a sample of the bytes will do.
std::size_t hash_of_start(std::string_view bytes) {
  return std::hash<std::string_view>()(bytes.substr(0, 1024));
}

}  // namespace

Mesh MeshCache::mesh_of(const Source& source, const std::function<Mesh()>& make) {
  return *std::static_pointer_cast<const Mesh>(
      made_of("mesh", source, [&] { return std::make_shared<const Mesh>(make()); }));
}

std::shared_ptr<const Cells> MeshCache::cells_of(const Source& source,
                                                 const std::function<Cells()>& make) {
  return std::static_pointer_cast<const Cells>(
      made_of("cells", source, [&] { return std::make_shared<const Cells>(make()); }));
}

MeshCache::Part MeshCache::find_start(std::string_view kind, std::string_view text) {
  return find(hash_of_start(text), [&](const Entry& entry) {
    return entry.kind == kind && text.starts_with(entry.bytes.front());
  });
}

void MeshCache::keep_start(std::string_view kind, std::string_view text, std::size_t length,
                           Part part) {
  Entry entry{std::string(kind), {}, {}, {}, std::move(part)};
  entry.bytes.emplace_back(text.substr(0, length));
  keep(hash_of_start(text), std::move(entry));
}

MeshCache::Part MeshCache::made_of(std::string_view kind, const Source& source,
                                   const std::function<Part()>& make) {
  std::size_t hash = source.pieces.size();
  for (const std::string_view bytes : source.bytes)
    hash = hash * 31 + bytes.size() + hash_of_start(bytes);
  for (const Part& part : source.parts) hash = hash * 31 + std::hash<Part>()(part);

  Part made = find(hash, [&](const Entry& entry) {
    return entry.kind == kind && entry.parts == source.parts &&
           std::equal(entry.bytes.begin(), entry.bytes.end(), source.bytes.begin(),
                      source.bytes.end()) &&
           std::ranges::equal(entry.pieces, source.pieces, same_mesh);
  });
  if (made) return made;
  made = make();
  keep(hash, {std::string(kind),
              {source.bytes.begin(), source.bytes.end()},
              source.pieces,
              source.parts,
              made});
  return made;
}

MeshCache::Part MeshCache::find(std::size_t hash,
                                const std::function<bool(const Entry&)>& matches) {
  std::vector<std::shared_ptr<Entry>> candidates;
  {
    const std::scoped_lock lock(mutex_);
    for (auto [entry, end] = entries_.equal_range(hash); entry != end; ++entry)
      candidates.push_back(entry->second);
  }
  for (const std::shared_ptr<Entry>& entry : candidates) {
    if (!matches(*entry)) continue;
    const std::scoped_lock lock(mutex_);
    entry->used = true;
    return entry->made;
  }
  return nullptr;
}

void MeshCache::keep(std::size_t hash, Entry entry) {
  const std::scoped_lock lock(mutex_);
  entries_.emplace(hash, std::make_shared<Entry>(std::move(entry)));
}

void MeshCache::end_step() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [](const auto& entry) { return !entry.second->used; });
  for (auto& [hash, entry] : entries_) entry->used = false;
}

}  // namespace vtkm_lite::detail
