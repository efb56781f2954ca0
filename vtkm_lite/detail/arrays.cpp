#include "vtkm_lite/detail/arrays.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "locators/weighting.hpp"
#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/fail.hpp"

namespace vtkm_lite::detail {
namespace {

template <class A>
using NumberOf = typename std::remove_cvref_t<A>::value_type;

template <class To, class From>
bool holds_exactly(From value) {
  if constexpr (std::is_floating_point_v<To>) {
    return true;
  } else if constexpr (std::is_floating_point_v<From>) {
    const double wide = value;
    return wide >= (std::numeric_limits<To>::min)() && wide <= (std::numeric_limits<To>::max)() &&
           wide == std::floor(wide);
  } else {
    return std::in_range<To>(value);
  }
}

template <class To, class From>
Array<To> convert_array(const Device& host, const Array<From>& values) {
  Buffer<To> result(host, values.size());
  for_each_range(host, values.size(), [&](std::size_t begin, std::size_t end) {
    const From* from = values.data();
    To* to = result.data();
    for (std::size_t i = begin; i < end; ++i) {
      if (!holds_exactly<To>(from[i])) {
        fail("value {} is {}, which does not fit in {}", i, +from[i], type_name(Array<To>()));
      }
      to[i] = static_cast<To>(from[i]);
    }
  });
  return Array<To>(std::move(result));
}

template <std::size_t Width>
void reverse_each(char* bytes, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) std::reverse(bytes + i * Width, bytes + (i + 1) * Width);
}

}  // namespace

std::size_t element_size(const Values& type) {
  return std::visit([](const auto& array) { return sizeof(*array.data()); }, type);
}

std::string_view bytes_of(const Values& values) {
  const auto address = [](const auto& array) { return static_cast<const void*>(array.data()); };
  return {static_cast<const char*>(std::visit(address, values)),
          size(values) * element_size(values)};
}

bool is_floating(const Values& type) {
  return std::holds_alternative<Array<float>>(type) || std::holds_alternative<Array<double>>(type);
}

Values values_on(const Device& device, const Values& values) {
  return std::visit([&](const auto& array) { return Values(array.on(device)); }, values);
}

Values first_values(const Values& values, std::size_t count) {
  return std::visit(
      [&]<class T>(const Array<T>& all) -> Values {
        if (count == 0) return Array<T>();
        return Array<T>(all.span().subspan(0, count), std::make_shared<const Array<T>>(all));
      },
      values);
}

Id count_of(const Mesh& mesh, Association association) {
  return association == Association::point ? mesh.point_count() : mesh.cell_count();
}

NewValues allocate_like(const Device& host, const Values& type, std::size_t count) {
  return std::visit(
      [&](const auto& like) {
        using T = NumberOf<decltype(like)>;
        Buffer<T> buffer(host, count);
        char* bytes = reinterpret_cast<char*>(buffer.data());
        return NewValues{Array<T>(std::move(buffer)), bytes};
      },
      type);
}

template <class To>
Array<To> convert(const Device& host, const Values& values) {
  if (const auto* same = std::get_if<Array<To>>(&values)) return *same;
  return std::visit([&](const auto& array) { return convert_array<To>(host, array); }, values);
}

template Array<Id> convert(const Device&, const Values&);
template Array<std::uint8_t> convert(const Device&, const Values&);
template Array<double> convert(const Device&, const Values&);

RealArray to_reals(const Device& host, const Values& values) {
  if (const auto* floats = std::get_if<Array<float>>(&values)) return *floats;
  return convert<double>(host, values);
}

Values to_values(const RealArray& reals) {
  return std::visit([](const auto& array) { return Values(array); }, reals);
}

Values concatenate(const Device& host, std::vector<Values> parts) {
  bool agree = true;
  for (const Values& part : parts) agree = agree && part.index() == parts.front().index();
  if (!agree) {
    for (Values& part : parts) part = convert<double>(host, part);
  }
  const Values type = parts.empty() ? Array<double>() : parts.front();
  std::vector<std::size_t> starts = {0};
  for (const Values& part : parts) starts.push_back(starts.back() + size(part));
  const NewValues whole = allocate_like(host, type, starts.back());
  for_each_task(host, parts.size(), [&](std::size_t part) {
    const std::string_view bytes = bytes_of(parts[part]);
    if (bytes.empty()) return;
    std::memcpy(whole.bytes + starts[part] * element_size(type), bytes.data(), bytes.size());
  });
  return whole.values;
}

Values mix(const Device& host, const Values& a, const Values& b, double weight) {
  const Array<double> first = convert<double>(host, a);
  const Array<double> second = convert<double>(host, b);
  Buffer<double> result(host, first.size());
  for_each_range(host, first.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      result.data()[i] = blended(first[i], second[i], weight);
  });
  return Array<double>(std::move(result));
}

void reverse_bytes(const Device& host, char* bytes, std::size_t count, std::size_t width) {
  if (width == 1) return;
  const auto reverse =
      width == 2 ? reverse_each<2> : (width == 4 ? reverse_each<4> : reverse_each<8>);
  for_each_range(host, count, [&](std::size_t begin, std::size_t end) {
    reverse(bytes + begin * width, end - begin);
  });
}

Array<std::uint8_t> unpack_bits(std::string_view bytes, std::size_t count) {
  std::vector<std::uint8_t> bits(count);
  for (std::size_t i = 0; i < count; ++i) {
    bits[i] = static_cast<std::uint8_t>(bytes[i / 8]) >> (7 - i % 8) & 1U;
  }
  return Array<std::uint8_t>(std::move(bits));
}

Array<Id> sequence(const Device& host, std::size_t count, Id step) {
  Buffer<Id> result(host, count);
  for_each_range(host, count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) result.data()[i] = static_cast<Id>(i) * step;
  });
  return Array<Id>(std::move(result));
}

std::size_t checked_product(std::size_t a, std::size_t b) {
  // Far above any memory, and low enough that a size in bytes or in base64 cannot wrap.
  constexpr std::size_t kMost = (std::numeric_limits<std::size_t>::max)() / 64;
  if (a != 0 && b > kMost / a) fail("{} times {} values are more than a file can hold", a, b);
  return a * b;
}

Id checked_id(std::uint64_t count, std::string_view what) {
  constexpr Id kMost = (std::numeric_limits<Id>::max)();
  if (count > kMost) fail("{} {} are more than the {} that one piece can hold", count, what, kMost);
  return static_cast<Id>(count);
}

}  // namespace vtkm_lite::detail
