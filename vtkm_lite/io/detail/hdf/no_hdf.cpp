// Replaces this folder's other sources in a build without libhdf5.

#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/hdf/hdf_signature.hpp"
#include "vtkm_lite/io/detail/other_formats.hpp"

namespace vtkm_lite::detail {

Format hdf_format() {
  return {is_hdf, [](const Reading& /*reading*/, InputFile& file) -> DataSet {
            throw Error(format_of_extension(extension_of(file.path()))
                            .value_or("it is an HDF5 file, and this build cannot read VTKHDF; "
                                      "install libhdf5 and build with -DVTKM_LITE_HDF5=ON"));
          }};
}

}  // namespace vtkm_lite::detail
