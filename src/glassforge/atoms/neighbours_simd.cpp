#include "glassforge/atoms/neighbours_simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "glassforge/atoms/neighbours_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace glassforge::atoms::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// For each mask, the numbers of its set lanes, four bits each. Highway 1.0's own Compress copies
// such a table to the stack on each call, which makes the whole search five times slower.
constexpr std::array<std::uint32_t, 256> kSetLanes = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::size_t mask = 0; mask < table.size(); ++mask) {
    for (int lane = 7; lane >= 0; --lane) {
      if ((mask >> lane & 1) != 0) table[mask] = table[mask] << 4 | lane;
    }
  }
  return table;
}();

void select_in_runs(const Sites& sites, std::span<const SiteHits::Run> runs, const Vec3& centre,
                    double radius, SiteHits& hits) {
  const hn::CappedTag<double, kSitePadding> d;
  const hn::RebindToSigned<decltype(d)> di;
  const hn::RebindToUnsigned<decltype(d)> du;
  const std::size_t lanes = hn::Lanes(d);
  const auto cx = hn::Set(d, centre.x), cy = hn::Set(d, centre.y), cz = hn::Set(d, centre.z);
  const auto limit = hn::Set(d, radius * radius);
  const auto lane_numbers = hn::Iota(di, 0);
  const auto nibble_shifts = hn::ShiftLeft<2>(hn::Iota(du, 0));
  const double *x = sites.x.data(), *y = sites.y.data(), *z = sites.z.data();
  std::int64_t* found = hits.sites.data();
  double* squares = hits.distances_squared.data();

  std::size_t count = 0;
  for (const SiteHits::Run run : runs) {
    const auto end = hn::Set(di, run.end);
    for (std::size_t at = run.begin; at < run.end; at += lanes) {
      const auto dx = hn::Sub(hn::LoadU(d, x + at), cx);
      const auto dy = hn::Sub(hn::LoadU(d, y + at), cy);
      const auto dz = hn::Sub(hn::LoadU(d, z + at), cz);
      const auto square = hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, hn::Mul(dz, dz)));
      const auto first = hn::Set(di, at);
      const auto site = hn::Add(lane_numbers, first);
      const auto near = hn::And(hn::Lt(square, limit), hn::RebindMask(d, hn::Lt(site, end)));
      std::array<std::uint8_t, 8> bits;
      hn::StoreMaskBits(d, near, bits.data());
      const auto kept =
          hn::And(hn::Shr(hn::Set(du, kSetLanes[bits[0]]), nibble_shifts), hn::Set(du, 7));
      hn::StoreU(hn::TableLookupLanes(square, hn::IndicesFromVec(d, kept)), d, squares + count);
      hn::StoreU(hn::Add(hn::BitCast(di, kept), first), di, found + count);
      count += hn::CountTrue(d, near);
    }
  }
  hits.count = count;
}

}  // namespace glassforge::atoms::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glassforge::atoms {

HWY_EXPORT(select_in_runs);

void select_sites(const Sites& sites, std::span<const SiteHits::Run> runs, const Vec3& centre,
                  double radius, SiteHits& hits) {
  HWY_DYNAMIC_DISPATCH(select_in_runs)(sites, runs, centre, radius, hits);
}

}  // namespace glassforge::atoms
#endif
