#include "glassforge/alloy/element_list.hpp"

#include <algorithm>
#include <set>

namespace glassforge::alloy {

std::vector<Element> elements_of(std::span<const Composition> alloys) {
  std::set<Element> found;
  for (const Composition& alloy : alloys) {
    for (const auto& [element, share] : alloy) {
      if (share >= 0.003) found.insert(element);
    }
  }
  return {found.begin(), found.end()};
}

double share_beyond(std::span<const Component> shares, std::span<const Element> elements) {
  double sum = 0;
  for (const auto& [element, share] : shares) {
    if (!std::binary_search(elements.begin(), elements.end(), element)) sum += share;
  }
  return sum;
}

std::vector<Element> read_element_list(learn::ArchiveReader& archive) {
  std::vector<Element> elements;
  for (const double number : archive.numbers()) {
    const int last = elements.empty() ? 0 : elements.back().number();
    archive.expect(number >= last + 1 && number <= kElementCount);
    elements.emplace_back(static_cast<int>(number));
  }
  return elements;
}

void write_element_list(learn::ArchiveWriter& archive, std::span<const Element> elements) {
  std::vector<double> numbers;
  numbers.reserve(elements.size());
  for (const Element element : elements) numbers.push_back(element.number());
  archive.numbers(numbers);
}

}  // namespace glassforge::alloy
