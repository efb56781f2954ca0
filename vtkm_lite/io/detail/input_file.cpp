#include "vtkm_lite/io/detail/input_file.hpp"

#include <cerrno>
#include <fstream>
#include <vector>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

namespace fs = std::filesystem;

std::ifstream open(const fs::path& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) fail("cannot be opened: {}", std::generic_category().message(errno));
  return stream;
}

std::vector<char> load_pipe(const fs::path& path) {
  constexpr std::size_t kBlockBytes = 1 << 16;
  std::vector<char> bytes;
  for (std::ifstream pipe = open(path); pipe;) {
    const std::size_t filled = bytes.size();
    bytes.resize(filled + kBlockBytes);
    pipe.read(bytes.data() + filled, kBlockBytes);
    bytes.resize(filled + static_cast<std::size_t>(pipe.gcount()));
    check_interrupt();
    if (pipe.bad()) fail("cannot be read to its end");
  }
  return bytes;
}

}  // namespace

Array<char> load_file(const Device& host, const fs::path& path) {
  std::error_code error;
  if (fs::is_directory(path, error)) fail("is a folder, not a file");
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) return load_pipe(path);

  constexpr std::size_t kBytesPerTask = std::size_t{4} << 20;
  Buffer<char> bytes(host, size);
  const auto load_range = [&](std::size_t begin, std::size_t end) {
    std::ifstream stream = open(path);
    stream.seekg(static_cast<std::streamoff>(begin));
    if (!stream.read(bytes.data() + begin, static_cast<std::streamsize>(end - begin))) {
      fail("cannot be read to its end");
    }
  };
  for_each_range(host, bytes.size(), load_range, kBytesPerTask);
  return Array<char>(std::move(bytes));
}

InputFile::InputFile(Device host, fs::path path) : host_(std::move(host)), path_(std::move(path)) {
  constexpr std::size_t kHeadBytes = 4096;
  std::error_code error;
  if (fs::is_regular_file(path_, error)) {
    std::ifstream stream = open(path_);
    head_.resize(kHeadBytes);
    stream.read(head_.data(), kHeadBytes);
    head_.resize(static_cast<std::size_t>(stream.gcount()));
  }
  // A pipe can be read only once, and a blank start shows no format.
  if (!trim_front(head()).empty()) return;
  const std::string_view all = text();
  head_ = all.substr(0, all.size() - trim_front(all).size() + kHeadBytes);
}

std::string_view InputFile::text() {
  if (!bytes_) bytes_ = load_file(host_, path_);
  return without_byte_order_mark({bytes_->data(), bytes_->size()});
}

}  // namespace vtkm_lite::detail
