// VTK's names for cell types, for messages.

#include "locators/cell_type.hpp"

#include <map>

namespace vtkm_lite {

std::string cell_type_name(CellType type) {
  static const std::map<int, const char*> kNames = {{0, "EmptyCell"},
                                                    {1, "Vertex"},
                                                    {2, "PolyVertex"},
                                                    {3, "Line"},
                                                    {4, "PolyLine"},
                                                    {5, "Triangle"},
                                                    {6, "TriangleStrip"},
                                                    {7, "Polygon"},
                                                    {8, "Pixel"},
                                                    {9, "Quad"},
                                                    {10, "Tetra"},
                                                    {11, "Voxel"},
                                                    {12, "Hexahedron"},
                                                    {13, "Wedge"},
                                                    {14, "Pyramid"},
                                                    {15, "PentagonalPrism"},
                                                    {16, "HexagonalPrism"},
                                                    {21, "QuadraticEdge"},
                                                    {22, "QuadraticTriangle"},
                                                    {23, "QuadraticQuad"},
                                                    {24, "QuadraticTetra"},
                                                    {25, "QuadraticHexahedron"},
                                                    {26, "QuadraticWedge"},
                                                    {27, "QuadraticPyramid"},
                                                    {28, "BiQuadraticQuad"},
                                                    {29, "TriQuadraticHexahedron"},
                                                    {30, "QuadraticLinearQuad"},
                                                    {31, "QuadraticLinearWedge"},
                                                    {32, "BiQuadraticQuadraticWedge"},
                                                    {33, "BiQuadraticQuadraticHexahedron"},
                                                    {34, "BiQuadraticTriangle"},
                                                    {35, "CubicLine"},
                                                    {36, "QuadraticPolygon"},
                                                    {37, "TriQuadraticPyramid"},
                                                    {41, "ConvexPointSet"},
                                                    {42, "Polyhedron"},
                                                    {68, "LagrangeCurve"},
                                                    {69, "LagrangeTriangle"},
                                                    {70, "LagrangeQuadrilateral"},
                                                    {71, "LagrangeTetrahedron"},
                                                    {72, "LagrangeHexahedron"},
                                                    {73, "LagrangeWedge"},
                                                    {74, "LagrangePyramid"},
                                                    {75, "BezierCurve"},
                                                    {76, "BezierTriangle"},
                                                    {77, "BezierQuadrilateral"},
                                                    {78, "BezierTetrahedron"},
                                                    {79, "BezierHexahedron"},
                                                    {80, "BezierWedge"},
                                                    {81, "BezierPyramid"}};
  const int number = static_cast<int>(type);
  const auto name = kNames.find(number);
  return name == kNames.end() ? "Type" + std::to_string(number) : name->second;
}

}  // namespace vtkm_lite
