#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <string_view>
#include <vector>

namespace glassforge::python {

namespace nb = nanobind;

void bind_commands(nb::module_& module);
void bind_atoms(nb::module_& module);

/// Text from users' files need not be UTF-8.
inline nb::object to_str(std::string_view text) {
  return nb::steal(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

/// A NumPy array that takes over the vector's memory. An item of several doubles becomes a row.
template <typename Item>
nb::object to_array(std::vector<Item> items) {
  constexpr std::size_t kWidth =
      sizeof(Item) / sizeof(double);  // NOLINT(bugprone-sizeof-expression)
  auto* owned = new std::vector<Item>(std::move(items));
  const nb::capsule owner(
      owned, [](void* held) noexcept { delete static_cast<std::vector<Item>*>(held); });
  const std::size_t shape[] = {owned->size(), kWidth};
  return nb::ndarray<nb::numpy, double>(owned->data(), kWidth == 1 ? 1 : 2, shape, owner).cast();
}

}  // namespace glassforge::python
