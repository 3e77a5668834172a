#include "glassforge/analysis/structure/rdf_simd.hpp"

#include "glassforge/atoms/neighbours_simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "glassforge/analysis/structure/rdf_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace glassforge::analysis::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void count_hits(atoms::SiteHits& hits, const std::uint32_t* site_rows, double bins_per_A,
                std::uint64_t weight, std::uint64_t* counts) {
  const hn::CappedTag<double, atoms::kSitePadding> d;
  const std::size_t count = hits.count;
  double* places = hits.distances_squared.data();
  for (std::size_t at = 0; at < count; at += hn::Lanes(d)) {
    hn::StoreU(hn::Mul(hn::Sqrt(hn::LoadU(d, places + at)), hn::Set(d, bins_per_A)), d,
               places + at);
  }
  const std::int64_t* sites = hits.sites.data();
  for (std::size_t at = 0; at < count; ++at) {
    counts[site_rows[sites[at]] + static_cast<std::int64_t>(places[at])] += weight;
  }
}

}  // namespace glassforge::analysis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glassforge::analysis {

HWY_EXPORT(count_hits);

void count_in_bins(atoms::SiteHits& hits, const std::uint32_t* site_rows, double bins_per_A,
                   std::uint64_t weight, std::uint64_t* counts) {
  HWY_DYNAMIC_DISPATCH(count_hits)(hits, site_rows, bins_per_A, weight, counts);
}

}  // namespace glassforge::analysis
#endif
