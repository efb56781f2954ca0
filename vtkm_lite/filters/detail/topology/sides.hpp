#pragma once

// A side is a face, an edge or a point of a cell. Two sides are equal if they have the same set of
// point ids.

#include "locators/faces.hpp"
#include "vtkm_lite/filters/regions.hpp"

namespace vtkm_lite::detail {

VTKM_LITE_HD VTKM_LITE_INLINE std::uint64_t mix_bits(std::uint64_t value) {
  value *= 0x9E3779B97F4A7C15;
  return (value ^ (value >> 32)) * 0xD6E8FEB86659FD93;
}

/// A side's distinct point ids in increasing order, padded with `kNone`. A side with more than four
/// has its lowest id, a hash, its size and `kLarge` instead, so equal keys do not prove that two
/// such sides are equal.
struct SideKey {
  static constexpr Id kNone = (std::numeric_limits<Id>::max)();
  static constexpr Id kLarge = -1;

  Id a;
  Id b;
  Id c;
  Id d;

  VTKM_LITE_HD static VTKM_LITE_INLINE SideKey of(Id w, Id x, Id y, Id z) {
    auto [a, b, c, d] = sorted(w, x, y, z);
    // Without branches, so that a loop over many sides becomes vector code.
    const bool repeats[] = {a == b, b == c, c == d};
    d = repeats[2] ? kNone : d;
    c = repeats[1] ? d : c;
    d = repeats[1] ? kNone : d;
    return {a, repeats[0] ? c : b, repeats[0] ? d : c, repeats[0] ? kNone : d};
  }

  /// Sorts the ids, but unlike `of` does not remove repeats.
  VTKM_LITE_HD static VTKM_LITE_INLINE SideKey sorted(Id a, Id b, Id c, Id d) {
    order(a, b);
    order(c, d);
    order(a, c);
    order(b, d);
    order(b, c);
    return {a, b, c, d};
  }

  VTKM_LITE_HD static SideKey none() { return {kNone, kNone, kNone, kNone}; }
  [[nodiscard]] VTKM_LITE_HD bool is_none() const { return a == kNone; }
  [[nodiscard]] VTKM_LITE_HD bool has_area() const { return c != kNone; }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE std::uint64_t hash() const {
    return mix_bits(linear_hash());
  }

  /// Use only its high bits. They spread the sides of a regular mesh more evenly than a random
  /// hash.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE std::uint64_t linear_hash() const {
    return pair(a, b) * 0xC2B059E4A56DD3E7 + pair(c, d) * 0x2920919BA07E5003;
  }

  VTKM_LITE_HD bool operator==(const SideKey& other) const {
    return pair(a, b) == pair(other.a, other.b) && pair(c, d) == pair(other.c, other.d);
  }

 private:
  /// For adjacent members, this compiles to one 64-bit load.
  VTKM_LITE_HD static VTKM_LITE_INLINE std::uint64_t pair(Id low, Id high) {
    return std::uint64_t{static_cast<std::uint32_t>(high)} << 32 | static_cast<std::uint32_t>(low);
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE void order(Id& low, Id& high) {
    const Id least = lesser(low, high);
    high = greater(low, high);
    low = least;
  }
};

/// The cell behind a face of a grid's cell, or -1. The faces are at the low and the high end of x,
/// then of y, then of z.
VTKM_LITE_HD VTKM_LITE_INLINE Id grid_neighbor(const MeshView& mesh, Vec3<Id> at, int face) {
  const Vec3<Id> size = mesh.cell_dimensions();
  const Id moved = at[face / 2] += face % 2 == 0 ? -1 : 1;
  return moved < 0 || moved == size[face / 2] ? -1 : MeshView::flatten(at, size);
}

/// Whether a corner of a face has the point of an earlier one. In a very large face, where that
/// search would be quadratic, only its neighbours count.
VTKM_LITE_HD inline bool is_repeated(const Cell& cell, const Face& face, int corner) {
  constexpr int kLargeFace = 64;
  const Id point = face.point_id(cell, corner);
  if (face.count > kLargeFace) return point == face.point_id(cell, (corner + 1) % face.count);
  for (int k = 0; k < corner; ++k) {
    if (face.point_id(cell, k) == point) return true;
  }
  return false;
}

VTKM_LITE_HD VTKM_LITE_NOINLINE inline SideKey face_key(const Cell& cell, const Face& face) {
  const Id first = face.point_id(cell, 0);
  Id some[4] = {first, first, first, first};
  Id lowest = first;
  Id size = 0;
  std::uint64_t sum = 0;
  for (int k = 0; k < face.count; ++k) {
    const Id point = face.point_id(cell, k);
    if (is_repeated(cell, face, k)) continue;
    some[size++ % 4] = point;
    lowest = lesser(lowest, point);
    sum += mix_bits(static_cast<std::uint64_t>(point));
  }
  if (size <= 4) return SideKey::of(some[0], some[1], some[2], some[3]);
  return {lowest, static_cast<Id>(sum >> 33), size, SideKey::kLarge};
}

/// Enumerates the sides through which a mesh's cells can be joined. With `Through::faces`, a
/// solid's sides are its faces in the order of `face_of`, and a face without area has no key.
struct Sides {
  MeshView mesh;
  Through through;
  /// The fast path, for a mesh of one fixed solid type: the number of faces, or else zero. The two
  /// words below list them, each face as four nodes of one hexadecimal digit.
  int listed_faces;
  int nodes_per_cell;
  std::uint64_t first_four_faces;
  std::uint64_t other_faces;

  static Sides of(const MeshView& unstructured, Through through) {
    Sides sides{unstructured, through, 0, 0, 0, 0};
    const CellType type = sides.mesh.only_type;
    if (through != Through::faces || shape_of(type).dimension != 3 || is_polyhedral(type)) {
      return sides;
    }
    const Id nodes[] = {0, 1, 2, 3, 4, 5, 6, 7};
    MeshView model = sides.mesh;
    model.connectivity = nodes;
    const Cell cell = model.cell(0);
    sides.nodes_per_cell = cell.count;
    sides.listed_faces = face_count(model, cell);
    for (int index = 0; index < sides.listed_faces; ++index) {
      const Face face = face_of(model, cell, index);
      for (int k = 0; k < 4; ++k) {
        const auto node = static_cast<std::uint64_t>(face.point_id(cell, k % face.count));
        (index < 4 ? sides.first_four_faces : sides.other_faces) |= node
                                                                    << (index % 4 * 16 + 4 * k);
      }
    }
    return sides;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE int count(Id cell) const {
    return listed_faces > 0 ? listed_faces : count_any(cell);
  }

  struct Corners {
    Id a, b, c, d;
  };

  /// The point ids of a listed face. A triangle repeats one.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Corners corners(Id cell, int index) const {
    const auto nodes = static_cast<std::uint32_t>((index < 4 ? first_four_faces : other_faces) >>
                                                  ((index & 3) * 16));
    const Id* ids = mesh.connectivity + cell * nodes_per_cell;
    return {ids[nodes & 15], ids[nodes >> 4 & 15], ids[nodes >> 8 & 15], ids[nodes >> 12 & 15]};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE SideKey key(Id cell, int index) const {
    if (listed_faces == 0) return key_any(cell, index);
    const auto [a, b, c, d] = corners(cell, index);
    const SideKey key = SideKey::of(a, b, c, d);
    return key.has_area() ? key : SideKey::none();
  }

  /// Whether side `index` of `cell`, whose key is `known`, is side `other_index` of `other`.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool same(const SideKey& known, Id cell, int index,
                                                        Id other, int other_index) const {
    return key(other, other_index) == known &&
           (known.d != SideKey::kLarge || is_subset(cell, index, other, other_index));
  }

 private:
  // In the general path, a cell's sides are first its whole faces, if `by_face`, and then, if
  // `by_corner`, the edge or point at each corner of each face.
  [[nodiscard]] VTKM_LITE_HD bool by_face(int dimension) const {
    return through == Through::faces || dimension < 2;
  }
  [[nodiscard]] VTKM_LITE_HD bool by_corner(int dimension) const {
    return through == Through::edges || dimension < 3;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE int count_any(Id id) const {
    const Cell cell = mesh.cell(id);
    if (through == Through::points) return cell.count;
    const int dimension = shape_of(cell.type).dimension;
    const int faces = face_count(mesh, cell);
    int total = by_face(dimension) ? faces : 0;
    for (int k = 0; by_corner(dimension) && k < faces; ++k) total += face_of(mesh, cell, k).count;
    return total;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE SideKey key_any(Id id, int index) const {
    const Cell cell = mesh.cell(id);
    if (through == Through::points) {
      return {cell.point_id(index), SideKey::kNone, SideKey::kNone, SideKey::kNone};
    }
    const int dimension = shape_of(cell.type).dimension;
    const int faces = by_face(dimension) ? face_count(mesh, cell) : 0;
    if (index < faces) {
      const SideKey key = face_key(cell, face_of(mesh, cell, index));
      return dimension < 2 || key.has_area() ? key : SideKey::none();
    }
    int corner = index - faces;
    Face face = face_of(mesh, cell, 0);
    if (dimension < 3) {  // Its faces are all of one size, and may be very many.
      face = face_of(mesh, cell, corner / face.count);
      corner %= face.count;
    }
    for (int next = 1; corner >= face.count; ++next) {
      corner -= face.count;
      face = face_of(mesh, cell, next);
    }
    const Id from = face.point_id(cell, corner);
    if (dimension < 2) return SideKey::of(from, from, from, from);
    const Id to = face.point_id(cell, (corner + 1) % face.count);
    // The faces of a fixed shape run along each of its edges once in each direction.
    const bool repeated = dimension == 3 && cell.type != CellType::polyhedron && from > to;
    return from == to || repeated ? SideKey::none() : SideKey::of(from, to, to, to);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE bool is_subset(Id id, int index, Id other_id,
                                                               int other_index) const {
    const Cell cell = mesh.cell(id);
    const Cell other = mesh.cell(other_id);
    const Face face = face_of(mesh, cell, index);
    const Face other_face = face_of(mesh, other, other_index);
    // Each search spreads both ways from the last match, as the faces run round the same outline.
    const int count = other_face.count;
    for (int k = 0, last = 0; k < face.count; ++k) {
      const Id point = face.point_id(cell, k);
      int at = last;
      for (int tried = 1; other_face.point_id(other, at) != point; ++tried) {
        if (tried == count) return false;
        at = (tried % 2 == 1 ? last + tried / 2 + 1 : last + count - tried / 2) % count;
      }
      last = at;
    }
    return true;
  }
};

}  // namespace vtkm_lite::detail
