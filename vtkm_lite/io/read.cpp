#include "vtkm_lite/io/read.hpp"

#include <optional>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/collection.hpp"
#include "vtkm_lite/io/detail/csv/csv_reader.hpp"
#include "vtkm_lite/io/detail/formats.hpp"
#include "vtkm_lite/io/detail/input_file.hpp"
#include "vtkm_lite/io/detail/legacy/legacy_reader.hpp"
#include "vtkm_lite/io/detail/shares.hpp"
#include "vtkm_lite/io/detail/time_step.hpp"
#include "vtkm_lite/io/detail/xml/xml_reader.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

namespace fs = std::filesystem;

/// What a file is read as, which limits the formats that it may have. A step cannot be a
/// collection, so no file can include itself.
enum class Role : std::uint8_t { points, input, step };

bool is_xml(std::string_view text) { return trim_front(text).starts_with('<'); }

/// Gives `work` the text of a file, and puts the file's name in front of its errors.
template <class Work>
auto with_text(const Device& host, const fs::path& path, const Work& work) {
  return naming(
      [&] { return to_utf8(path); },
      [&] {
        const Array<char> bytes = load_file(host, path);
        const std::string_view text = without_byte_order_mark({bytes.data(), bytes.size()});
        if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
          fail("it is UTF-16 text; save it as UTF-8");
        if (!is_legacy(text)) refuse_other_format(text, extension_of(path));
        if (trim_front(text).empty()) fail("the file is empty");
        return work(text);
      });
}

/// Reads many files with one thread each, or a few files one after another with all threads.
std::vector<DataSet> read_each(
    const Device& host, const Paths& paths,
    const std::function<DataSet(const Device&, const fs::path&)>& read_one) {
  check_listed_files(paths);
  const Device single = Device::cpu(1);
  const bool many = paths.size() >= 2 * static_cast<std::size_t>(host.threads());
  std::vector<DataSet> files(paths.size());
  for_each_task(many ? host : single, paths.size(),
                [&](std::size_t i) { files[i] = read_one(many ? single : host, paths[i]); });
  return files;
}

DataSet read_pieces(const Device& host, const XmlDocument& summary, const PieceFiles& listed) {
  const std::string_view type = summary.root.attribute("type").substr(1);
  const auto read_piece = [&](const Device& threads, const fs::path& path) {
    return with_text(threads, path, [&](std::string_view text) {
      if (!is_xml(text)) fail("a piece must be an XML file");
      const XmlDocument piece(text);
      const std::string_view found = piece.root.attribute("type");
      if (found != type) fail("a piece must be {}, not {}", excerpt(type), excerpt(found));
      return read_xml_data(threads, piece);
    });
  };
  return join_summary(host, summary, listed.pieces, read_each(host, listed.files, read_piece));
}

DataSet read_file(const Device& host, const fs::path& path, Role role,
                  const std::vector<std::string>& columns);

DataSet read_step(const Device& host, const StepFiles& step,
                  const std::vector<std::string>& columns) {
  const auto read_entry = [&](const Device& threads, const fs::path& path) {
    return read_file(threads, path, Role::step, columns);
  };
  return join_step(host, step.entries, read_each(host, step.files, read_entry));
}

DataSet read_file(const Device& host, const fs::path& path, Role role,
                  const std::vector<std::string>& columns) {
  return with_text(host, path, [&](std::string_view text) {
    const auto refuse_columns = [&] {
      if (!columns.empty()) fail("columns are chosen in a CSV file, and this is a VTK file");
    };
    if (is_legacy(text)) {
      refuse_columns();
      return read_legacy(host, text);
    }
    if (is_xml(text)) {
      const XmlDocument document(text);
      if (lists_steps(document)) {
        if (role == Role::step) fail("a time step cannot itself be a collection");
        return read_step(host, step_files(document, path.parent_path()).front(), columns);
      }
      refuse_columns();
      return lists_pieces(document)
                 ? read_pieces(host, document, piece_files(document, path.parent_path()))
                 : read_xml_data(host, document);
    }
    const std::string extension = extension_of(path);
    const bool named_vtk = extension.starts_with(".vt") || extension.starts_with(".pv");
    const bool named_csv = extension == ".csv" || extension == ".tsv" || extension == ".txt";
    if (role == Role::points ? named_vtk : !named_csv) {
      fail("it is neither a legacy nor an XML VTK file: it starts with {}",
           excerpt(take_line(text)));
    }
    return DataSet(point_cloud(host, read_csv(host, text, columns)));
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
    const PieceFiles all = piece_files(document, path.parent_path());
    const auto first = [&](int index) {
      return static_cast<std::size_t>((std::ssize(all.pieces) * index + readers - 1) / readers);
    };
    PieceFiles own;
    for (std::size_t i = first(reader); i < first(reader + 1); ++i) {
      own.pieces.push_back({own.files.size(), all.pieces[i].element});
      own.files.push_back(all.files[all.pieces[i].file]);
    }
    return read_pieces(host, document, own);
  });
  return share ? *share : whole();
}

}  // namespace detail

DataSet read(const std::filesystem::path& path, const IoOptions& options) {
  return detail::read_file(Device::cpu(options.threads), path, detail::Role::input,
                           options.columns);
}

DataSet read_points(const std::filesystem::path& path, const IoOptions& options) {
  return detail::read_file(Device::cpu(options.threads), path, detail::Role::points,
                           options.columns);
}

TimeSeries::TimeSeries(const std::filesystem::path& path, const IoOptions& options)
    : path_(path), options_(options) {
  auto steps = detail::with_text(Device::cpu(1), path, [&](std::string_view text) {
    if (detail::is_xml(text)) {
      const detail::XmlDocument document(text);
      if (detail::lists_steps(document)) return detail::step_files(document, path.parent_path());
    }
    detail::fail("it has no time steps: it is not a .pvd collection");
  });
  for (const detail::StepFiles& step : steps) times_.push_back(step.time);
  steps_ = std::make_shared<const std::vector<detail::StepFiles>>(std::move(steps));
}

DataSet TimeSeries::read(std::size_t step) const {
  return detail::naming([&] { return detail::to_utf8(path_); },
                        [&] {
                          if (step >= times_.size())
                            detail::fail("there is no step {} among {}", step, times_.size());
                          return detail::read_step(Device::cpu(options_.threads), (*steps_)[step],
                                                   options_.columns);
                        });
}

}  // namespace vtkm_lite
