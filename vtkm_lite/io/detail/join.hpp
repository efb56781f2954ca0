#pragma once

#include <optional>
#include <vector>

#include "vtkm_lite/io/detail/mesh_cache.hpp"
#include "vtkm_lite/io/detail/piece.hpp"

// The result has every field of the pieces, as joined_fields.hpp describes.

namespace vtkm_lite::detail {

/// Pieces of any kinds, one after another in an unstructured mesh. Points are never merged.
[[nodiscard]] DataSet append(const Device& host, std::vector<Piece> pieces,
                             MeshCache* meshes = nullptr);

/// Structured pieces of one kind, as the grid that they fill. That is `whole`, or else the smallest
/// that holds them. `frame` places an image, whatever its pieces say.
[[nodiscard]] DataSet assemble(const Device& host, std::vector<Piece> pieces,
                               const std::optional<Extent>& whole, const ImageFrame& frame);

}  // namespace vtkm_lite::detail
