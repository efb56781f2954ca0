#include "vtkm_lite/cli/platform.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <iostream>

#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/output_file.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// After windows.h, which it needs.
#include <shellapi.h>
#else
#include <unistd.h>
#endif

namespace vtkm_lite::cli {
namespace {

std::atomic<int> deferred_signal = 0;

/// Ends the program, but first lets an unfinished file be removed. A second signal does not wait.
void on_signal(int number) {
  std::signal(number, SIG_DFL);
  deferred_signal = number;
  if (!detail::interrupt_writing()) std::raise(number);
}

int report_missing(const std::filesystem::path& program) {
  std::cerr << "vtkm-lite: " + detail::to_utf8(program) + " cannot be started\n";
  return 1;
}

}  // namespace

#ifdef _WIN32

std::vector<std::string> program_arguments(int /*argc*/, char** /*argv*/) {
  // The `char` arguments of `main` have lost any character that the code page lacks.
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(detail::to_utf8(wide[i]));
  LocalFree(wide);
  return arguments;
}

static void prepare_output() {
  _setmode(_fileno(stdout), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
}

bool standard_error_is_terminal() { return _isatty(_fileno(stderr)) != 0; }

int hand_over_to(const std::string& program, char** /*argv*/) {
  std::wstring own(32768, L'\0');
  own.resize(GetModuleFileNameW(nullptr, own.data(), static_cast<DWORD>(own.size())));
  const auto path = std::filesystem::path(own).replace_filename(program + ".exe");
  std::wstring line = GetCommandLineW();
  STARTUPINFOW start{};
  start.cb = sizeof(start);
  PROCESS_INFORMATION child{};
  if (!CreateProcessW(path.c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr,
                      &start, &child)) {
    return report_missing(path);
  }
  DWORD status = 1;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  return static_cast<int>(status);
}

#else

std::vector<std::string> program_arguments(int argc, char** argv) {
  return {argv + (argc > 0 ? 1 : 0), argv + argc};
}

static void prepare_output() {
  // A write past a limit on file size then fails, and is reported, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }

int hand_over_to(const std::string& program, char** argv) {
  std::error_code error;
  std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) path = argv[0];
  execvp(path.replace_filename(program).c_str(), argv);
  return report_missing(path);
}

#endif

int run_interruptibly(const std::function<int()>& work) {
  prepare_output();
  for (const int number : {SIGINT, SIGTERM}) {
    if (std::signal(number, on_signal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  const int status = work();
  if (deferred_signal != 0) std::raise(deferred_signal);
  return status;
}

}  // namespace vtkm_lite::cli
