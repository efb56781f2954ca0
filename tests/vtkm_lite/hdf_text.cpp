#include "tests/vtkm_lite/hdf_text.hpp"

#include <hdf5.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::test {
namespace {

class HdfWriter {
 public:
  explicit HdfWriter(const std::filesystem::path& file) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    file_ = keep(H5Fcreate(detail::to_utf8(file).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
  }
  HdfWriter(const HdfWriter&) = delete;
  HdfWriter& operator=(const HdfWriter&) = delete;
  ~HdfWriter() { std::for_each(open_.rbegin(), open_.rend(), H5Idec_ref); }

  bool add(const std::string& line) {
    std::istringstream words(line);
    std::string path;
    std::string kind;
    if (!(words >> path)) return true;
    words >> kind;
    path = path == "." ? "/VTKHDF" : "/VTKHDF/" + path;
    if (kind.empty()) return object(path) >= 0;
    if (kind.front() == '@') return add_attribute(object(path), kind.substr(1), words);
    object(path.substr(0, path.rfind('/')));
    H5Ldelete(file_, path.c_str(), H5P_DEFAULT);
    std::string other;
    if (kind == "->" || kind == "in") words >> other;
    if (kind == "->")
      return H5Lcreate_soft(("/VTKHDF/" + other).c_str(), file_, path.c_str(), H5P_DEFAULT,
                            H5P_DEFAULT) >= 0;
    return add_array(path, kind, other, words);
  }

 private:
  hid_t keep(hid_t id) {
    if (id >= 0) open_.push_back(id);
    return id;
  }

  /// Makes the groups that are missing.
  hid_t object(const std::string& path) {
    if (const hid_t found = keep(H5Oopen(file_, path.c_str(), H5P_DEFAULT));
        found >= 0 || path.empty())
      return found;
    object(path.substr(0, path.rfind('/')));
    const hid_t ordered = keep(H5Pcreate(H5P_GROUP_CREATE));
    H5Pset_link_creation_order(ordered, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    return keep(H5Gcreate2(file_, path.c_str(), H5P_DEFAULT, ordered, H5P_DEFAULT));
  }

  static std::vector<double> numbers_in(std::istream& words) {
    std::vector<double> numbers;
    for (double number = 0; words >> number;) numbers.push_back(number);
    words.clear();
    return numbers;
  }

  bool add_attribute(hid_t owner, const std::string& name, std::istream& words) {
    const std::vector<double> numbers = numbers_in(words);
    std::string word;
    words >> word;
    const hsize_t count = numbers.size();
    const hid_t type = keep(H5Tcopy(count > 0 ? H5T_NATIVE_DOUBLE : H5T_C_S1));
    if (count == 0) H5Tset_size(type, word.size() + 1);
    const hid_t space =
        keep(count > 0 ? H5Screate_simple(1, &count, nullptr) : H5Screate(H5S_SCALAR));
    H5Adelete(owner, name.c_str());
    const hid_t attribute = H5Acreate2(owner, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT);
    const herr_t status = H5Awrite(
        attribute, type, count > 0 ? static_cast<const void*>(numbers.data()) : word.c_str());
    return H5Aclose(attribute) >= 0 && status >= 0;
  }

  bool add_array(const std::string& path, const std::string& kind, const std::string& source,
                 std::istream& words) {
    std::vector<hsize_t> shape;
    double count = 1;
    do {
      words >> shape.emplace_back();
      count *= static_cast<double>(shape.back());
    } while (words.get() == 'x');
    const std::vector<double> values = numbers_in(words);
    if (count > 1e15 || (!values.empty() && count != static_cast<double>(values.size())))
      return false;
    hid_t type = kind == "f32" ? H5T_IEEE_F32BE : H5T_IEEE_F64LE;
    if (kind == "u8" || kind == "i64") type = kind == "u8" ? H5T_STD_U8LE : H5T_STD_I64LE;
    const hid_t space =
        keep(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
    const hid_t layout = keep(H5Pcreate(H5P_DATASET_CREATE));
    if (!source.empty() && count > 0)
      H5Pset_virtual(layout, space, source.c_str(), path.c_str(), space);
    const hid_t array =
        keep(H5Dcreate2(file_, path.c_str(), type, space, H5P_DEFAULT, layout, H5P_DEFAULT));
    return array >= 0 && (values.empty() || H5Dwrite(array, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL,
                                                     H5P_DEFAULT, values.data()) >= 0);
  }

  std::vector<hid_t> open_;
  hid_t file_ = -1;
};

}  // namespace

bool write_hdf(const std::filesystem::path& file, const std::string& text) {
  HdfWriter writer(file);
  std::istringstream lines(text);
  bool whole = true;
  for (std::string line; std::getline(lines, line);) whole = writer.add(line) && whole;
  return whole;
}

}  // namespace vtkm_lite::test
