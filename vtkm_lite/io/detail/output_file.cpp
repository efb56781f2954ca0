#include "vtkm_lite/io/detail/output_file.hpp"

#include <atomic>
#include <cerrno>
#include <fstream>
#include <random>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

namespace fs = std::filesystem;

std::atomic<int> partial_files = 0;
std::atomic<bool> interrupted = false;

/// The name of an unfinished file, which is removed unless it has been renamed.
class PartialFile {
 public:
  explicit PartialFile(const fs::path& folder) {
    std::random_device random;
    path_ = folder / fmt::format(".vtkm-lite-{:08x}{:08x}.part", random(), random());
    ++partial_files;
  }
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile() {
    std::error_code ignored;
    fs::remove(path_, ignored);
    if (--partial_files == 0) interrupted = false;
  }

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// Such as a pipe or a device.
bool is_special(const fs::file_status& status) {
  return fs::exists(status) && !fs::is_regular_file(status);
}

void write_directly(const fs::path& path, const std::function<void(const Output&)>& produce) {
  std::ofstream stream(path, std::ios::binary);
  const auto check = [&] {
    if (!stream) fail("cannot be written: {}", std::generic_category().message(errno));
    if (interrupted) fail("interrupted before it was complete");
  };
  check();
  const Sink append = [&](std::string_view bytes) {
    // In blocks, so that an interrupt need not wait for a large array to reach the disk.
    constexpr std::size_t kBlockBytes = std::size_t{4} << 20;
    for (std::size_t done = 0; done < bytes.size(); done += kBlockBytes) {
      const std::string_view block = bytes.substr(done, kBlockBytes);
      stream.write(block.data(), std::ssize(block));
      check_interrupt();
      check();
    }
  };
  const auto replace = [&](std::size_t at, std::string_view bytes) {
    stream.seekp(static_cast<std::streamoff>(at));
    append(bytes);
    stream.seekp(0, std::ios::end);
    check();
  };
  produce({append, replace});
  stream.close();
  check();
}

void replace_file(const fs::path& path, const std::function<void(const Output&)>& produce) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  // A pipe or a device has no content to keep, and must not be renamed over.
  if (is_special(old)) return write_directly(path, produce);
  if (fs::exists(old) && (old.permissions() & fs::perms::owner_write) == fs::perms::none) {
    fail("cannot be written: it is read-only");
  }

  const bool linked = fs::exists(old) && fs::is_symlink(path, error);
  const fs::path target = linked ? fs::canonical(path, error) : path;
  const PartialFile partial(target.parent_path());
  write_directly(partial.path(), produce);
  if (fs::exists(old)) fs::permissions(partial.path(), old.permissions(), error);
  fs::rename(partial.path(), target, error);
  if (error) fail("cannot be replaced: {}", error.message());
}

}  // namespace

void write_atomically(const fs::path& path, const std::function<void(const Sink&)>& produce) {
  const auto in_order = [&](const Output& output) { produce(output.append); };
  naming([&] { return to_utf8(path); }, [&] { replace_file(path, in_order); });
}

Output output_to(std::string& text) {
  return {
      [&text](std::string_view bytes) { text += bytes; },
      [&text](std::size_t at, std::string_view bytes) { text.replace(at, bytes.size(), bytes); }};
}

void write_with_gaps(const fs::path& path, const std::function<void(const Output&)>& produce) {
  std::error_code error;
  if (!is_special(fs::status(path, error)))
    return naming([&] { return to_utf8(path); }, [&] { replace_file(path, produce); });
  write_atomically(path, [&](const Sink& sink) {
    std::string text;
    produce(output_to(text));
    sink(text);
  });
}

bool interrupt_writing() noexcept {
  if (partial_files == 0) return false;
  interrupted = true;
  return true;
}

}  // namespace vtkm_lite::detail
