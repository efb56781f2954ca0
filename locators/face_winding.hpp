#pragma once

// Makes the windings of a polyhedron's faces agree.
//
// Internal: this serves the layers above, and is not promised to users.

#include "locators/faces.hpp"

namespace vtkm_lite::internal {

/// Flags, in one byte for each face of an unstructured mesh. A hidden face is shared with another
/// cell, and a flipped one is listed with the wrong winding. The last two serve `align_faces`.
enum FaceMark : std::uint8_t { kHiddenFace = 1, kFlippedFace = 2, kReachedFace = 4, kDoneFace = 8 };

/// 1 if the faces run along a common edge in the same direction, -1 if in opposite directions, and
/// 0 if they have no common edge.
VTKM_LITE_HD inline int common_edge(const Face& a, const Face& b) {
  for (int i = 0; i < a.count; ++i) {
    const Id from = a.ids[i];
    const Id to = a.ids[(i + 1) % a.count];
    for (int j = 0; from != to && j < b.count; ++j) {
      if (b.ids[j] != from) continue;
      if (b.ids[(j + b.count - 1) % b.count] == to) return -1;
      if (b.ids[(j + 1) % b.count] == to) return 1;
    }
  }
  return 0;
}

/// Whether the faces run along each edge as often in one direction as in the other. It compares
/// sums of hashes, which takes linear time.
VTKM_LITE_HD inline bool are_wound_alike(const MeshView& mesh, const Cell& cell) {
  const auto hash = [](Id from, Id to) {
    const std::uint64_t ends =
        static_cast<std::uint64_t>(from) << 32 | static_cast<std::uint32_t>(to);
    const std::uint64_t once = ends * 0x9E3779B97F4A7C15;
    const std::uint64_t twice = (once ^ (once >> 32)) * 0xD6E8FEB86659FD93;
    return twice ^ (twice >> 32);
  };
  std::uint64_t sum = 0;
  for (int index = 0; index < face_count(mesh, cell); ++index) {
    const Face face = face_of(mesh, cell, index);
    for (int from = face.count - 1, to = 0; to < face.count; from = to++) {
      const Id a = face.point_id(cell, from);
      const Id b = face.point_id(cell, to);
      sum += hash(a, b) - hash(b, a);
    }
  }
  return sum == 0;
}

/// A polyhedron's faces may have any winding. This flood fill across their edges marks those that
/// must be flipped to agree with the first.
VTKM_LITE_HD inline void align_faces(const MeshView& mesh, const Cell& cell, std::uint8_t* marks) {
  if (are_wound_alike(mesh, cell)) return;
  const int faces = face_count(mesh, cell);
  marks[0] |= kReachedFace;
  for (bool spread = true; spread;) {
    spread = false;
    for (int known = 0; known < faces; ++known) {
      if ((marks[known] & (kReachedFace | kDoneFace)) != kReachedFace) continue;
      marks[known] |= kDoneFace;
      spread = true;
      const Face face = face_of(mesh, cell, known);
      for (int other = 0; other < faces; ++other) {
        if ((marks[other] & kReachedFace) != 0) continue;
        const int direction = common_edge(face, face_of(mesh, cell, other));
        if (direction == 0) continue;
        marks[other] |= kReachedFace;
        if ((direction > 0) != ((marks[known] & kFlippedFace) != 0)) marks[other] |= kFlippedFace;
      }
    }
  }
}

}  // namespace vtkm_lite::internal
