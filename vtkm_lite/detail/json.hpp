#pragma once

// Boost.JSON is compiled into json.cpp, so that no Boost library has to be linked.
#define BOOST_JSON_NO_LIB
#define BOOST_CONTAINER_NO_LIB

#include <boost/json/value.hpp>
#include <string_view>

namespace vtkm_lite::detail {

/// Allows comments and trailing commas. An error names the line.
[[nodiscard]] boost::json::value parse_json(std::string_view text);

}  // namespace vtkm_lite::detail
