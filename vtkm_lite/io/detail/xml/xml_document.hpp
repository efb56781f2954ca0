#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vtkm_lite::detail {

struct XmlElement {
  std::string name;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<XmlElement> children;
  const char* at = nullptr;  ///< Its tag in the document's text.
  std::string_view viewed;   ///< The text of an array, where that is one plain run.
  std::string copied;        ///< Its text otherwise.

  [[nodiscard]] std::string_view text() const { return copied.empty() ? viewed : copied; }
  [[nodiscard]] std::optional<std::string_view> find(std::string_view attribute) const;
  /// These two throw if it is missing.
  [[nodiscard]] std::string_view attribute(std::string_view attribute) const;
  [[nodiscard]] const XmlElement& child(std::string_view element) const;
  [[nodiscard]] std::vector<const XmlElement*> all(std::string_view element) const;

  [[nodiscard]] bool is_array() const { return name == "DataArray" || name == "Array"; }
  [[nodiscard]] std::vector<const XmlElement*> arrays() const;
};

/// The elements of a VTK XML file. It views the file's text.
struct XmlDocument {
  explicit XmlDocument(std::string_view file_text);

  std::string_view text;
  XmlElement root;
  std::string_view appended;  ///< All that follows the underscore of `AppendedData`.
};

}  // namespace vtkm_lite::detail
