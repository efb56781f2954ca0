#include "vtkm_lite/detail/json.hpp"

#include <boost/json/src.hpp>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {

boost::json::value parse_json(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    fail("the file is UTF-16; save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  boost::json::parse_options options;
  options.allow_comments = true;
  options.allow_trailing_commas = true;
  options.allow_invalid_utf8 = true;
  boost::json::parser parser({}, options);
  boost::system::error_code error;
  const std::size_t parsed = parser.write(text.data(), text.size(), error);
  // After a stray '/', Boost 1.81 returns a count that lies outside the text.
  if (error && parsed > text.size()) fail("not valid JSON: a '/' starts no comment");
  if (error) fail("{}: not valid JSON: {}", line_of(text, text.data() + parsed), error.message());
  return parser.release();
}

}  // namespace vtkm_lite::detail
