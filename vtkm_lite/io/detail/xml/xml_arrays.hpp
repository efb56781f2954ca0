#pragma once

#include <set>
#include <string>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/io/detail/xml/xml_document.hpp"

namespace vtkm_lite::detail {

/// Decodes the `DataArray` elements of one document, in every encoding.
class XmlArrays {
 public:
  XmlArrays(Device host, const XmlDocument& document);

  struct Decoded {
    Values values;
    std::size_t surplus;  ///< How many more values the array holds.
  };

  /// The array's first `count` values. As in VTK, it may hold more. Errors name it and its line.
  [[nodiscard]] Decoded decode(const XmlElement& array, std::size_t count);
  /// The same for points and fields. It refuses the two surpluses with which every value would be
  /// misread: vectors without a number of components, and 64-bit values declared as 32-bit.
  [[nodiscard]] Decoded decode_tuples(const XmlElement& array, std::size_t count);
  /// Every value of an array whose length is not known. Strings come as their UInt8 characters.
  [[nodiscard]] Values decode_all(const XmlElement& array);

  /// Adds all the text and bytes that the array's values depend on, without decoding them.
  void add_encoding(const XmlElement& array, std::vector<std::string_view>& parts);

 private:
  class Source;

  [[nodiscard]] std::string place_of(const XmlElement& array) const;
  Decoded decode_values(const XmlElement& array, std::size_t count);
  Source source_of(const XmlElement& array) const;
  std::size_t take_size(Source& source) const;
  void spend(std::size_t bytes, std::size_t expansion);
  /// These give `count` values, and set `stored` to the bytes of all.
  NewValues take_plain(Source& source, const Values& type, std::size_t count, std::size_t& stored);
  NewValues take_compressed(Source& source, const Values& type, std::size_t count,
                            std::size_t& stored);

  Device host_;
  const XmlDocument& document_;
  std::string compressor_;
  std::size_t header_bytes_ = 4;
  bool big_endian_ = false;
  std::size_t spent_ = 0;
  std::set<std::size_t> offsets_;  ///< Of all appended arrays, once they are needed.
};

}  // namespace vtkm_lite::detail
