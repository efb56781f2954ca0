// The operating-system calls of platform.hpp, for Windows and for POSIX.

#include "virtuals/detail/host/platform.hpp"

#include <cstdlib>
#include <cstring>

#ifdef _WIN32
#include <malloc.h>
#include <windows.h>
#else
#include <dlfcn.h>
#include <unistd.h>
#endif
#ifdef __linux__
#include <link.h>
#include <sys/mman.h>
#endif

namespace vtkm_lite::virtuals_detail {
namespace {

constexpr std::size_t kCacheLine = 64;

}  // namespace

#ifdef _WIN32

void* allocate_host(std::size_t bytes) noexcept { return _aligned_malloc(bytes, kCacheLine); }

void free_host(void* memory) noexcept { _aligned_free(memory); }

bool cuda_driver_loaded() noexcept { return GetModuleHandleW(L"nvcuda.dll") != nullptr; }

void* cuda_driver_function(const char* name) noexcept {
  return reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"nvcuda.dll"), name));
}

bool is_readable(const void* address) noexcept {
  char byte = 0;
  return ReadProcessMemory(GetCurrentProcess(), address, &byte, 1, nullptr) != 0;
}

#else

void* allocate_host(std::size_t bytes) noexcept {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const bool large = bytes >= 2 * kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? kHugePage : kCacheLine, bytes) != 0) return nullptr;
#ifdef __linux__
  // Random reads of a large array are bound by TLB misses. This is advice, so it may fail.
  if (large) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

void free_host(void* memory) noexcept { std::free(memory); }

bool cuda_driver_loaded() noexcept {
#ifdef __linux__
  const auto is_driver = [](dl_phdr_info* library, std::size_t, void*) -> int {
    return std::strstr(library->dlpi_name, "libcuda.so") != nullptr;
  };
  return dl_iterate_phdr(is_driver, nullptr) != 0;
#else
  return false;
#endif
}

void* cuda_driver_function(const char* name) noexcept {
  return dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), name);
}

bool is_readable(const void* address) noexcept {
  // The kernel reports a bad address as an error, where a load would raise a signal.
  int ends[2] = {};
  if (pipe(ends) != 0) return true;
  const bool readable = write(ends[1], address, 1) == 1;
  close(ends[0]);
  close(ends[1]);
  return readable;
}

#endif

}  // namespace vtkm_lite::virtuals_detail
