#include "glassforge/analysis/structure/rdf.hpp"

#include <mutex>
#include <numbers>

#include "glassforge/analysis/structure/neighbourhoods.hpp"
#include "glassforge/analysis/structure/rdf_simd.hpp"
#include "glassforge/core/error.hpp"
#include "glassforge/core/table.hpp"

namespace glassforge::analysis {
namespace {

constexpr double kMostRdfBins = 1e5;
constexpr double kMostRdfCounters = 2e7;

// Element (a * types + b) * stride + bin, summed with that of (b, a), counts the ordered pairs of
// the two types. Whole numbers make the result the same for any number of threads.
std::vector<std::uint64_t> count_pairs(const atoms::Frame& frame, double range_A, double bins_per_A,
                                       std::size_t stride, const Context& context) {
  using Layers = atoms::NeighbourSearch::Layers;
  const atoms::NeighbourSearch search(frame.box, frame.positions, range_A, context.threads);
  const std::size_t types = frame.species.size();
  std::vector<std::uint32_t> site_rows = search.sites().atoms;
  for (std::uint32_t& row : site_rows) row = frame.types[row] * stride;

  std::vector<std::uint64_t> all(types * types * stride);
  std::mutex merging;
  for_each_block(search, context, "Radial distribution", [&](AtomBlock block) {
    std::vector<std::uint64_t> counts(all.size());
    atoms::SiteHits hits;
    for (const std::uint32_t atom : block) {
      std::uint64_t* own = &counts[frame.types[atom] * types * stride];
      search.find_sites(atom, range_A, Layers::own, hits);
      count_in_bins(hits, site_rows.data(), bins_per_A, 1, own);
      --own[frame.types[atom] * stride];  // The atom found itself.
      search.find_sites(atom, range_A, Layers::above, hits);
      count_in_bins(hits, site_rows.data(), bins_per_A, 2, own);
    }
    const std::lock_guard lock(merging);
    for (std::size_t at = 0; at < all.size(); ++at) all[at] += counts[at];
  });
  return all;
}

// The kernel's long tails give even the gap between a cold crystal's shells a lowest point.
std::vector<double> gaussian_smoothed(const std::vector<double>& values, double sigma_bins) {
  const auto size = static_cast<std::ptrdiff_t>(values.size());
  std::vector<double> kernel(static_cast<std::size_t>(8 * sigma_bins) + 1);
  for (std::size_t gap = 0; gap < kernel.size(); ++gap) {
    kernel[gap] = std::exp(-0.5 * gap * gap / (sigma_bins * sigma_bins));
  }
  const auto reach = static_cast<std::ptrdiff_t>(kernel.size()) - 1;
  std::vector<double> smooth(values.size());
  for (std::ptrdiff_t bin = 0; bin < size; ++bin) {
    double weights = 0;
    for (std::ptrdiff_t at = std::max(bin - reach, std::ptrdiff_t{0});
         at <= std::min(bin + reach, size - 1); ++at) {
      smooth[bin] += kernel[std::abs(at - bin)] * values[at];
      weights += kernel[std::abs(at - bin)];
    }
    smooth[bin] /= weights;
  }
  return smooth;
}

}  // namespace

RadialDistribution::RadialDistribution(double range_A, double bin_width_A)
    : bin_width_A_(bin_width_A) {
  const double bins = std::round(range_A / bin_width_A);
  if (!(bins >= 1 && bins <= kMostRdfBins)) {
    refuse("a range of {:g} Å in bins of {:g} Å makes {:g} bins; from 1 to {:g} are allowed",
           range_A, bin_width_A, bins, kMostRdfBins);
  }
  total_sums_.resize(static_cast<std::size_t>(bins));
}

double RadialDistribution::shell_volume_A3(std::size_t bin) const {
  const double cubes = 3.0 * bin * bin + 3.0 * bin + 1;
  return 4 * std::numbers::pi / 3 * cubes * bin_width_A_ * bin_width_A_ * bin_width_A_;
}

void RadialDistribution::add(const atoms::Frame& frame, const Context& context) {
  const std::size_t kinds = frame.species.size();
  // A spare bin takes what rounding puts at the very end of the range.
  const std::size_t stride = bins() + 1;
  if (1.0 * kinds * kinds * stride > kMostRdfCounters) {
    refuse(
        "{} types in {} bins are too many partial functions; use wider bins, or name the types' "
        "elements with --types",
        kinds, bins());
  }
  const auto counts = count_pairs(frame, range_A(), 1 / bin_width_A_, stride, context);

  const std::vector<std::size_t> atoms = frame.type_counts();
  const double all_atoms = frame.size(), volume = frame.box.volume();
  ++frames_;
  density_sum_ += all_atoms / volume;
  share_sums_.resize(std::max(types(), kinds));
  partial_sums_.resize(type_pair_index(0, types()));
  for (std::size_t b = 0; b < kinds; ++b) {
    share_sums_[b] += atoms[b] / all_atoms;
    for (std::size_t a = 0; a <= b; ++a) {
      if (atoms[a] == 0 || atoms[b] == 0) continue;
      PartialSums& sums = partial_sums_[type_pair_index(a, b)];
      sums.values.resize(bins());
      ++sums.frames;
      for (std::size_t bin = 0; bin < bins(); ++bin) {
        const double pairs =
            0.5 * (counts[(a * kinds + b) * stride + bin] + counts[(b * kinds + a) * stride + bin]);
        const double scaled = pairs * volume / shell_volume_A3(bin);
        sums.values[bin] += scaled / atoms[a] / atoms[b];
        total_sums_[bin] += (a == b ? 1 : 2) * scaled / (all_atoms * all_atoms);
      }
    }
  }
}

void RadialDistribution::add(const RadialDistribution& other) {
  const auto add_to = [](std::vector<double>& sums, const std::vector<double>& more) {
    sums.resize(std::max(sums.size(), more.size()));
    for (std::size_t at = 0; at < more.size(); ++at) sums[at] += more[at];
  };
  frames_ += other.frames_;
  density_sum_ += other.density_sum_;
  add_to(share_sums_, other.share_sums_);
  add_to(total_sums_, other.total_sums_);
  partial_sums_.resize(type_pair_index(0, types()));
  for (std::size_t pair = 0; pair < other.partial_sums_.size(); ++pair) {
    add_to(partial_sums_[pair].values, other.partial_sums_[pair].values);
    partial_sums_[pair].frames += other.partial_sums_[pair].frames;
  }
}

std::vector<double> RadialDistribution::total() const {
  std::vector<double> g = total_sums_;
  for (double& value : g) value /= frames_;
  return g;
}

std::vector<double> RadialDistribution::partial(std::size_t a, std::size_t b) const {
  const PartialSums& sums = partial_sums_[type_pair_index(a, b)];
  std::vector<double> g = sums.values;
  for (double& value : g) value /= sums.frames;
  g.resize(bins(), kMissing);
  return g;
}

std::optional<double> RadialDistribution::first_minimum_A() const {
  // Smoothing merges the sub-peaks of an alloy's first shell, and the two shells of bcc.
  constexpr double kSmoothing = 0.04, kMainPeakShare = 0.75, kLastValley = 1.7, kDeepEnough = 0.7;
  std::vector<double> g = total();
  // A few stray close pairs make a tall peak in their tiny shell.
  std::size_t start = 0;
  for (double neighbours = 0; start < bins(); ++start) {
    neighbours += atoms_per_A3() * g[start] * shell_volume_A3(start);
    if (neighbours >= 1) break;
  }
  if (start == bins()) return {};
  std::fill_n(g.begin(), start * 3 / 4, 0);
  g = gaussian_smoothed(g, std::max(kSmoothing * start, 0.5));

  const double highest = *std::max_element(g.begin(), g.end());
  std::size_t peak = 0;
  while (peak + 1 < bins() && (g[peak] < kMainPeakShare * highest || g[peak + 1] > g[peak])) ++peak;
  const std::size_t end = std::min(static_cast<std::size_t>(kLastValley * peak) + 1, bins());
  const std::size_t valley = std::min_element(g.begin() + peak, g.begin() + end) - g.begin();
  if (valley + 1 >= end || g[valley] > kDeepEnough * g[peak]) return {};
  return radius_A(valley);
}

}  // namespace glassforge::analysis
