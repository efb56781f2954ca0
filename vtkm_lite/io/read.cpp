#include "vtkm_lite/io/read.hpp"

#include <optional>
#include <set>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/collection.hpp"
#include "vtkm_lite/io/detail/csv_reader.hpp"
#include "vtkm_lite/io/detail/input_file.hpp"
#include "vtkm_lite/io/detail/join.hpp"
#include "vtkm_lite/io/detail/legacy_reader.hpp"
#include "vtkm_lite/io/detail/shares.hpp"
#include "vtkm_lite/io/detail/xml_reader.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

namespace fs = std::filesystem;

/// Why a file is read, which decides what it may be. A file may list only files of a later role,
/// so none can include itself.
enum class Role : std::uint8_t { points, input, step };

bool is_xml(std::string_view text) { return trim_front(text).starts_with('<'); }

/// Gives `work` the text of a file, and puts the file's name in front of its errors.
template <class Work>
auto with_text(const Device& host, const fs::path& path, const Work& work) {
  return naming([&] { return to_utf8(path); },
                [&] {
                  const Array<char> bytes = load_file(host, path);
                  std::string_view text(bytes.data(), bytes.size());
                  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
                  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
                    fail("it is UTF-16 text; save it as UTF-8");
                  if (trim_front(text).empty()) fail("the file is empty");
                  return work(text);
                });
}

/// Reads the files side by side if there are enough, or else each on all threads.
std::vector<Piece> read_each(
    const Device& host, const Paths& paths,
    const std::function<std::vector<Piece>(const Device&, const fs::path&)>& read_one) {
  check_listed_files(paths);
  const Device single = Device::cpu(1);
  const bool many = paths.size() >= 2 * static_cast<std::size_t>(host.threads());
  std::vector<std::vector<Piece>> of_file(paths.size());
  for_each_task(many ? host : single, paths.size(),
                [&](std::size_t i) { of_file[i] = read_one(many ? single : host, paths[i]); });
  std::vector<Piece> pieces;
  for (const std::vector<Piece>& some : of_file)
    pieces.insert(pieces.end(), some.begin(), some.end());
  return pieces;
}

DataSet read_pieces(const Device& host, const XmlDocument& document, const Paths& paths) {
  const std::string_view type = document.root.attribute("type").substr(1);
  const auto read_piece = [&](const Device& threads, const fs::path& path) {
    return with_text(threads, path, [&](std::string_view text) {
      const XmlDocument piece(text);
      const std::string_view found = piece.root.attribute("type");
      if (found != type) fail("a piece must be {}, not {}", excerpt(type), excerpt(found));
      return read_xml_pieces(threads, piece);
    });
  };
  return join_xml_pieces(host, type, read_each(host, paths, read_piece));
}

DataSet read_file(const Device& host, const fs::path& path, Role role);

DataSet read_step(const Device& host, const Paths& paths) {
  return append(host, read_each(host, paths, [](const Device& threads, const fs::path& path) {
                  return std::vector<Piece>{{read_file(threads, path, Role::step)}};
                }));
}

DataSet read_xml(const Device& host, std::string_view text, const fs::path& folder, Role role) {
  const XmlDocument document(text);
  if (lists_pieces(document)) return read_pieces(host, document, piece_files(document, folder));
  if (!lists_steps(document)) {
    return join_xml_pieces(host, document.root.attribute("type"), read_xml_pieces(host, document));
  }
  if (role == Role::step) fail("a time step cannot itself be a collection");
  return read_step(host, step_files(document, folder).begin()->second);
}

DataSet read_file(const Device& host, const fs::path& path, Role role) {
  return with_text(host, path, [&](std::string_view text) {
    if (is_legacy(text)) return read_legacy(host, text);
    if (is_xml(text)) return read_xml(host, text, path.parent_path(), role);
    const std::string extension = extension_of(path);
    const bool named_vtk = extension.starts_with(".vt") || extension.starts_with(".pv");
    const bool named_csv = extension == ".csv" || extension == ".tsv" || extension == ".txt";
    if (role == Role::points ? named_vtk : !named_csv) {
      fail("it is neither a legacy nor an XML VTK file: it starts with {}",
           excerpt(take_line(text)));
    }
    return DataSet(point_cloud(host, read_csv(host, text)));
  });
}

}  // namespace

DataSet read_share(const fs::path& path, int reader, int readers, const IoOptions& options) {
  const auto whole = [&] { return reader == 0 ? read(path, options) : DataSet(); };
  if (extension_of(path) != ".pvtu") return whole();
  const Device host = Device::cpu(options.threads);
  const auto share = with_text(host, path, [&](std::string_view text) -> std::optional<DataSet> {
    if (!is_xml(text)) return std::nullopt;
    const XmlDocument document(text);
    if (document.root.attribute("type") != "PUnstructuredGrid") return std::nullopt;
    const Paths paths = piece_files(document, path.parent_path());
    // A piece may be on its reader's own disk alone, so only the names are compared.
    std::set<fs::path> names;
    for (const fs::path& piece : paths) {
      if (!names.insert(piece.lexically_normal()).second) fail("it lists {} twice", to_utf8(piece));
    }
    const auto first = [&](int index) {
      return paths.begin() + (std::ssize(paths) * index + readers - 1) / readers;
    };
    return read_pieces(host, document, {first(reader), first(reader + 1)});
  });
  return share ? *share : whole();
}

}  // namespace detail

DataSet read(const std::filesystem::path& path, const IoOptions& options) {
  return detail::read_file(Device::cpu(options.threads), path, detail::Role::input);
}

DataSet read_points(const std::filesystem::path& path, const IoOptions& options) {
  return detail::read_file(Device::cpu(options.threads), path, detail::Role::points);
}

TimeSeries::TimeSeries(const std::filesystem::path& path, const IoOptions& options)
    : path_(path), options_(options) {
  const auto steps = detail::with_text(Device::cpu(1), path, [&](std::string_view text) {
    if (detail::is_xml(text)) {
      const detail::XmlDocument document(text);
      if (detail::lists_steps(document)) return detail::step_files(document, path.parent_path());
    }
    detail::fail("it has no time steps: it is not a .pvd collection");
  });
  for (const auto& [time, files] : steps) {
    times_.push_back(time);
    files_.push_back(files);
  }
}

DataSet TimeSeries::read(std::size_t step) const {
  return detail::naming([&] { return detail::to_utf8(path_); },
                        [&] {
                          if (step >= files_.size())
                            detail::fail("there is no step {} among {}", step, files_.size());
                          return detail::read_step(Device::cpu(options_.threads), files_[step]);
                        });
}

}  // namespace vtkm_lite
