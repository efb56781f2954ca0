#include "vtkm_lite/detail/text.hpp"

#include "tests/vtkm_lite/support.hpp"

namespace vtkm_lite::test {
namespace {

TEST(Text, KeepsUtf8AndReplacesEachByteOfAnythingElse) {
  const std::string valid = "a\xC2\x80\xE0\xA0\x80\xED\x9F\xBF\xF0\x90\x80\x80\xF4\x8F\xBF\xBF";
  EXPECT_EQ(detail::printable(valid), valid);
  // Stray, cut off, overlong, a surrogate, forbidden in XML, and beyond U+10FFFF.
  for (const std::string invalid :
       {"\x80", "\xE2\x88", "\xC0\xAF", "\xE0\x9F\xBF", "\xF0\x8F\xBF\xBF", "\xED\xA0\x80",
        "\xEF\xBF\xBE", "\xEF\xBF\xBF", "\xF4\x90\x80\x80"}) {
    std::string replacements;
    for (std::size_t i = 0; i < invalid.size(); ++i) replacements += "\xEF\xBF\xBD";
    EXPECT_EQ(detail::printable(invalid), replacements);
    EXPECT_EQ(detail::printable(invalid + 'z'), replacements + 'z');
  }
}

}  // namespace
}  // namespace vtkm_lite::test
