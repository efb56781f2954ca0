#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace vtkm_lite::detail {

/// Takes the next bytes of some output, and throws if they cannot be written.
using Sink = std::function<void(std::string_view bytes)>;

/// Writes what `produce` gives to a new file beside `path`, which takes that name only when it is
/// complete. Errors name `path`.
void write_atomically(const std::filesystem::path& path,
                      const std::function<void(const Sink&)>& produce);

/// Output that can be filled in later. Any one thread at a time may use it.
struct Output {
  Sink append;
  std::function<void(std::size_t at, std::string_view bytes)> replace;
};

[[nodiscard]] Output output_to(std::string& text);

/// As `write_atomically`. A pipe gets nothing until `produce` has returned.
void write_with_gaps(const std::filesystem::path& path,
                     const std::function<void(const Output&)>& produce);

/// For a signal handler. If a file is being written, this makes the write fail and clean up, and
/// returns true.
bool interrupt_writing() noexcept;

}  // namespace vtkm_lite::detail
