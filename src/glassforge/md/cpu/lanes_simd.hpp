// What the list builder and the force kernels share. Included once for each instruction set.
#if defined(GLASSFORGE_MD_LANES_TOGGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef GLASSFORGE_MD_LANES_TOGGLE
#undef GLASSFORGE_MD_LANES_TOGGLE
#else
#define GLASSFORGE_MD_LANES_TOGGLE
#endif

#include <hwy/highway.h>

#include "glassforge/md/cpu/tile.hpp"

#undef GLASSFORGE_AVX512
#define GLASSFORGE_AVX512 (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3)
#define GLASSFORGE_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace glassforge::md::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kLanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
inline constexpr FloatTag kFloats;
inline constexpr IntTag kInts;
/// Narrower vectors than a block take it in several goes.
inline constexpr std::size_t kWidth = hn::MaxLanes(kFloats);

HWY_INLINE Floats splat(double value) { return hn::Set(kFloats, static_cast<float>(value)); }

struct Quads {
  Floats x, y, z, w;
};

#if HWY_TARGET == HWY_SCALAR

template <typename Address>
HWY_INLINE Quads load_quads(const Address& address) {
  const float* quad = address(0);
  return {splat(quad[0]), splat(quad[1]), splat(quad[2]), splat(quad[3])};
}

#else

/// The quads of lanes `first`, first + 4 ... side by side.
template <typename Tag, typename Address>
HWY_INLINE hn::Vec<Tag> load_every_fourth_quad(Tag tag, const Address& address, std::size_t first) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, address(first));
  } else {
    constexpr hn::Half<Tag> kHalf;
    const auto lower = load_every_fourth_quad(kHalf, address, first);
    const auto upper = load_every_fourth_quad(kHalf, address, first + hn::MaxLanes(kHalf));
#if GLASSFORGE_AVX512
    // Combine() spends an instruction on clearing the half that it then fills.
    if constexpr (hn::MaxLanes(Tag()) == 16) {
      return Floats{_mm512_insertf32x8(_mm512_castps256_ps512(lower.raw), upper.raw, 1)};
    }
#endif
    return hn::Combine(tag, upper, lower);
  }
}

/// Four floats from address(lane) for each lane. Loads and shuffles are several times as quick as
/// gather instructions.
template <typename Address>
HWY_INLINE Quads load_quads(const Address& address) {
  const Floats a = load_every_fourth_quad(kFloats, address, 0),
               b = load_every_fourth_quad(kFloats, address, 1);
  const Floats c = load_every_fourth_quad(kFloats, address, 2),
               d = load_every_fourth_quad(kFloats, address, 3);
  const Floats xy_even = hn::InterleaveLower(kFloats, a, c);
  const Floats xy_odd = hn::InterleaveLower(kFloats, b, d);
  const Floats zw_even = hn::InterleaveUpper(kFloats, a, c);
  const Floats zw_odd = hn::InterleaveUpper(kFloats, b, d);
  return {
      hn::InterleaveLower(kFloats, xy_even, xy_odd), hn::InterleaveUpper(kFloats, xy_even, xy_odd),
      hn::InterleaveLower(kFloats, zw_even, zw_odd), hn::InterleaveUpper(kFloats, zw_even, zw_odd)};
}

#endif

/// Calls store(slot, site, x, y, z) for a tile's sites, a vector at a time and in rising order. The
/// last vector of a run reaches past its end.
template <typename Store>
HWY_INLINE void for_each_site_vector(const Tile& tile, const atoms::Box& box,
                                     const Columns<std::int32_t>& points, const Store& store) {
  const SiteShifts shifts(box, tile);
  const std::int32_t *x = points[0].data(), *y = points[1].data(), *z = points[2].data();
  for (const SiteRun run : tile.runs) {
    const Ints dx = hn::Set(kInts, shifts(run.image, 0));
    const Ints dy = hn::Set(kInts, shifts(run.image, 1));
    const Ints dz = hn::Set(kInts, shifts(run.image, 2));
    for (std::size_t done = 0; done < run.count; done += kWidth) {
      const std::size_t slot = run.slot + done;
      store(slot, run.site + done, hn::ConvertTo(kFloats, hn::Add(hn::LoadU(kInts, x + slot), dx)),
            hn::ConvertTo(kFloats, hn::Add(hn::LoadU(kInts, y + slot), dy)),
            hn::ConvertTo(kFloats, hn::Add(hn::LoadU(kInts, z + slot), dz)));
    }
  }
}

}  // namespace glassforge::md::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
