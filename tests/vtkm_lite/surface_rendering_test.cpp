#include "tests/support/errors.hpp"
#include "tests/vtkm_lite/pictures.hpp"

namespace vtkm_lite::test {
namespace {

constexpr Color kWhite{1, 1, 1};
constexpr Color kRed{1, 0, 0};

class Surfaces : public OnEachDevice {
 protected:
  [[nodiscard]] Actor plain(const Mesh& mesh, Mapper mapper = Mapper::surface,
                            Color color = kWhite) const {
    return {device(), DataSet(mesh), {.mapper = mapper, .color = color}};
  }

  [[nodiscard]] Picture draw(const Camera& camera, const std::vector<Actor>& actors,
                             int samples = 1) const {
    return picture_of(device(), camera, actors, {samples, {0, 0, 0}});
  }

  /// In pixels, of something white that faces the camera.
  [[nodiscard]] double area_of(const Actor& actor, const Camera& camera = from_above()) const {
    double sum = 0;
    for (const Pixel& pixel : draw(camera, {actor}, 16).pixels) sum += pixel.green / 255.0;
    return sum;
  }
};

VTKM_LITE_TEST_ON_EACH_DEVICE(Surfaces);

TEST_P(Surfaces, HaveTheSilhouetteAndDepthOfABox) {
  for (const Mesh& mesh :
       {box_image(2), lattice(CellType::tetrahedron, 3), lattice(CellType::polyhedron, 2)}) {
    for (const Mapper mapper : {Mapper::surface, Mapper::quads}) {
      Camera camera = kOblique;
      camera.parallel = mapper == Mapper::quads;
      const Picture picture = draw(camera, {plain(mesh, mapper)});
      for (Id pixel = 0; pixel < kPixels; ++pixel) {
        const ValueRange span = Sight(camera, pixel).within(kCube);
        ASSERT_EQ(picture.pixels[pixel].red > 0, span.low < span.high) << pixel;
        ASSERT_EQ(std::isfinite(picture.depths[pixel]), span.low < span.high);
        ASSERT_NEAR(span.low < span.high ? picture.depths[pixel] : span.low, span.low, 1e-5);
      }
    }
  }
}

TEST_P(Surfaces, LetNoRayThroughEdgesOrCorners) {
  // Every ray from above meets a corner, an edge or a diagonal, to within rounding.
  constexpr Id kSide = 17;
  for (const CellType type : {CellType::triangle, CellType::quad, CellType::polygon}) {
    MeshMaker sheet;
    for (Id i = 0; i < kSide * kSide; ++i) {
      const Id row = i / kSide;
      sheet.points.insert(sheet.points.end(),
                          {(i % kSide - 8) * 0.2, (row - 8) * 0.2, 0.3 * std::sin(i * i)});
    }
    for (Id i = 0; i < kSide * (kSide - 1); ++i) {
      if (i % kSide == kSide - 1) continue;
      if (type == CellType::quad) sheet.add(type, {i, i + 1, i + kSide + 1, i + kSide});
      if (type == CellType::triangle)
        sheet.add(CellType::triangle_strip, {i, i + 1, i + kSide, i + kSide + 1});
      if (type == CellType::polygon && i % kSide % 2 == 0)
        sheet.add(type, {i, i + 1, i + 2, i + kSide + 2, i + kSide + 1, i + kSide});
    }
    for (const Mapper mapper : {Mapper::surface, Mapper::quads}) {
      for (const double depth : draw(from_above(0.1), {plain(sheet.mesh(), mapper)}).depths)
        ASSERT_NEAR(depth, 1.05, 0.3001);
    }
  }
  const Camera inside{{0, 0, 0}, {1, 1, 1}, {0, 0, 1}, 150};
  for (const double depth : draw(inside, {plain(lattice(CellType::tetrahedron, 4))}).depths) {
    ASSERT_GT(depth, 0);
    ASSERT_LT(depth, 1.7321);
  }
}

TEST_P(Surfaces, DrawAQuadAsItsBilinearPatch) {
  const Mesh saddle = one_cell(CellType::quad, {-1, -1, 1, 1, -1, -1, 1, 1, 1, -1, 1, -1});
  const Picture patch = draw(kOblique, {plain(saddle, Mapper::quads)});
  int folded = 0;
  for (Id pixel = 0; pixel < kPixels; ++pixel) {
    // Solves z = x y along the ray.
    const Sight sight(kOblique, pixel);
    const auto [o, d] = sight;
    const double half = (o.x * d.y + o.y * d.x - d.z) / (2 * d.x * d.y);
    const double root = std::sqrt(half * half - (o.x * o.y - o.z) / (d.x * d.y));
    std::vector<double> depths;
    for (const double t : {-half - root, -half + root}) {
      if (std::fabs(sight.at(t).x) <= 1 && std::fabs(sight.at(t).y) <= 1) depths.push_back(t);
    }
    folded += depths.size() == 2 ? 1 : 0;
    ASSERT_EQ(std::isfinite(patch.depths[pixel]), !depths.empty()) << pixel;
    if (!depths.empty()) {
      ASSERT_NEAR(patch.depths[pixel], depths.front(), 1e-3);
    }
  }
  EXPECT_GT(folded, 3);
  const double top = from_above().position.z;
  EXPECT_NEAR(std::fabs(top - draw(from_above(), {plain(saddle)}).depths[pixel_at(0, 0)]), 1, 1e-5);
}

TEST_P(Surfaces, CoverTheAreaOfConcaveAndCurvedCells) {
  constexpr double kPixelsInUnit = 64;
  const Mesh notched = one_cell(
      CellType::polygon, {-1, -1, 0, 1, -1, 0, 1, 1, 0, 0.5, 1, 0, 0.5, -0.5, 0, -1, 0.2, 0});
  EXPECT_NEAR(area_of(plain(notched)), 2.275 * kPixelsInUnit, 1);
  const Mesh dart = one_cell(CellType::quad, {-1, -1, 0, 0, 0.1, 0, 1, -1, 0, 0, 1, 0});
  EXPECT_NEAR(area_of(plain(dart)), 0.9 * kPixelsInUnit, 1);
  const Mesh bulging = one_cell(CellType::quadratic_triangle, {-1, 0, 0, 1, 0, 0, 0, 1, 0, 0, -0.5,
                                                               0, 0.5, 0.5, 0, -0.5, 0.5, 0});
  EXPECT_NEAR(area_of(plain(bulging)), 1.5 * kPixelsInUnit, 1);
}

TEST_P(Surfaces, ShowTheTablesColoursWhereTheyFaceTheCamera) {
  DataSet data =
      with_field(Mesh::image({3, 2, 1}, {{-2, -2, 0}, {2, 4, 1}}), [](Point p) { return 5 + p.x; });
  data.add({"c", Association::cell, std::vector<std::int16_t>{3, -4, 6, 8}, 2});
  data.add({"nan", Association::cell, std::vector{7.0, std::nan("")}});
  Style style{.field = "f", .colors = ColorTable::preset("grayscale"), .range = ValueRange{4, 6}};
  style.colors.above = kRed;
  style.colors.nan = {0, 0, 1};
  const auto color = [&](Id x) {
    return draw(from_above(), {Actor(device(), data, style)}).pixels[pixel_at(x, 1)];
  };
  for (const Id x : {-12, -8, -3, 0, 5, 8})
    EXPECT_NEAR(color(x).green, (std::max)(0.0, 255 * (x + 8) / 16.0), 1) << x;
  EXPECT_EQ(difference(color(9), {255, 0, 0, 255}), 0);

  style.range = {0, 20};
  style.field = "c";
  EXPECT_NEAR(color(-3).red, 255 * 0.25, 1);
  style.field = "cell:c:1";
  EXPECT_NEAR(color(3).red, 255 * 0.4, 1);
  style.range = {1, 1000};
  style.log_scale = true;
  EXPECT_NEAR(color(3).red, 255 * std::log10(8) / 3, 1);

  style.range.reset();
  style.field = "nan";
  EXPECT_NEAR(color(-3).red, 127.5, 1) << "a constant field has the middle colour";
  EXPECT_EQ(difference(color(3), {0, 0, 255, 255}), 0);
}

TEST_P(Surfaces, LookTheSameAtAnyScaleAndOffset) {
  for (const Mapper mapper : {Mapper::surface, Mapper::wireframe, Mapper::volume}) {
    const auto picture = [&](double scale, const Point& offset) {
      const Mesh original = lattice(CellType::hexahedron, 2, 0.1);
      std::vector<double> points;
      for (Id i = 0; i < original.point_count(); ++i) {
        const Point p = original.point(i) * scale + offset;
        points.insert(points.end(), {p.x, p.y, p.z});
      }
      const Camera camera{kOblique.position * scale + offset, kOblique.target * scale + offset,
                          kOblique.up};
      return draw(camera,
                  {plain(Mesh::unstructured({std::move(points)}, original.cells()), mapper)})
          .pixels;
    };
    const std::vector<Pixel> expected = picture(1, {});
    EXPECT_GT(difference(expected, draw(kOblique, {}).pixels), 100);
    EXPECT_LE(difference(picture(1e-60, {}), expected), 1);
    EXPECT_LE(difference(picture(1e60, {}), expected), 1);
    EXPECT_LE(difference(picture(0.01, {4e5, 5.6e6, -300}), expected), 1);
  }
}

TEST_P(Surfaces, HideEachOtherByDepthInAnyOrder) {
  const Actor level = plain(level_square(1, 0));
  const Actor slope = plain(one_cell(CellType::quad, {-1, -1, -1, 1, -1, 1, 1, 1, 1, -1, 1, -1}),
                            Mapper::quads, kRed);
  const Picture picture = draw(from_above(), {level, slope});
  Picture swapped = draw(from_above(), {slope, level});
  // They meet along x = 0, where the one listed first shows.
  EXPECT_EQ(picture.pixels[pixel_at(0, 2)].green, 255);
  EXPECT_EQ(swapped.pixels[pixel_at(0, 2)].green, 0);
  for (Id y = -10; y <= 10; ++y) swapped.pixels[pixel_at(0, y)] = picture.pixels[pixel_at(0, y)];
  EXPECT_EQ(difference(picture.pixels, swapped.pixels), 0);
  EXPECT_EQ(picture.pixels[pixel_at(-1, 2)].green, 255);
  EXPECT_EQ(picture.pixels[pixel_at(1, 2)].green, 0);
  EXPECT_NEAR(picture.depths[pixel_at(4, 2)], from_above().position.z - 0.5, 1e-6);
}

TEST_P(Surfaces, ShowTheFirstOfFacesThatCoincide) {
  MeshMaker stack;
  stack.points = {-1, -1, 0, 1, -1, 0.5, 0, 1, 0};
  std::vector<double> values(9, 0.0);
  values[0] = 1;
  for (std::size_t k = 0; k < values.size(); ++k) stack.add(CellType::triangle, {0, 1, 2});
  DataSet data(stack.mesh());
  data.add({"c", Association::cell, values});
  const Style style{.field = "c", .colors = ColorTable::preset("grayscale")};
  EXPECT_GT(draw(from_above(), {Actor(device(), data, style)}).pixels[pixel_at(0, 0)].green, 128);
}

TEST_P(Surfaces, HideTheLinesBehindThemButNotThoseOnThem) {
  const Actor floor = plain(level_square(1, 0), Mapper::surface, kRed);
  const Actor diving = plain(one_cell(CellType::poly_line, {-1.5, 0, 0.5, 0, 0, 0, 1.5, 0, -0.5}));
  const Picture picture = draw(from_above(), {diving, floor});
  for (Id x = -11; x <= 11; ++x) {
    if (x != 8) {
      EXPECT_EQ(picture.pixels[pixel_at(x, 0)].green, x > 0 && x < 8 ? 0 : 255) << x;
    }
  }
  const Actor lying = plain(one_cell(CellType::line, {-0.9, -0.7, 0, 0.8, 0.9, 0}));
  const Picture alone = draw(kOblique, {lying}, 4);
  const Picture on_floor = draw(kOblique, {floor, lying}, 4);
  for (Id pixel = 0; pixel < kPixels; ++pixel)
    ASSERT_EQ(on_floor.pixels[pixel].green, alone.pixels[pixel].green);
}

TEST_P(Surfaces, AWireframeShowsJustTheEdgesThatCanBeSeen) {
  const Actor cage = plain(box_image(1), Mapper::wireframe);
  const Picture picture = draw(kOblique, {cage});
  const auto is_drawn = [&](const Picture& drawn, const Point& point) {
    Id best = 0;
    const auto gap = [&](Id pixel) {
      const Sight sight(kOblique, pixel);
      return distance(cross(point - sight.origin, sight.direction), {});
    };
    for (Id pixel = 1; pixel < kPixels; ++pixel) best = gap(pixel) < gap(best) ? pixel : best;
    return drawn.pixels[best].red > 0;
  };
  // The corner (-1, 1, -1) is at the back.
  for (const Point& middle : {Point{0, -1, 1},
                              {0, -1, -1},
                              {0, 1, 1},
                              {1, 0, 1},
                              {1, 0, -1},
                              {-1, 0, 1},
                              {1, 1, 0},
                              {1, -1, 0},
                              {-1, -1, 0}})
    EXPECT_TRUE(is_drawn(picture, middle));
  for (const Point& hidden : {Point{-1, 1, -1}, {-1, 0, -1}, {-1, 1, -0.5}})
    EXPECT_FALSE(is_drawn(picture, hidden));
  const Actor within =
      plain(one_cell(CellType::line, {-0.5, 0, -0.3, -0.5, 0, 0}), Mapper::wireframe);
  EXPECT_FALSE(is_drawn(picture, {-0.5, 0, -0.3}));
  EXPECT_TRUE(is_drawn(draw(kOblique, {cage, within}), {-0.5, 0, -0.3}));
}

TEST_P(Surfaces, LinesHaveTheirWidthAndAreAntialiased) {
  const Actor line = plain(one_cell(CellType::line, {-1.2, -0.5, 0, 1.2, 0.5, 0}));
  EXPECT_NEAR(area_of(line), 2.6 * 8 * 1.5 + std::numbers::pi * 0.75 * 0.75, 0.7);
  const auto is_partial = [](const Pixel& pixel) { return pixel.red > 20 && pixel.red < 235; };
  EXPECT_GT(std::ranges::count_if(draw(from_above(), {line}, 8).pixels, is_partial), 25);

  const Picture ball =
      draw(from_above(),
           {Actor(device(), DataSet(one_cell(CellType::vertex, {0, 0, 0})), {.point_size = 9})});
  EXPECT_EQ(std::ranges::count_if(ball.depths, [](double depth) { return depth < 9; }), 69);

  // It passes below the camera, and so runs from the horizon to the bottom of the picture.
  const Actor rail = plain(one_cell(CellType::line, {0, -1, -1e4, 0, -1, 1e4}));
  EXPECT_NEAR(area_of(rail, {{0, 0, 0}, {0, 0, -1}}), 1.5 * kHeight / 2 + 0.9, 0.5);
}

TEST_P(Surfaces, LeaveOutWhatHasNoPlace) {
  const Picture empty =
      picture_of(device(), {}, {plain({}), plain({}, Mapper::volume)}, {3, {1, 0.5F, 0, 0.2F}});
  EXPECT_LE(difference(empty.pixels, std::vector(kPixels, Pixel{255, 128, 0, 51})), 3);
  MeshMaker maker;
  maker.points = {0, 0, 0, 1, 0, 0, 0, 1, 0, std::nan(""), 0, 0, 1e9, 0, 0};
  maker.add(CellType::triangle, {0, 1, 2});
  maker.add(CellType::triangle, {0, 2, 3});
  maker.add(CellType::line, {1, 3});
  EXPECT_NEAR(area_of(plain(maker.mesh())), 32, 0.6);
  EXPECT_EQ(plain(maker.mesh()).bounds().high, (Point{1, 1, 0}));
}

TEST(Camera, FitsABoxIntoThePicture) {
  const Box box{{3, -2, 7}, {4, 3, 9}};
  const Actor actor(Device::cpu(1), DataSet(Mesh::image({2, 2, 2}, {box.low, box.high - box.low})));
  for (const bool parallel : {false, true}) {
    Camera camera = kOblique;
    camera.parallel = parallel;
    Canvas canvas(Device::cpu(1), 100, 100);
    canvas.draw(camera.fitted(box, 1, 0.25), {actor});
    Id left = 100;
    Id right = 0;
    Id pixel = 0;
    for (const double depth : canvas.depths()) {
      const Id column = pixel++ % 100;
      if (std::isinf(depth)) continue;
      left = (std::min)(left, column);
      right = (std::max)(right, column + 1);
    }
    EXPECT_NEAR(left, 4, 1);
    EXPECT_NEAR(right, 72, 1);
  }
}

TEST(Canvas, RefusesWhatItCannotDraw) {
  const Device cpu = Device::cpu(1);
  EXPECT_TRUE(fails_with([&] { Canvas(cpu, 100000, 100000); }, {"16384", "100000x100000"}));
  EXPECT_TRUE(fails_with([&] { Canvas(cpu, 4, 0); }, {"4x0"}));
  EXPECT_TRUE(fails_with([&] { Canvas(cpu, 4, 4, {0}); }, {"samples"}));
  Canvas canvas(cpu, 4, 4);
  EXPECT_TRUE(fails_with([&] { canvas.draw({{0, 0, 0}}, {}); }, {"position and target"}));
  EXPECT_TRUE(fails_with([&] { canvas.draw({.up = {0, 0, 1}}, {}); }, {"line of sight"}));
  const DataSet data = with_field(box_image(1), [](Point) { return -1.0; });
  EXPECT_TRUE(fails_with([&] { Actor(cpu, data, {.field = "g"}); }, {"'g'", "f"}));
  EXPECT_TRUE(fails_with([&] { Actor(cpu, data, {.field = "f:1"}); }, {"components 0 to 0"}));
  EXPECT_TRUE(
      fails_with([&] { Actor(cpu, data, {.field = "f", .log_scale = true}); }, {"above 0"}));
  EXPECT_TRUE(fails_with([&] { Actor(cpu, data, {.line_width = 1e9}); }, {"256"}));
}

void expect_the_cpus_pictures(const Device& other, Id width, Id height) {
  const auto wave = [](Point p) { return std::sin(3 * p.x) * std::cos(2 * p.y) + p.z * p.z; };
  const auto holed = [](Id cube) { return cube % 7 != 3; };
  for (const Mesh& mesh :
       {box_image(12), lattice(CellType::tetrahedron, 12, 0.05, holed),
        lattice(CellType::hexahedron, 12, 0.05, holed), lattice(CellType::polyhedron, 5, 0.1)}) {
    for (const Mapper mapper :
         {Mapper::surface, Mapper::quads, Mapper::wireframe, Mapper::volume}) {
      const auto picture = [&](const Device& device) {
        Canvas canvas(device, width, height);
        canvas.draw(kOblique, {Actor(device, with_field(mesh, wave).on(device), {mapper, "f"})});
        return canvas.image().pixels;
      };
      const std::vector<Pixel> cpu = picture(Device::cpu());
      const std::vector<Pixel> others = picture(other);
      // A ray that passes within rounding of an outline may fall on either side of it.
      int different = 0;
      for (std::size_t i = 0; i < cpu.size(); ++i)
        different += difference(cpu[i], others[i]) > 1 ? 1 : 0;
      EXPECT_LE(different, width * height / 30000) << static_cast<int>(mapper);
    }
  }
}

TEST(Canvas, TilesOfRaysAgreeWithSingleOnes) { expect_the_cpus_pictures(Device::debug(), 61, 43); }

using CudaPictures = OnCuda;

TEST_F(CudaPictures, AgreeWithTheCpuWithinRounding) {
  expect_the_cpus_pictures(Device::cuda(), 640, 480);
  Canvas canvas(Device::cuda(), 4, 4);
  EXPECT_TRUE(fails_with([&] { canvas.draw({}, {Actor(Device::cpu(1), {})}); }, {"own Device"}));
}

}  // namespace
}  // namespace vtkm_lite::test
