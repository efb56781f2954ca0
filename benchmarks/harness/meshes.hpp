#pragma once

#include <string>

#include "benchmarks/harness/values.hpp"

namespace harness {

enum class Structure : std::uint8_t { unstructured, uniform, rectilinear };

/// Tetrahedra or hexahedra, in VTK's node order. A grid lists its points and cells too.
struct Mesh {
  std::string name;
  int corners = 8;
  Values<Point> points;
  Values<std::int32_t> connectivity;
  Structure structure = Structure::unstructured;
  std::vector<float> axis;  ///< The coordinates of a grid, which are the same along x, y and z.
  Place low{0, 0, 0};
  Place high{1, 1, 1};
  bool fills_box = true;
  int pieces = 1;  ///< Boxes, stacked along z, that make up a generated mesh.

  [[nodiscard]] std::size_t cell_count() const { return connectivity.size() / corners; }
  [[nodiscard]] const Point& corner(std::size_t cell, int index) const {
    return points[connectivity[cell * corners + index]];
  }
  [[nodiscard]] Place position(std::size_t cell, const Place& parametric) const;
};

/// Crowds [0, 1] towards 0, where steps are 1,100 times as short as at 1.
double grade(double t);

/// `hex`, `tet`, `graded`, `slabs`, `uniform` or `rectilinear`, on a lattice of `side`^3 cubes; or
/// `layer`. Any other name is the file `folder`/`name`.mesh, refined until it has at least `side`^3
/// cells.
Mesh make_mesh(const std::string& name, int side, const std::string& folder);

}  // namespace harness
