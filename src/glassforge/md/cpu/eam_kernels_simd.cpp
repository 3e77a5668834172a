// The two passes of the embedded-atom method, with one atom in each lane. Lists are full, so a lane
// writes to no atom but its own, and one pair of species' coefficients serves a whole span of rows.

#include "glassforge/md/cpu/eam_kernels.hpp"
#include "glassforge/md/cpu/sweeps.hpp"
#include "glassforge/md/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "glassforge/md/cpu/eam_kernels_simd.cpp"
#include <hwy/foreach_target.h>

#include "glassforge/md/cpu/lanes_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace glassforge::md::cpu::HWY_NAMESPACE {
namespace {

/// Adding this leaves a float rounded to a whole number in the low bits of the sum.
constexpr float kPieceBias = 0x1p23F;

/// Where each lane's distance falls in a PairFit.
struct Place {
  /// The piece, plus kPieceBias.
  Floats biased;
  Floats u;
};

HWY_INLINE Place place_of(Floats t) {
  t = hn::Max(t, hn::Zero(kFloats));
  const Floats biased = hn::Add(t, splat(kPieceBias));
  return {biased, hn::Sub(t, hn::Sub(biased, splat(kPieceBias)))};
}

/// A curve in FitForm::table.
class TableCurve {
 public:
  struct Key {
    HWY_INLINE explicit Key(const Place& place) : u(place.u) {
      const Ints bits = hn::BitCast(kInts, place.biased);
      hn::Store(hn::ShiftLeft<2>(hn::And(bits, hn::Set(kInts, 0xFFFF))), kInts, offsets);
    }
    HWY_ALIGN std::int32_t offsets[kWidth];
    Floats u;
  };

  HWY_INLINE TableCurve(const float* coefficients, bool /*for_slopes*/) : rows_(coefficients) {}

  HWY_INLINE Floats value(const Key& key) const {
    const Quads c = load(key);
    return hn::MulAdd(hn::MulAdd(hn::MulAdd(c.w, key.u, c.z), key.u, c.y), key.u, c.x);
  }
  HWY_INLINE Floats slope(const Key& key) const {
    const Quads c = load(key);
    const Floats bend = hn::MulAdd(c.w, hn::Mul(key.u, splat(1.5)), c.z);
    return hn::MulAdd(bend, hn::Add(key.u, key.u), c.y);
  }

 private:
  HWY_INLINE Quads load(const Key& key) const {
    return load_quads(
        [&](std::size_t lane) { return rows_ + static_cast<std::uint32_t>(key.offsets[lane]); });
  }

  const float* rows_;
};

#if GLASSFORGE_AVX512
/// A curve whose coefficients a permute picks from registers. It gives values or slopes, as told.
template <std::size_t kDegree, std::size_t kPieces>
class RegisterCurve {
 public:
  using Key = Place;

  HWY_INLINE RegisterCurve(const float* coefficients, bool for_slopes) {
    for (std::size_t power = 0; power <= kDegree; ++power) {
      for (std::size_t part = 0; part < kPieces / kLanes; ++part) {
        const Floats c = hn::LoadU(kFloats, coefficients + power * kPieces + part * kLanes);
        tables_[power][part] = for_slopes ? hn::Mul(c, splat(power)) : c;
      }
    }
  }

  HWY_INLINE Floats value(const Key& key) const { return from_power<0>(key); }
  HWY_INLINE Floats slope(const Key& key) const { return from_power<1>(key); }

 private:
  template <std::size_t kPower>
  HWY_INLINE Floats from_power(const Key& key) const {
    const __m512i piece = _mm512_castps_si512(key.biased.raw);
    const auto& table = tables_[kPower];
    Floats c;
    if constexpr (kPieces == kLanes) {
      c = Floats{_mm512_permutexvar_ps(piece, table[0].raw)};
    } else {
      c = Floats{_mm512_permutex2var_ps(table[0].raw, piece, table[1].raw)};
    }
    if constexpr (kPower < kDegree) c = hn::MulAdd(from_power<kPower + 1>(key), key.u, c);
    return c;
  }

  Floats tables_[kDegree + 1][kPieces / kLanes];
};
#endif

/// Calls work() with a null pointer to the form's curve type.
template <typename Work>
HWY_INLINE auto with_curve([[maybe_unused]] FitForm form, const Work& work) {
#if GLASSFORGE_AVX512
  if (form == FitForm::cubic16) return work(static_cast<RegisterCurve<3, 16>*>(nullptr));
  if (form == FitForm::quintic16) return work(static_cast<RegisterCurve<5, 16>*>(nullptr));
  if (form == FitForm::quintic32) return work(static_cast<RegisterCurve<5, 32>*>(nullptr));
#endif
  return work(static_cast<TableCurve*>(nullptr));
}

HWY_INLINE Quads load_entries(const float* sites, const std::uint16_t* entries) {
  return load_quads([&](std::size_t lane) {
    return sites + std::size_t{entries[lane]} * (4 / kSiteEntryFactor);
  });
}

/// The lanes of a span that one vector takes.
struct Strip {
  const float* sites;
  const std::uint16_t* begin;
  const std::uint16_t* end;
};

HWY_INLINE Strip strip_of(const BlockTask& task, std::size_t type, std::size_t lane) {
  const RowSpan span = task.spans[type];
  const std::uint16_t* begin = task.rows + span.first_row * kLanes + lane;
  return {task.sites, begin, begin + span.rows * kLanes};
}

/// From each lane's atom to one neighbour.
struct Bond {
  Floats x, y, z;
  Floats length_squared;
  Floats neighbour_slope;
};

HWY_INLINE Bond load_bond(const Quads& atom, const float* sites, const std::uint16_t* row) {
  const Quads other = load_entries(sites, row);
  const Floats x = hn::Sub(other.x, atom.x), y = hn::Sub(other.y, atom.y);
  const Floats z = hn::Sub(other.z, atom.z);
  // One square point more keeps two atoms at one place from making a NaN.
  return {x, y, z, hn::MulAdd(z, z, hn::MulAdd(y, y, hn::MulAdd(x, x, splat(1)))), other.w};
}

/// A rough length and its inverse, and twice the factor that makes both exact (a Newton step).
struct Length {
  Floats rough, rough_inverse, correction;
};

HWY_INLINE Length length_of(Floats squared) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
  const Floats inverse = hn::ApproximateReciprocalSqrt(squared);
#else
  // Other estimates are too coarse for a single step.
  const Floats inverse = hn::Div(splat(1), hn::Sqrt(squared));
#endif
  const Floats rough = hn::Mul(squared, inverse);
  return {rough, inverse, hn::NegMulAdd(rough, inverse, splat(3))};
}

class PieceFinder {
 public:
  HWY_INLINE explicit PieceFinder(const PairView& view)
      : offset_(splat(view.offset)), scale_(splat(-0.5F * view.inverse_spacing)) {}

  HWY_INLINE Place operator()(const Length& length) const {
    return place_of(hn::MulAdd(hn::Mul(length.rough, scale_), length.correction, offset_));
  }

 private:
  Floats offset_, scale_;
};

/// Returns whether all pairs are within the range of the fit.
template <typename Curve>
HWY_NOINLINE bool sum_strip_values(const Strip strip, const Quads& own, const PairView& view,
                                   const float* coefficients, Floats& result) {
  const Quads atom = own;
  const Curve curve(coefficients, false);
  const PieceFinder find(view);
  Floats sum = hn::Zero(kFloats), nearest = splat(view.inner_squared);
  for (const std::uint16_t* row = strip.begin; row != strip.end; row += kLanes) {
    const Floats squared = load_bond(atom, strip.sites, row).length_squared;
    nearest = hn::Min(nearest, squared);
    sum = hn::Add(sum, curve.value(typename Curve::Key(find(length_of(squared)))));
  }
  result = sum;
  return hn::AllFalse(kFloats, hn::Lt(nearest, splat(view.inner_squared)));
}

/// Writes one span's sums of one of the view's curves, and returns whether the view holds for it.
bool sum_span_values(const BlockTask& task, std::size_t type, const Quads* atoms,
                     const PairView& view, const float* coefficients, Floats* sums) {
  bool holds = true;
  for (std::size_t part = 0; part < kLanes / kWidth; ++part) {
    holds &= with_curve(view.form, [&]<typename Curve>(Curve*) HWY_ATTR {
      return sum_strip_values<Curve>(strip_of(task, type, part * kWidth), atoms[part], view,
                                     coefficients, sums[part]);
    });
  }
  return holds;
}

/// Returns whether two atoms overlap.
bool sum_values(const BlockTask& task, const float* PairView::*curve, LaneFloats& result) {
  constexpr std::size_t kParts = kLanes / kWidth;
  Quads atoms[kParts];
  Floats totals[kParts], sums[kParts];
  for (std::size_t part = 0; part < kParts; ++part) {
    atoms[part] = load_entries(task.sites, task.block->entries.data() + part * kWidth);
    totals[part] = hn::Zero(kFloats);
  }
  bool overlap = false;
  for (std::size_t type = 0; type < task.spans.size(); ++type) {
    const PairView &fitted = task.fitted[type], &finest = task.finest[type];
    const bool too_near = !sum_span_values(task, type, atoms, fitted, fitted.*curve, sums);
    if (too_near) overlap |= !sum_span_values(task, type, atoms, finest, finest.*curve, sums);
    task.too_near[type] = too_near ? 1 : 0;
    for (std::size_t part = 0; part < kParts; ++part)
      totals[part] = hn::Add(totals[part], sums[part]);
  }
  for (std::size_t part = 0; part < kParts; ++part) {
    hn::StoreU(totals[part], kFloats, result.data() + part * kWidth);
  }
  return overlap;
}

bool sum_densities(const BlockTask& task, LaneFloats& densities) {
  return sum_values(task, &PairView::density_here, densities);
}

void sum_pair_energies(const BlockTask& task, LaneFloats& energies) {
  sum_values(task, &PairView::pair, energies);
}

struct ForceSums {
  Floats x, y, z, xx, yy, zz, xy, xz, yz;
};

template <typename Curve, bool kOneDensity>
HWY_NOINLINE void add_strip_forces(const Strip strip, const Quads& own, const PairView& view,
                                   ForceSums& totals) {
  const Quads atom = own;
  const Curve pair(view.pair, true), here(view.density_here, true), there(view.density_there, true);
  const PieceFinder find(view);
  const Floats zero = hn::Zero(kFloats);
  ForceSums sum = {zero, zero, zero, zero, zero, zero, zero, zero, zero};
  for (const std::uint16_t* row = strip.begin; row != strip.end; row += kLanes) {
    const Bond bond = load_bond(atom, strip.sites, row);
    const Length length = length_of(bond.length_squared);
    const typename Curve::Key key(find(length));
    Floats slope = pair.slope(key);
    if constexpr (kOneDensity) {
      slope = hn::MulAdd(here.slope(key), hn::Add(atom.w, bond.neighbour_slope), slope);
    } else {
      slope = hn::MulAdd(here.slope(key), atom.w, slope);
      slope = hn::MulAdd(there.slope(key), bond.neighbour_slope, slope);
    }
    const Floats pull = hn::Mul(slope, hn::Mul(length.rough_inverse, length.correction));
    const Floats fx = hn::Mul(pull, bond.x), fy = hn::Mul(pull, bond.y), fz = hn::Mul(pull, bond.z);
    sum = {hn::Add(sum.x, fx),
           hn::Add(sum.y, fy),
           hn::Add(sum.z, fz),
           hn::MulAdd(fx, bond.x, sum.xx),
           hn::MulAdd(fy, bond.y, sum.yy),
           hn::MulAdd(fz, bond.z, sum.zz),
           hn::MulAdd(fx, bond.y, sum.xy),
           hn::MulAdd(fx, bond.z, sum.xz),
           hn::MulAdd(fy, bond.z, sum.yz)};
  }
  // From slopes along t and doubled inverse lengths to eV/Å and eV.
  const Floats force = splat(-0.5 * view.inverse_spacing * kPointsPerA);
  const Floats work = splat(0.5 * view.inverse_spacing);
  totals = {hn::MulAdd(sum.x, force, totals.x),  hn::MulAdd(sum.y, force, totals.y),
            hn::MulAdd(sum.z, force, totals.z),  hn::MulAdd(sum.xx, work, totals.xx),
            hn::MulAdd(sum.yy, work, totals.yy), hn::MulAdd(sum.zz, work, totals.zz),
            hn::MulAdd(sum.xy, work, totals.xy), hn::MulAdd(sum.xz, work, totals.xz),
            hn::MulAdd(sum.yz, work, totals.yz)};
}

HWY_INLINE float sum_of(Floats lanes) { return hn::GetLane(hn::SumOfLanes(kFloats, lanes)); }

void sum_forces(const BlockTask& task, BlockForces& result) {
  const Floats zero = hn::Zero(kFloats);
  ForceSums sum = {zero, zero, zero, zero, zero, zero, zero, zero, zero};
  for (std::size_t lane = 0; lane < kLanes; lane += kWidth) {
    const Quads atom = load_entries(task.sites, task.block->entries.data() + lane);
    sum.x = sum.y = sum.z = zero;
    for (std::size_t type = 0; type < task.spans.size(); ++type) {
      const PairView& view = task.too_near[type] != 0 ? task.finest[type] : task.fitted[type];
      const Strip strip = strip_of(task, type, lane);
      with_curve(view.form, [&]<typename Curve>(Curve*) HWY_ATTR {
        if (view.density_here == view.density_there) {
          add_strip_forces<Curve, true>(strip, atom, view, sum);
        } else {
          add_strip_forces<Curve, false>(strip, atom, view, sum);
        }
      });
    }
    hn::StoreU(sum.x, kFloats, result.forces[0].data() + lane);
    hn::StoreU(sum.y, kFloats, result.forces[1].data() + lane);
    hn::StoreU(sum.z, kFloats, result.forces[2].data() + lane);
  }
  result.virial = {sum_of(sum.xx), sum_of(sum.yy), sum_of(sum.zz),
                   sum_of(sum.xy), sum_of(sum.xz), sum_of(sum.yz)};
}

void load_sites(const Tile& tile, const atoms::Box& box, const Columns<std::int32_t>& points,
                const float* slopes, float* sites) {
  sites[0] = sites[1] = sites[2] = kFarAway;
  sites[3] = 0;
  for_each_site_vector(
      tile, box, points,
      [&](std::size_t slot, std::size_t site, Floats x, Floats y, Floats z) HWY_ATTR {
        const Floats w = slopes != nullptr ? hn::LoadU(kFloats, slopes + slot) : hn::Zero(kFloats);
        hn::StoreInterleaved4(x, y, z, w, kFloats, sites + 4 * site);
      });
}

}  // namespace

EamKernels eam_kernels() {
  return {GLASSFORGE_AVX512 ? "AVX-512" : hwy::TargetName(HWY_TARGET),
          GLASSFORGE_AVX512,
          load_sites,
          sum_densities,
          sum_pair_energies,
          sum_forces};
}

}  // namespace glassforge::md::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glassforge::md::cpu {

HWY_EXPORT(eam_kernels);
EamKernels best_eam_kernels() { return HWY_DYNAMIC_DISPATCH(eam_kernels)(); }

}  // namespace glassforge::md::cpu
#endif
