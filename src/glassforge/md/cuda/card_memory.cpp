#include "glassforge/md/cuda/card_memory.hpp"

#include <algorithm>
#include <utility>

namespace glassforge::md::cuda {

void CardMemory::release() {
  for (const Allocation& allocation : held_) card_.release(allocation.memory);
  held_.clear();
}

void CardMemory::provide(std::string_view purpose) {
  const std::vector<Wish> wishes = std::exchange(wishes_, {});
  const auto fits = [](const Wish& wish, const Allocation& held) {
    return wish.bytes <= held.bytes;
  };
  if (!std::equal(wishes.begin(), wishes.end(), held_.begin(), held_.end(), fits)) {
    release();
    double needed_bytes = 0;
    for (const Wish& wish : wishes) needed_bytes += static_cast<double>(wish.bytes);
    for (const Wish& wish : wishes) {
      if (void* memory = card_.allocate(wish.bytes)) {
        held_.push_back({wish.bytes, memory});
        continue;
      }
      release();
      throw CardIsFull(fmt::format(
          "{} need {:.0f} MB on the card, and {} has {:.0f} MB free; use fewer atoms, end the "
          "card's other programs (see nvidia-smi), or use --device cpu",
          purpose, std::ceil(needed_bytes / 1e6), card_.name(),
          std::floor(static_cast<double>(card_.free_bytes()) / 1e6)));
    }
  }
  for (std::size_t index = 0; index < wishes.size(); ++index)
    wishes[index].grant(held_[index].memory);
}

}  // namespace glassforge::md::cuda
