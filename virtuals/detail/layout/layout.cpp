// Formats layouts and type names, and runs the layout check of every kernel.

#include "virtuals/detail/layout/layout.hpp"

#include <string_view>

#include "virtuals/detail/backend.hpp"

namespace vtkm_lite::virtuals_detail {

std::string describe(const Layout& layout) {
  std::string text =
      "size " + std::to_string(layout.size) + ", alignment " + std::to_string(layout.alignment);
  for (std::uint32_t i = 0; i < layout.member_count; ++i) {
    text += (i == 0 ? ", offsets " : " ") + std::to_string(layout.offsets[i]);
  }
  return text;
}

std::string type_name(const char* signature) {
  // GCC and clang write "... [T = name]", and MSVC "... signature_of<name>(void)".
  const std::string_view text = signature;
  const bool bracketed = text.ends_with(']');
  const std::string_view opening = bracketed ? "T = " : "signature_of<";
  const std::size_t start = text.find(opening);
  if (start == std::string_view::npos) return signature;
  const std::size_t begin = start + opening.size();
  return std::string(text.substr(begin, text.rfind(bracketed ? ']' : '>') - begin));
}

KernelChecks check_known_kernels(const Device& device) {
  KernelChecks checks;
  Backend& backend = Backend::of(device);
  backend.synchronize();
  for (const KnownKernel* known = KnownKernel::first; known != nullptr; known = known->next) {
    const std::vector<std::byte> blank(known->kernel.functor_size);
    try {
      backend.run("check a layout", KernelCall{known->kernel, blank.data(), 0, 1, false, known});
      backend.synchronize();
    } catch (const LayoutMismatch&) {
      checks.mismatched.push_back(type_name(known->kernel.signature));
    }
    ++checks.checked;
  }
  return checks;
}

}  // namespace vtkm_lite::virtuals_detail
