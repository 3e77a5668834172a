#include "host_card.hpp"

#include <cstring>
#include <map>
#include <vector>

#include "glassforge/md/cuda/kernels.hpp"

namespace glassforge::test {
namespace {

using namespace md::cuda;

/// Not a number as a float, and far out of range as an index.
constexpr int kRubbish = 0xFF;

std::uint32_t nth(std::uint32_t turn, std::uint32_t count, bool backwards) {
  return backwards ? count - 1 - turn : turn;
}

/// See md/cuda/block.hpp.
struct HostBlock {
  std::uint32_t index;
  bool backwards;
  void* shared_memory;

  template <typename T>
  T* shared() const {
    return static_cast<T*>(shared_memory);
  }

  template <typename Work>
  void each(const Work& work) const {
    for (std::uint32_t turn = 0; turn < kBlockThreads; ++turn)
      work(nth(turn, kBlockThreads, backwards));
  }

  template <typename Work>
  void last(const Work& work) const {
    each(work);
  }

  template <typename Term, typename Finish>
  void sum(const Term& term, const Finish& finish) const {
    std::vector<AtomSums> terms(kBlockThreads);
    each([&](std::uint32_t thread) { terms[thread] = term(thread); });
    AtomSums total{};
    for (const AtomSums& one : terms) {
      for (std::size_t part = 0; part < total.size(); ++part) total[part] += one[part];
    }
    finish(total);
  }
};

class HostCard final : public Card {
 public:
  explicit HostCard(HostCardOptions options) : options_(std::move(options)) {}

  std::string name() const override { return "the stand-in card"; }
  std::size_t free_bytes() const override { return options_.memory_bytes; }

  void* allocate(std::size_t bytes) override {
    if (bytes > options_.memory_bytes) return nullptr;
    options_.memory_bytes -= bytes;
    auto* memory = static_cast<char*>(::operator new(bytes));
    sizes_[memory] = bytes;
    return std::memset(memory, kRubbish, bytes);
  }

  void release(void* memory) noexcept override {
    options_.memory_bytes += sizes_.extract(static_cast<char*>(memory)).mapped();
    ::operator delete(memory);
  }

  void clear(void* memory, std::size_t bytes) override {
    require_on_card(memory, bytes);
    std::memset(memory, 0, bytes);
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    require_on_card(to, bytes);
    std::memcpy(to, from, bytes);
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    require_on_card(from, bytes);
    if (options_.on_download) options_.on_download();
    std::memcpy(to, from, bytes);
  }

  void launch(const Launch& launch, const Arrays& arrays) override {
    if (launch.blocks == 0 || launch.shared_bytes > 47 * 1024) fail("invalid launch");
    for (const Curves& curves : {arrays.tables.small, arrays.tables.exact}) {
      require_on_card(curves.cubics, curves.all_cubics * sizeof(Cubic));
    }
    require_on_card(arrays.tables.embeddings[0].pieces, 1);
    std::vector<char> shared;
    for (std::uint32_t turn = 0; turn < launch.blocks; ++turn) {
      shared.assign(launch.shared_bytes, static_cast<char>(kRubbish));
      HostBlock block{nth(turn, launch.blocks, options_.backwards), options_.backwards,
                      shared.data()};
      run_kernel(launch.kernel, block, arrays);
    }
    if (options_.after_launch) options_.after_launch(launch.kernel, arrays);
  }

 private:
  void require_on_card(const void* memory, std::size_t bytes) const {
    const auto* begin = static_cast<const char*>(memory);
    const auto after = sizes_.upper_bound(begin);
    if (after == sizes_.begin() ||
        begin + bytes > std::prev(after)->first + std::prev(after)->second) {
      fail("{} bytes are not all on the card", bytes);
    }
  }

  HostCardOptions options_;
  std::map<const char*, std::size_t> sizes_;
};

}  // namespace

std::unique_ptr<md::cuda::Card> make_host_card(HostCardOptions options) {
  return std::make_unique<HostCard>(std::move(options));
}

}  // namespace glassforge::test
