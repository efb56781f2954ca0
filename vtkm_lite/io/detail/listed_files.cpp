#include "vtkm_lite/io/detail/listed_files.hpp"

#include <fstream>

#include "vtkm_lite/io/detail/input_file.hpp"

namespace vtkm_lite::detail {
namespace {

namespace fs = std::filesystem;

/// Whether the file may list others, from its start alone, so that no mesh is loaded for nothing.
bool may_list(const fs::path& path) {
  std::error_code error;
  // Peeking into a pipe would consume bytes that the reader needs.
  if (!fs::is_regular_file(path, error)) return false;
  std::string head(4096, ' ');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  if (head.find('<') != head.find_first_not_of("\xEF\xBB\xBF \t\r\n")) return false;
  for (const char* tag :
       {"<ImageData", "<RectilinearGrid", "<StructuredGrid", "<UnstructuredGrid", "<PolyData"}) {
    const std::size_t at = head.find(tag);
    if (at == std::string::npos) continue;
    const std::size_t comment = head.rfind("<!--", at);
    if (comment == std::string::npos || head.find("-->", comment) < at) return false;
  }
  return true;
}

void add_listed(const fs::path& path, bool is_step, Paths& all) {
  all.push_back(path);
  if (!may_list(path)) return;
  try {
    const Array<char> bytes = load_file(Device::cpu(1), path);
    const XmlDocument document(without_byte_order_mark({bytes.data(), bytes.size()}));
    if (lists_pieces(document)) {
      const Paths pieces = piece_files(document, path.parent_path()).files;
      all.insert(all.end(), pieces.begin(), pieces.end());
    } else if (lists_steps(document) && !is_step) {
      for (const StepFiles& step : step_files(document, path.parent_path())) {
        for (const fs::path& file : step.files) add_listed(file, true, all);
      }
    }
  } catch (const Error&) {
    return;
  }
}

}  // namespace

Paths with_listed_files(const fs::path& path) {
  Paths all;
  add_listed(path, false, all);
  return all;
}

}  // namespace vtkm_lite::detail
