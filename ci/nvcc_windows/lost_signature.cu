// The control for the check of signatures. Once a template has used the builtin form, as
// `signature_of` does, nvcc writes the text "__FUNCSIG__" where the macro should give a name.

#include "virtuals/detail/layout/fingerprint.hpp"

template <class T>
constexpr const char* by_macro() {
  return __FUNCSIG__;
}

const char* signatures[] = {vtkm_lite::virtuals_detail::signature_of<int>(), by_macro<int>()};
