#include "vtkm_lite/cli/plane_argument.hpp"

#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::cli {

PlaneArgument::PlaneArgument(const Arguments& arguments, const std::string& option) {
  const std::string text = detail::lower_case(arguments.text(option));
  const std::size_t mark = text.find_first_of("=:");
  const std::string_view before = detail::trim(std::string_view(text).substr(0, mark));
  const std::vector<double> after =
      mark == std::string::npos ? std::vector<double>() : numbers_in(text.substr(mark + 1));
  if (before == "x" || before == "y" || before == "z") {
    normal_[before.front() - 'x'] = 1;
    if (after.size() == 1) point_ = normal_ * after.front();
    if (point_ || mark == std::string::npos) return;
  } else if (const std::vector<double> point = numbers_in(before);
             point.size() == 3 && after.size() == 3) {
    point_ = {point[0], point[1], point[2]};
    normal_ = {after[0], after[1], after[2]};
    if (normal_ != Vec3<double>{0, 0, 0}) return;
  }
  arguments.refuse(option, "an axis as in y or y=0.5, or a point and a normal X,Y,Z:NX,NY,NZ");
}

}  // namespace vtkm_lite::cli
