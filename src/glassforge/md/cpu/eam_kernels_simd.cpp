// The two passes of the embedded-atom method, with one atom in each lane. Lists are full, so a lane
// writes to no atom but its own, and one pair of species' coefficients serves a whole span of rows.

#include "glassforge/md/cpu/eam_kernels.hpp"
#include "glassforge/md/cpu/sweeps.hpp"
#include "glassforge/md/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "glassforge/md/cpu/eam_kernels_simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "glassforge/md/cpu/curves_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace glassforge::md::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE Quads load_entries(const float* sites, const std::uint16_t* entries) {
  return load_quads([&](std::size_t lane) GLASSFORGE_INLINE_LAMBDA {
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

HWY_INLINE Bond bond_between(const Quads& atom, const Quads& other) {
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

/// A bond and where it falls in a PairFit.
struct PlacedBond {
  Bond bond;
  Floats t;
  Floats twice_inverse_length;
};

/// Calls use(PlacedBond) for each row. A row takes some 80 cycles from its first load to its last
/// sum, more than a processor looks ahead, so four rows are in hand at once, each at its own stage.
template <typename Curve, typename Use>
HWY_INLINE void for_each_bond(const Strip& strip, const Quads& atom, const PairView& view,
                              const Use& use) {
  const Floats offset = splat(view.offset), scale = splat(-0.5F * view.inverse_spacing);
  const Floats cutoff_t = splat(view.cutoff_t);
  const auto place = [&](const Bond& bond) GLASSFORGE_INLINE_LAMBDA {
    const Length length = length_of(bond.length_squared);
    const Floats t = hn::MulAdd(hn::Mul(length.rough, scale), length.correction, offset);
    return PlacedBond{bond, Curve::zero_past_cutoff(t, cutoff_t),
                      hn::Mul(length.rough_inverse, length.correction)};
  };
  static_assert(kFewestRows == 3);
  PlacedBond placed = place(bond_between(atom, load_entries(strip.sites, strip.begin)));
  Bond bond = bond_between(atom, load_entries(strip.sites, strip.begin + kLanes));
  Quads other = load_entries(strip.sites, strip.begin + 2 * kLanes);
  for (const std::uint16_t* row = strip.begin + 3 * kLanes; row != strip.end; row += kLanes) {
    hwy::Prefetch(row + 24 * kLanes);
    use(placed);
    placed = place(bond);
    bond = bond_between(atom, other);
    other = load_entries(strip.sites, row);
  }
  use(placed);
  use(place(bond));
  use(place(bond_between(atom, other)));
}

/// Returns whether all pairs are within the range of the fit.
template <typename Curve>
HWY_NOINLINE bool sum_strip_values(const Strip strip, const Quads& own, const PairView& view,
                                   const float* coefficients, Floats& result) {
  const Quads atom = own;
  const Curve curve(coefficients, false);
  Floats sum = hn::Zero(kFloats), deepest = hn::Zero(kFloats);
  for_each_bond<Curve>(strip, atom, view, [&](const PlacedBond& placed) GLASSFORGE_INLINE_LAMBDA {
    deepest = hn::Max(deepest, placed.t);
    sum = hn::Add(sum, curve.value(typename Curve::Key(place_of(placed.t))));
  });
  result = sum;
  return hn::AllFalse(kFloats, hn::Gt(deepest, splat(view.inner_t)));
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
    if (task.spans[type].rows == 0) continue;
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

void embed(const EmbeddingView& table, const LaneFloats& densities, LaneFloats& slopes) {
  for (std::size_t lane = 0; lane < kLanes; lane += kWidth) {
    const Floats position =
        hn::Mul(hn::LoadU(kFloats, densities.data() + lane), splat(table.inverse_step));
    const Ints piece = hn::Min(hn::Max(hn::ConvertTo(kInts, position), hn::Zero(kInts)),
                               hn::Set(kInts, table.last_piece));
    const Floats t = hn::Min(hn::Sub(position, hn::ConvertTo(kFloats, piece)), splat(1));
    const Quads c = TableRows(piece).load(table.slopes);
    hn::StoreU(hn::MulAdd(hn::MulAdd(c.z, t, c.y), t, c.x), kFloats, slopes.data() + lane);
  }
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
  const Floats zero = hn::Zero(kFloats);
  ForceSums sum = {zero, zero, zero, zero, zero, zero, zero, zero, zero};
  for_each_bond<Curve>(strip, atom, view, [&](const PlacedBond& placed) GLASSFORGE_INLINE_LAMBDA {
    const Bond& bond = placed.bond;
    const typename Curve::Key key(place_of(placed.t));
    Floats slope = pair.slope(key);
    if constexpr (kOneDensity) {
      slope = hn::MulAdd(here.slope(key), hn::Add(atom.w, bond.neighbour_slope), slope);
    } else {
      slope = hn::MulAdd(here.slope(key), atom.w, slope);
      slope = hn::MulAdd(there.slope(key), bond.neighbour_slope, slope);
    }
    const Floats pull = hn::Mul(slope, placed.twice_inverse_length);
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
  });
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
      if (task.spans[type].rows == 0) continue;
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
          kRegisterForms,
          load_sites,
          sum_densities,
          embed,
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
