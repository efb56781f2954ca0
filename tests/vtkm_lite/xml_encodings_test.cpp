// Every way that an XML file can store an array, written here without the product's code.

#include <lz4.h>
#include <zlib.h>
#if VTKM_LITE_HAS_LZMA
#include <lzma.h>
#endif

#include "tests/vtkm_lite/support.hpp"

namespace vtkm_lite::test {
namespace {

std::string base64(const std::string& bytes) {
  const std::string digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(bytes[i]); };
    text += digits[(byte(bit / 8) << 8 | byte(bit / 8 + 1)) >> (10 - bit % 8) & 63];
  }
  return text + std::string((4 - text.size() % 4) % 4, '=');
}

std::string compressed(const std::string& compressor, const std::string& bytes) {
  std::string result(2 * bytes.size() + 200, '\0');
  auto* to = reinterpret_cast<unsigned char*>(result.data());
  const auto* from = reinterpret_cast<const unsigned char*>(bytes.data());
  std::size_t size = 0;
  if (compressor == "ZLib") {
    auto room = static_cast<uLongf>(result.size());
    EXPECT_EQ(compress(to, &room, from, static_cast<uLong>(bytes.size())), Z_OK);
    size = room;
  } else if (compressor == "LZ4") {
    size = LZ4_compress_default(bytes.data(), result.data(), static_cast<int>(bytes.size()),
                                static_cast<int>(result.size()));
  } else {
#if VTKM_LITE_HAS_LZMA
    EXPECT_EQ(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, nullptr, from, bytes.size(), to, &size,
                                      result.size()),
              LZMA_OK);
#endif
  }
  return result.substr(0, size);
}

struct Encoding {
  std::string storage;  ///< "inline", "wrapped", "base64" or "raw".
  std::string compressor;
  int header_bytes = 4;
  bool big_endian = false;

  [[nodiscard]] std::string number(std::uint64_t value, int width) const {
    std::string bytes;
    for (int i = 0; i < width; ++i)
      bytes += static_cast<char>(value >> 8 * (big_endian ? width - 1 - i : i));
    return bytes;
  }

  [[nodiscard]] std::string stored(const std::string& bytes) const {
    constexpr std::size_t kBlock = 40;
    std::string header = number(bytes.size(), header_bytes);
    std::string data = bytes;
    if (!compressor.empty()) {
      header = number((bytes.size() + kBlock - 1) / kBlock, header_bytes) +
               number(kBlock, header_bytes) + number(bytes.size() % kBlock, header_bytes);
      data.clear();
      for (std::size_t at = 0; at < bytes.size(); at += kBlock) {
        const std::string block = compressed(compressor, bytes.substr(at, kBlock));
        header += number(block.size(), header_bytes);
        data += block;
      }
    }
    if (storage == "raw") return header + data;
    // Writers differ in whether the header is padded.
    std::string text = compressor.empty() && storage != "wrapped" ? base64(header + data)
                                                                  : base64(header) + base64(data);
    for (std::size_t at = 18; storage == "wrapped" && at < text.size(); at += 21)
      text.insert(at, "\r\n");
    return text;
  }

  /// An image of 10 points, whose fields a, b and c count from 1000 in 2, 4 and 8 bytes.
  [[nodiscard]] std::string file() const {
    std::string arrays;
    std::string appended;
    char name = 'a';
    for (const int width : {2, 4, 8}) {
      std::string bytes;
      for (int i = 0; i < 10; ++i) bytes += number(1000 + i, width);
      arrays +=
          "<DataArray type='Int" + std::to_string(8 * width) + "' Name='" + name++ + "' format=";
      if (storage == "inline" || storage == "wrapped") {
        arrays += "'binary'>\n " + stored(bytes) + "\n</DataArray>";
      } else {
        arrays += "'appended' offset='" + std::to_string(appended.size()) + "  '/>";
        appended += stored(bytes);
      }
    }
    if (!appended.empty())
      appended = "<AppendedData encoding='" + storage + "'>\n_" + appended + "\n</AppendedData>";
    return "<VTKFile type='ImageData' header_type='UInt" + std::to_string(8 * header_bytes) +
           "' byte_order='" + (big_endian ? "Big" : "Little") + "Endian'" +
           (compressor.empty() ? "" : " compressor='vtk" + compressor + "DataCompressor'") +
           "><ImageData><Piece Extent='0 9 0 0 0 0'><PointData>" + arrays +
           "</PointData></Piece></ImageData>" + appended + "</VTKFile>";
  }
};

std::vector<Encoding> all_encodings() {
  std::vector<Encoding> all;
  for (const char* storage : {"inline", "wrapped", "base64", "raw"}) {
    for (const std::string compressor : {"", "ZLib", "LZ4", "LZMA"}) {
      if (compressor == "LZMA" && VTKM_LITE_HAS_LZMA == 0) continue;
      for (const int header_bytes : {4, 8}) {
        for (const bool big_endian : {false, true})
          all.push_back({storage, compressor, header_bytes, big_endian});
      }
    }
  }
  return all;
}

TEST(XmlEncodings, AllGiveTheSameValues) {
  const Doubles expected = {1000, 1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, 1009};
  for (const Encoding& encoding : all_encodings()) {
    SCOPED_TRACE(encoding.file());
    const DataSet data = read_bytes("a.vti", encoding.file());
    for (const char* name : {"a", "b", "c"}) EXPECT_EQ(values_of(data, name), expected);
  }
}

TEST(XmlEncodings, AllAreRefusedWhenCutOffOrOfTheWrongSize) {
  for (const Encoding& encoding : all_encodings()) {
    const std::string text = encoding.file();
    SCOPED_TRACE(text);
    EXPECT_TRUE(contains(error_reading("a.vti", text.substr(0, text.size() - 70)), "cut off"));
    for (const char* extent : {"0 10 ", "0 2000000000 "}) {
      EXPECT_TRUE(contains(error_reading("a.vti", replaced(text, "0 9 ", extent)),
                           "in array 'a': it holds 20 bytes"));
    }
  }
}

TEST(XmlEncodings, AllMayHoldASurplusUnlessItShowsAWrongType) {
  for (const Encoding& encoding : all_encodings()) {
    const std::string text = encoding.file();
    SCOPED_TRACE(text);
    EXPECT_EQ(values_of(read_bytes("a.vti", replaced(text, "0 9 ", "0 2 ")), "c"),
              (Doubles{1000, 1001, 1002}));
    const std::string twice = replaced(text, "0 9 ", "0 4 ");
    EXPECT_TRUE(contains(error_reading("a.vti", twice), "'b': it holds 2 times the 5 values"));
    // Only a type of 32 bits could be a mistake for one of 64.
    const DataSet others = read_bytes("a.vti", replaced(twice, "'Int32'", "'Int64'"));
    EXPECT_EQ(values_of(others, "a"), (Doubles{1000, 1001, 1002, 1003, 1004}));
    EXPECT_EQ(values_of(others, "c"), values_of(others, "a"));
  }
}

TEST(XmlEncodings, ASizeThatTheFileCannotHoldIsRefusedBeforeItIsAllocated) {
  const auto error = [](const Encoding& encoding, const std::vector<std::uint64_t>& header) {
    std::string text = replaced(replaced(encoding.file(), "0 9 ", "0 1999999999 "), "Name='a'",
                                "Name='a' NumberOfComponents='1000'");
    text.resize(text.find("\n_") + 2);
    for (const std::uint64_t size : header) text += encoding.number(size, 8);
    return error_reading("a.vti", text + std::string(100, 'x'));
  };
  constexpr std::uint64_t kClaimed = 4'000'000'000'000;
  EXPECT_TRUE(contains(error({"raw", "", 8}, {kClaimed}), "the file does not hold them"));
  EXPECT_TRUE(contains(error({"raw", "ZLib", 8}, {1, kClaimed, 0, 100}), "cannot inflate to"));
  EXPECT_TRUE(
      contains(error({"raw", "LZ4", 8}, {kClaimed, 1, 0, 1}), "the file does not hold them"));
  EXPECT_TRUE(contains(error({"raw", "ZLib", 8}, {2, kClaimed, 0, ~0ULL, 2}),
                       "the file does not hold them"));
}

TEST(XmlEncodings, ArraysCannotMultiplyAFileBySharingItsBytes) {
  const Encoding raw{"raw", ""};
  std::string text =
      "<VTKFile type='ImageData'><ImageData><Piece Extent='1 100000 0 0 0 0'><PointData>";
  for (int i = 0; i < 100; ++i) text += "<DataArray type='Int8' format='appended' offset='0'/>";
  text += "</PointData></Piece></ImageData><AppendedData encoding='raw'>_" +
          raw.stored(std::string(100000, 'x'));
  EXPECT_TRUE(contains(error_reading("a.vti", text), "the arrays are larger than a file of"));
}

TEST(XmlEncodings, DamageIsNamed) {
  std::string text = Encoding{"raw", "ZLib"}.file();
  text[text.size() - 35] ^= 0x55;
  EXPECT_TRUE(
      contains(error_reading("a.vti", text), "in array 'c': compressed block 1 is damaged"));
  EXPECT_TRUE(contains(error_reading("a.vti", replaced(text, "ZLib", "Zstd")),
                       "'vtkZstdDataCompressor' is not supported"));
  text = Encoding{"inline", ""}.file();
  text[text.find("\n ") + 12] = '!';
  EXPECT_TRUE(contains(error_reading("a.vti", text), "is not base64"));
}

}  // namespace
}  // namespace vtkm_lite::test
