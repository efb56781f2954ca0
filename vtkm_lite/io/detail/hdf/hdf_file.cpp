#include "vtkm_lite/io/detail/hdf/hdf_file.hpp"

#include <hdf5.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

/// The innermost message of the call that has just failed, which is the one that names the cause.
std::string hdf_error() {
  const char* cause = "HDF5 gives no cause";
  const H5E_walk2_t take_first = [](unsigned depth, const H5E_error2_t* error, void* to) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<const char**>(to) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_first, static_cast<void*>(&cause));
  return printable(cause);
}

template <class Result>
Result checked_hdf(Result result, std::string_view place) {
  if (result < 0) fail("{}: {}", place, hdf_error());
  return result;
}

/// For the calls that give the length of their text when they get no buffer.
template <class Call>
std::string text_from(const Call& call, std::string_view place) {
  std::string text(static_cast<std::size_t>(checked_hdf(call(nullptr, 0), place)), '\0');
  checked_hdf(call(text.data(), text.size() + 1), place);
  return text;
}

Values integer_type(std::size_t bytes, bool is_signed) {
  if (bytes == 1) return is_signed ? Values(Array<std::int8_t>()) : Array<std::uint8_t>();
  if (bytes == 2) return is_signed ? Values(Array<std::int16_t>()) : Array<std::uint16_t>();
  if (bytes <= 4) return is_signed ? Values(Array<std::int32_t>()) : Array<std::uint32_t>();
  return is_signed ? Values(Array<std::int64_t>()) : Array<std::uint64_t>();
}

hid_t memory_type(const Values& type) {
  const hid_t in_order_of_values[] = {
      H5T_NATIVE_INT8,   H5T_NATIVE_UINT8, H5T_NATIVE_INT16,  H5T_NATIVE_UINT16, H5T_NATIVE_INT32,
      H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
  return in_order_of_values[type.index()];
}

std::recursive_mutex& hdf_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

}  // namespace

/// Owns an identifier of any kind.
class HdfNode::Handle {
 public:
  Handle(hid_t id, std::string_view place) : id_(checked_hdf(id, place)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// Holds the lock, and keeps libhdf5 from printing errors meanwhile.
struct HdfNode::File {
  File() {
    H5Eget_auto2(H5E_DEFAULT, &printer, &printer_data);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { H5Eset_auto2(H5E_DEFAULT, printer, printer_data); }

  std::scoped_lock<std::recursive_mutex> lock{hdf_mutex()};
  H5E_auto2_t printer = nullptr;
  void* printer_data = nullptr;
  double spent = 0;  ///< The bytes read, as a multiple of the most that the file can hold.
};

HdfNode::HdfNode(std::shared_ptr<File> file, std::shared_ptr<const Handle> object, std::string path)
    : file_(std::move(file)), object_(std::move(object)), path_(std::move(path)) {}

HdfNode HdfNode::open(const std::filesystem::path& file) {
  constexpr std::string_view kFailure = "it is an HDF5 file that cannot be opened";
  auto state = std::make_shared<File>();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS), kFailure);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
  // A reader's lock would make a running solver fail when it next opens the file.
  H5Pset_file_locking(access, false, true);
#endif
  const Handle opened(H5Fopen(to_utf8(file).c_str(), H5F_ACC_RDONLY, access), kFailure);
  return {state, std::make_shared<const Handle>(H5Oopen(opened, "/", H5P_DEFAULT), kFailure), ""};
}

bool HdfNode::is_group() const { return H5Iget_type(*object_) == H5I_GROUP; }

std::vector<std::string> HdfNode::child_names() const {
  if (!is_group()) fail("{} is no group", path_);
  const H5L_iterate_t add = [](hid_t, const char* name, const H5L_info_t*, void* to) -> herr_t {
    // An exception must not pass through libhdf5.
    try {
      static_cast<std::vector<std::string>*>(to)->emplace_back(name);
      return 0;
    } catch (const std::bad_alloc&) {
      return -1;
    }
  };
  const Handle properties(H5Gget_create_plist(*object_), path_);
  unsigned order = 0;
  checked_hdf(H5Pget_link_creation_order(properties, &order), path_);
  std::vector<std::string> names;
  checked_hdf(H5Literate(*object_, order != 0 ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC,
                         nullptr, add, &names),
              path_);
  return names;
}

std::optional<HdfNode> HdfNode::find(const std::string& name) const {
  check_interrupt();
  if (!is_group()) fail("{} is no group", path_);
  const std::string path = path_ + '/' + printable(name);
  if (checked_hdf(H5Lexists(*object_, name.c_str(), H5P_DEFAULT), path) == 0) return std::nullopt;
  return HdfNode(file_,
                 std::make_shared<const Handle>(H5Oopen(*object_, name.c_str(), H5P_DEFAULT), path),
                 path);
}

HdfNode HdfNode::child(const std::string& name) const {
  if (std::optional<HdfNode> found = find(name)) return *found;
  fail("{}/{} is missing", path_, printable(name));
}

std::string HdfNode::text_attribute(const char* name) const {
  const std::string place = fmt::format("{}, attribute {}", path_, name);
  if (checked_hdf(H5Aexists(*object_, name), place) == 0) return {};
  const Handle attribute(H5Aopen(*object_, name, H5P_DEFAULT), place);
  const Handle type(H5Aget_type(attribute), place);
  const Handle space(H5Aget_space(attribute), place);
  constexpr std::size_t kLongest = 1 << 16;
  if (H5Tget_class(type) != H5T_STRING || H5Sget_simple_extent_npoints(space) != 1 ||
      H5Tget_size(type) > kLongest)
    fail("{}: it must be one string", place);
  std::string text(H5Tget_size(type), '\0');
  if (H5Tis_variable_str(type) > 0) {
    char* stored = nullptr;
    checked_hdf(H5Aread(attribute, type, static_cast<void*>(&stored)), place);
    const std::unique_ptr<char, decltype(&H5free_memory)> owner(stored, H5free_memory);
    text = stored != nullptr ? stored : "";
  } else {
    checked_hdf(H5Aread(attribute, type, text.data()), place);
  }
  // C pads a string with zeros, and Fortran with spaces.
  return std::string(trim(std::string_view(text).substr(0, text.find('\0'))));
}

std::vector<double> HdfNode::number_attribute(const char* name) const {
  const std::string place = fmt::format("{}, attribute {}", path_, name);
  if (checked_hdf(H5Aexists(*object_, name), place) == 0) return {};
  const Handle attribute(H5Aopen(*object_, name, H5P_DEFAULT), place);
  const Handle space(H5Aget_space(attribute), place);
  const hssize_t count = checked_hdf(H5Sget_simple_extent_npoints(space), place);
  if (count > 9) fail("{}: {} values are too many", place, count);
  std::vector<double> numbers(static_cast<std::size_t>(count));
  if (count > 0) checked_hdf(H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers.data()), place);
  return numbers;
}

bool HdfNode::holds_numbers() const {
  if (H5Iget_type(*object_) != H5I_DATASET) return false;
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(*object_), path_));
  return kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM;  // h5py's bool is an enum.
}

std::vector<std::size_t> HdfNode::shape() const {
  if (!holds_numbers()) fail("{} is no array of numbers", path_);
  const Handle space(H5Dget_space(*object_), path_);
  std::vector<hsize_t> sizes(
      static_cast<std::size_t>(checked_hdf(H5Sget_simple_extent_ndims(space), path_)));
  if (sizes.empty()) return {H5Sget_simple_extent_type(space) == H5S_SCALAR ? 1U : 0U};
  checked_hdf(H5Sget_simple_extent_dims(space, sizes.data(), nullptr), path_);
  return {sizes.begin(), sizes.end()};
}

std::size_t HdfNode::row_size() const {
  const std::vector<std::size_t> sizes = shape();
  std::size_t values = 1;
  for (std::size_t axis = 1; axis < sizes.size(); ++axis)
    values = naming([&] { return path_; }, [&] { return checked_product(values, sizes[axis]); });
  return values;
}

void HdfNode::check_size(std::size_t bytes) const {
  namespace fs = std::filesystem;
  const Handle properties(H5Dget_create_plist(*object_), path_);
  // Such an array could name any file on this machine.
  if (H5Pget_external_count(properties) != 0)
    fail("{}: raw data in other files is not read", path_);

  const fs::path own = to_path(text_from(
      [&](char* to, std::size_t room) { return H5Fget_name(*object_, to, room); }, path_));
  std::set<fs::path> files = {own};
  const bool gathered = H5Pget_layout(properties) == H5D_VIRTUAL;
  std::size_t sources = 0;
  if (gathered) checked_hdf(H5Pget_virtual_count(properties, &sources), path_);
  for (std::size_t source = 0; source < sources; ++source) {
    const std::string name = text_from(
        [&](char* to, std::size_t room) {
          return H5Pget_virtual_filename(properties, source, to, room);
        },
        path_);
    if (name == ".") continue;
    // libhdf5 looks beside the file for a source that has moved.
    std::error_code error;
    const fs::path listed = own.parent_path() / to_path(name);
    const fs::path beside = own.parent_path() / listed.filename();
    files.insert(to_path(name).is_absolute() && !fs::exists(listed, error) ? beside : listed);
  }
  double stored = 0;
  for (const fs::path& file : files) {
    std::error_code error;
    stored += static_cast<double>(fs::file_size(file, error));
    // libhdf5 would give zeros for it.
    if (error) fail("{}: its values are in {}, which is missing", path_, to_utf8(file));
  }

  // The most that zlib can inflate. An array that was never written takes no room and reads as
  // zeros, so small ones get some slack.
  constexpr double kMostExpansion = 1032;
  constexpr double kSlack = 1 << 16;
  constexpr double kMostSharing = 16;
  const bool packed = gathered || H5Pget_nfilters(properties) > 0;
  const double share =
      static_cast<double>(bytes) / (stored * (packed ? kMostExpansion : 1) + kSlack);
  file_->spent += share;
  if (share > 1 || file_->spent > kMostSharing)
    fail("{}: {} more bytes cannot be in a file of {}: a size is wrong", path_, bytes, stored);
}

Values HdfNode::rows(const Device& host, std::size_t first, std::size_t count) const {
  const std::vector<std::size_t> sizes = shape();
  const Handle stored_type(H5Dget_type(*object_), path_);
  const std::size_t width = H5Tget_size(stored_type);
  Values type = width <= 4 ? Values(Array<float>()) : Array<double>();
  if (H5Tget_class(stored_type) != H5T_FLOAT)
    type = integer_type(width, H5Tget_sign(stored_type) != H5T_SGN_NONE);
  if (count == 0) return type;
  if (first > sizes.front() || count > sizes.front() - first)
    fail("{}: it has {} rows, but {} are needed from row {} on", path_, sizes.front(), count,
         first);
  const std::size_t row = row_size();
  if (row == 0) return type;
  const std::size_t total =
      naming([&] { return path_; }, [&] { return checked_product(count, row); });
  check_size(total * (std::min)(width, element_size(type)));

  const NewValues result = allocate_like(host, type, total);
  const std::size_t row_bytes = row * element_size(type);
  const Handle space(H5Dget_space(*object_), path_);
  // In slabs, so that Ctrl-C need not wait for a large array.
  const std::size_t slab = divide_up(std::size_t{64} << 20, row_bytes);
  for (std::size_t done = 0; done < count; done += slab) {
    check_interrupt();
    std::vector<hsize_t> start(sizes.size());
    std::vector<hsize_t> counts(sizes.begin(), sizes.end());
    start.front() = first + done;
    counts.front() = (std::min)(slab, count - done);
    if (H5Sget_simple_extent_type(space) != H5S_SCALAR)
      checked_hdf(
          H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, counts.data(), nullptr),
          path_);
    const Handle memory(H5Screate_simple(static_cast<int>(counts.size()), counts.data(), nullptr),
                        path_);
    checked_hdf(H5Dread(*object_, memory_type(type), memory, space, H5P_DEFAULT,
                        result.bytes + done * row_bytes),
                path_);
  }
  return result.values;
}

}  // namespace vtkm_lite::detail
