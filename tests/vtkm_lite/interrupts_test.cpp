#include <thread>

#include "tests/vtkm_lite/xml_text.hpp"
#include "virtuals/interrupt.hpp"
#include "vtkm_lite/io/detail/cell_lists.hpp"
#include "vtkm_lite/io/detail/xml/xml_document.hpp"

namespace vtkm_lite::test::xml {
namespace {

// A whole read would be stopped by its first parallel loop, so the serial ones are called directly.
TEST(Interrupts, EndTheSerialLoopsOfReading) {
  constexpr std::size_t kCells = 100000;
  const std::vector<Id> stream(2 * kCells, 1);
  const detail::PolySections sections = {detail::split_counted(stream, kCells)};

  const internal::Interruptible at_once([] { return true; });
  std::this_thread::sleep_for(2 * internal::Interruptible::kPeriod);
  EXPECT_THROW(static_cast<void>(detail::count_lists(stream)), internal::Interrupted);
  EXPECT_THROW(static_cast<void>(detail::split_counted(stream, kCells)), internal::Interrupted);
  EXPECT_THROW(static_cast<void>(detail::from_sections(sections)), internal::Interrupted);
  EXPECT_THROW(static_cast<void>(detail::XmlDocument(kGrid)), internal::Interrupted);
}

}  // namespace
}  // namespace vtkm_lite::test::xml
