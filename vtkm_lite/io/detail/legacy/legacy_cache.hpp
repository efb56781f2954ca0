#pragma once

#include <memory>
#include <string>
#include <type_traits>

#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/legacy/legacy_scanner.hpp"
#include "vtkm_lite/io/detail/mesh_cache.hpp"

namespace vtkm_lite::detail {

/// Takes the sections of a file's mesh from the last time step, where their bytes are the same.
class LegacyCache {
 public:
  /// Without a `cache`, everything is decoded.
  LegacyCache(MeshCache* cache, LegacyScanner& in) : cache_(cache), in_(in) {}

  /// What `decode` takes from the scanner. `kind` is all else that it depends on.
  template <class Decode, class Result = std::invoke_result_t<Decode>>
  Result section(std::string kind, const Decode& decode) {
    if (cache_ == nullptr) return decode();
    kind += in_.binary() ? " binary" : " ascii";
    const std::string_view text = in_.rest();
    auto known = std::static_pointer_cast<const Section<Result>>(cache_->find_start(kind, text));
    if (known) {
      in_.skip(known->length);
    } else {
      Result result = decode();
      known = std::make_shared<const Section<Result>>(
          Section<Result>{std::move(result), text.size() - in_.rest().size()});
      // The scanner looked ahead for the end of a number and for METADATA, so the next word counts.
      std::string_view after = in_.rest();
      take_word(after);
      if (!after.empty()) cache_->keep_start(kind, text, text.size() - after.size() + 1, known);
    }
    sections_.push_back(known);
    return known->result;
  }

  /// What `make` makes of the sections so far, in a file of this version.
  Mesh mesh(std::string_view version, const std::function<Mesh()>& make) {
    if (cache_ == nullptr) return make();
    return cache_->mesh_of({.bytes = {version}, .parts = sections_}, make);
  }

 private:
  template <class Result>
  struct Section {
    Result result;
    std::size_t length;
  };

  MeshCache* cache_;
  LegacyScanner& in_;
  std::vector<MeshCache::Part> sections_;
};

}  // namespace vtkm_lite::detail
