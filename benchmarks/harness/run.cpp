#include <charconv>
#include <chrono>
#include <cstdio>
#include <map>
#include <sstream>
#include <stdexcept>

#include "benchmarks/harness/cases.hpp"

namespace harness {
namespace {

constexpr const char* kUsage = R"(Usage: %s [--OPTION=VALUE ...] [CASE ...]

Cases, each with an optional :SIDE at its end. Without any: %s
  cells:MESH  advect:MESH  faces:MESH  regions:MESH  surface:MESH  volume:MESH
  points:even  points:clustered
  triangles:torus  cloud:even  cloud:torus, or with the boundary of a MESH for the torus
MESH is hex, tet, graded, layer, slabs, uniform, rectilinear, or the NAME of a file NAME.mesh.
  shape:SHAPE  finds and interpolates in about SIDE^3 cells: at random, at nodes and on faces
SHAPE is mixed, polyhedra, tet4, tet10, hex8, hex20, hex27 or hex125.

An option applies to the cases after it.
  --device=cpu|cuda  --threads=N   (these two: to all cases)
  --side=128  --queries=10000000  --points=1000000  --particles=262144  --height=1080
  --meshes=FOLDER    where the .mesh files are
  --dump=FOLDER      keeps the input and answers of triangles and clouds, for peers/proximity.py
  --locators=A,B     in place of the usual ones, such as bins,bih
  --only=A,B         measures: rebuild, random, coherent, dense-random, dense-coherent, small,
                     and their forms double, hinted, host, host-field, kept-hits, copy, narrow,
                     general; points, edges; lines, host-lines, euler, rk45, pathlines, mixed,
                     cell-velocity, one-step; and those that the cases of triangles and clouds print

The status is 3 if an answer was wrong or missed.
)";

void apply(const std::string& argument, Settings& settings) {
  const std::size_t equals = argument.find('=');
  if (equals == std::string::npos) throw std::runtime_error(argument + " needs =VALUE");
  const std::string key = argument.substr(2, equals - 2), value = argument.substr(equals + 1);
  const std::map<std::string, int*> numbers{{"side", &settings.side},
                                            {"queries", &settings.queries},
                                            {"points", &settings.points},
                                            {"particles", &settings.particles},
                                            {"height", &settings.height}};
  if (numbers.count(key) != 0) {
    *numbers.at(key) = positive_number(value);
  } else if (key == "meshes" || key == "dump") {
    (key == "dump" ? settings.dump : settings.meshes) = value;
  } else if (key == "locators" || key == "only") {
    (key == "only" ? settings.only : settings.locators) = split(value, ',');
  } else if (key != "device" && key != "threads") {
    throw std::runtime_error("there is no option --" + key + "; see --help");
  }
}

bool is_option(const std::string& argument) { return argument.rfind("--", 0) == 0; }

int run_all(std::vector<std::string> arguments, MakeContender make,
            const std::string& usual_cases) {
  std::string device = "cpu";
  int threads = static_cast<int>(std::thread::hardware_concurrency());
  for (const std::string& argument : arguments) {
    const std::string value = argument.substr(argument.find('=') + 1);
    if (argument.rfind("--device=", 0) == 0) device = value;
    if (argument.rfind("--threads=", 0) == 0) threads = positive_number(value);
  }
  if (device != "cpu" && device != "cuda") throw std::runtime_error("--device is cpu or cuda");
  if (std::all_of(arguments.begin(), arguments.end(), is_option)) {
    for (const std::string& name : split(usual_cases, ' ')) arguments.push_back(name);
  }
  const std::unique_ptr<Contender> contender = make(device, threads);
  std::printf("# %s\n", contender->description().c_str());
  Settings settings;
  bool all_right = true;
  for (const std::string& argument : arguments) {
    if (is_option(argument)) {
      apply(argument, settings);
    } else if (!run_case(argument, *contender, settings)) {
      all_right = false;
    }
  }
  return all_right ? 0 : 3;
}

}  // namespace

void Timer::operator()(const std::function<void()>& work, const std::function<void()>& prepare) {
  constexpr double kNeedsNoWarmUp = 1.5;
  constexpr std::size_t kMostRepeats = 15;
  const auto once = [&] {
    if (prepare) prepare();
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  seconds_ = once();
  if (seconds_ > kNeedsNoWarmUp) return;
  std::vector<double> times;
  for (double total = 0; total < enough_ && times.size() < kMostRepeats; total += times.back()) {
    times.push_back(once());
  }
  std::sort(times.begin(), times.end());
  seconds_ = times[(times.size() - 1) / 2];
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

int positive_number(const std::string& text) {
  int number = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end || number < 1) {
    throw std::runtime_error("'" + text + "' is not a positive whole number");
  }
  return number;
}

int run(int argc, char** argv, MakeContender make, const std::string& usual_cases) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (std::find(arguments.begin(), arguments.end(), "--help") != arguments.end()) {
    std::printf(kUsage, argv[0], usual_cases.c_str());
    return 0;
  }
  try {
    return run_all(arguments, make, usual_cases);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
  }
}

}  // namespace harness
