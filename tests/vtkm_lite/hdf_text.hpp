#pragma once

#include <filesystem>
#include <string>

namespace vtkm_lite::test {

/// Writes an HDF5 file from lines of text, and returns whether all of them made sense. Paths start
/// in the group VTKHDF, which is ".", and a later line replaces an earlier one.
///
///     PATH                    a group
///     PATH @NAME VALUES...    an attribute: a word, or numbers
///     PATH -> TARGET          a link
///     PATH TYPE AxB VALUES... an array of u8, i64, f32 or f64; without values it is never written
///     PATH in FILE AxB        an array of doubles whose values are in the same array of FILE
bool write_hdf(const std::filesystem::path& file, const std::string& text);

}  // namespace vtkm_lite::test
