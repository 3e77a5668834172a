#include "glassforge/alloy/alloy_sample.hpp"

#include <algorithm>
#include <cmath>

#include "glassforge/core/error.hpp"
#include "glassforge/core/random.hpp"

namespace glassforge::alloy {

std::size_t steps_in_whole(double step_percent) {
  const double steps = std::round(100 / step_percent);
  if (steps > 1000 || std::abs(steps * step_percent - 100) > 0.05) {
    refuse("a step of {} at% does not divide 100 into at most 1000 parts; try 10, 5, 2.5 or 1",
           step_percent);
  }
  return static_cast<std::size_t>(steps);
}

AlloySample::AlloySample(SampleSpace space, std::uint64_t count, std::uint64_t seed)
    : space_(std::move(space)), steps_(steps_in_whole(space_.step_percent)), seed_(seed) {
  const std::size_t elements = space_.elements.size();
  const std::size_t most = std::min({space_.most_components, elements, steps_});
  if (most > kMostSampledComponents) {
    refuse("{} components are too many to screen; give up to {}", most, kMostSampledComponents);
  }
  if (space_.fewest_components > most) {
    refuse("{} elements in steps of {} at% make no alloy of {} components", elements,
           space_.step_percent, space_.fewest_components);
  }
  const std::size_t columns = std::max(elements, steps_) + 1;
  binomials_.assign(most + 1, std::vector<std::uint64_t>(columns));
  binomials_[0].assign(columns, 1);
  for (std::size_t k = 1; k <= most; ++k) {
    for (std::size_t n = 1; n < columns; ++n) {
      binomials_[k][n] = std::min(binomials_[k][n - 1] + binomials_[k - 1][n - 1], kTooManyWays);
    }
  }
  for (std::size_t components = space_.fewest_components; components <= most; ++components) {
    const std::uint64_t splits = binomials_[components - 1][steps_ - 1];
    if (splits == kTooManyWays) {
      refuse("steps of {} at% are too fine for {} components; give 0.5 or more",
             space_.step_percent, components);
    }
    families_.push_back({components, splits, Rank{splits} * binomials_[components][elements]});
  }
  // Small families come first, and leave what they cannot supply to the larger ones.
  std::stable_sort(families_.begin(), families_.end(),
                   [](const Family& a, const Family& b) { return a.alloys < b.alloys; });
  for (std::size_t i = 0; i < families_.size(); ++i) {
    families_[i].drawn =
        std::min<Rank>(families_[i].alloys, (count - size_) / (families_.size() - i));
    size_ += families_[i].drawn;
  }
}

void AlloySample::choose(std::uint64_t rank, std::size_t limit, std::size_t count,
                         std::size_t* chosen) const {
  for (std::size_t k = count; k > 0; --k) {
    const std::uint64_t* ways = binomials_[k].data();
    // A search for the last entry within the rank, without branches that cannot be predicted.
    std::size_t last = 0;
    for (std::size_t span = limit; span > 1; span -= span / 2) {
      last += ways[last + span / 2] <= rank ? span / 2 : 0;
    }
    rank -= ways[last];
    *chosen++ = last;
  }
}

Composition AlloySample::operator[](std::uint64_t index) const {
  Random stream(seed_, "alloy sample", index);
  const Family* family = families_.data();
  for (; index >= family->drawn; ++family) index -= family->drawn;
  const Rank stride = family->alloys / family->drawn;
  const Rank spare = family->alloys % family->drawn;
  const auto run_start = [&](Rank run) { return run * stride + run * spare / family->drawn; };
  const Rank start = run_start(index);
  const Rank high_bits = Rank{stream.bits()} << 64;
  const Rank rank = start + (high_bits | stream.bits()) % (run_start(index + 1) - start);

  const std::size_t components = family->components;
  std::array<std::size_t, kMostSampledComponents> elements{};
  std::array<std::size_t, kMostSampledComponents> cuts{};
  choose(rank / family->splits, space_.elements.size(), components, elements.data());
  choose(rank % family->splits, steps_ - 1, components - 1, cuts.data());
  std::array<Component, kMostSampledComponents> parts;
  std::size_t above = steps_;
  for (std::size_t i = 0; i < components; ++i) {
    const std::size_t below = i + 1 < components ? cuts[i] + 1 : 0;
    parts[i] = {space_.elements[elements[i]], static_cast<double>(above - below)};
    above = below;
  }
  return Composition(std::span(parts).first(components));
}

}  // namespace glassforge::alloy
