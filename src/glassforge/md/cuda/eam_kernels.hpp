#pragma once

// The two EAM passes. A thread sums over its own atom's list in single precision, and writes only
// its own atom.

#include "glassforge/md/cuda/block.hpp"

namespace glassforge::md::cuda {

/// The squared distance given to a list's padding.
inline constexpr float kFarSquared_A2 = 1e8F;

/// Calls visit(offset, squared distance, type, site's extra) for the images of all neighbours,
/// some of which are beyond the cutoff. The general form of a pass takes thin boxes, and reads the
/// exact curves.
template <bool kGeneral, typename Extra, typename Visit>
GLASSFORGE_DEVICE void for_each_pair(const Arrays& arrays, const Share& share, std::uint32_t slot,
                                     const Site<Extra>* all_sites, const Visit& visit) {
  const Metric metric = share.course.metric;
  const Site<Extra>* sites = all_sites + share.first;
  const Site<Extra> own = sites[slot];
  const ListGroup* list = list_of(arrays, share.first + slot);
  const std::uint32_t groups = arrays.list_lengths[share.first + slot];

  if constexpr (kGeneral) {
    // One more turn than the list has entries, for the atom's own images.
    for (std::uint32_t turn = 0; turn <= groups * kGroupEntries; ++turn) {
      const bool is_own = turn == groups * kGroupEntries;
      const std::uint32_t entry =
          is_own ? slot | arrays.typed_sites[share.first + slot].extra << kSlotBits
                 : list[turn / kGroupEntries * kBlockThreads].entries[turn % kGroupEntries];
      if (!is_own && (entry & kSlotMask) == slot) continue;
      const Site<Extra> site = sites[entry & kSlotMask];
      for_each_image(metric, own.at, site.at, [&](const Offset& offset, bool is_nearest) {
        if (!(is_own && is_nearest))
          visit(offset, offset.squared(), entry >> kSlotBits, site.extra);
      });
    }
  } else {
    // The next group is on its way from memory while this one is worked on, without a branch.
    ListGroup next = groups > 0 ? load_once(list[0]) : ListGroup{};
    for (std::uint32_t done = 1; done <= groups; ++done) {
      const ListGroup group = next;
      if (done < groups) next = load_once(list[done * kBlockThreads]);
      GLASSFORGE_UNROLL
      for (const std::uint32_t entry : group.entries) {
        const Site<Extra> site = sites[entry & kSlotMask];
        const Offset offset = metric.between(own.at, site.at);
        const float squared = (entry & kSlotMask) == slot ? kFarSquared_A2 : offset.squared();
        visit(offset, squared, entry >> kSlotBits, site.extra);
      }
    }
  }
}

/// Where a distance falls in the tables. Beyond the cutoff that is piece 0, which is zero.
struct TablePlace {
  float inverse_r;
  std::uint32_t piece;
  float u;
};

GLASSFORGE_DEVICE TablePlace table_place(const Tables& tables, const Curves& curves,
                                         float squared) {
  // Adding this leaves a float rounded to a whole number in the low bits of the sum, at a fraction
  // of the cost of a conversion.
  constexpr float kBias = 0x1p23F;
  const float inverse_r = inverse_root(fmaxf(squared, 1e-12F));
  const float t = squared < tables.cutoff_squared
                      ? curves.offset - squared * inverse_r * curves.inverse_spacing
                      : 0;
  const float biased = t + kBias;
  std::uint32_t bits = 0;
  memcpy(&bits, &biased, sizeof bits);
  return {inverse_r, bits & 0xFFFFF, t - (biased - kBias)};
}

GLASSFORGE_DEVICE std::uint32_t density_row(const Tables& tables, const Curves& curves,
                                            std::uint32_t source, std::uint32_t host,
                                            std::uint32_t piece) {
  return (source * tables.curves_per_source + host * tables.curves_per_host) *
             curves.cubics_per_curve +
         piece;
}

/// In the order of a PotentialFit.
GLASSFORGE_DEVICE std::uint32_t pair_row(const Curves& curves, std::uint32_t a, std::uint32_t b,
                                         std::uint32_t piece) {
  const std::uint32_t high = std::max(a, b), low = std::min(a, b);
  return curves.density_cubics + (high * (high + 1) / 2 + low) * curves.cubics_per_curve + piece;
}

GLASSFORGE_DEVICE float value_of(const Cubic& c, float u) {
  return c.c0 + u * (c.c1 + u * (c.c2 + u * c.c3));
}

/// Copies the first small cubics to shared memory, where scattered reads are cheapest, if they fit.
template <typename Block>
GLASSFORGE_DEVICE bool stage_cubics(Block& block, const Tables& tables, std::uint32_t count) {
  if (count > kMostStagedCubics) return false;
  auto* staged = block.template shared<Cubic>();
  block.each([&](std::uint32_t thread) {
    for (std::uint32_t row = thread; row < count; row += kBlockThreads) {
      staged[row] = tables.small.cubics[row];
    }
  });
  return true;
}

template <bool kGeneral>
GLASSFORGE_DEVICE void embed_atom(const Arrays& arrays, const Share& share, std::uint32_t slot,
                                  const Cubic* cubics) {
  const Tables& tables = arrays.tables;
  const Curves& curves = kGeneral ? tables.exact : tables.small;
  const TypedSite own = arrays.typed_sites[share.first + slot];
  float density = 0;
  float nearest_squared = kFarSquared_A2;
  for_each_pair<kGeneral>(
      arrays, share, slot, arrays.typed_sites,
      [&](const Offset& /*offset*/, float squared, std::uint32_t type, std::uint32_t /*extra*/) {
        const TablePlace place = table_place(tables, curves, squared);
        const Cubic cubic = cubics[density_row(tables, curves, type, own.extra, place.piece)];
        density += value_of(cubic, place.u);
        nearest_squared = fminf(nearest_squared, squared);
      });
  // A little inside the limit, so that the host is sure to find the pair and name it.
  constexpr float kOverlapSquared = 0.999 * kClosestApproach_A * kClosestApproach_A;
  if (nearest_squared < kOverlapSquared) raise_to(share.course.alarms.overlap, 1);

  const ValueAndSlope embedding = tables.embeddings[own.extra].extended(density);
  arrays.embedded_sites[share.first + slot] = {own.at, static_cast<float>(embedding.slope)};
  arrays.embedding_energies[share.first + slot] = embedding.value;
}

GLASSFORGE_DEVICE bool has_lists(const Course& course) {
  return course.is_running() && course.alarms.too_fast == 0 && course.alarms.overflow == 0;
}

template <typename Block>
GLASSFORGE_DEVICE void sum_densities(Block& block, const Arrays& arrays) {
  const Share share = share_of(arrays, block.index);
  if (!has_lists(share.course)) return;
  const bool is_staged = stage_cubics(block, arrays.tables, arrays.tables.small.density_cubics);
  for_each_place(block, share, [&](std::uint32_t slot) {
    if (share.course.needs_general_passes()) {
      embed_atom<true>(arrays, share, slot, arrays.tables.exact.cubics);
    } else if (is_staged) {
      embed_atom<false>(arrays, share, slot, block.template shared<Cubic>());
    } else {
      embed_atom<false>(arrays, share, slot, arrays.tables.small.cubics);
    }
  });
}

/// Over one atom's pairs. Slopes are against the tables' t, which falls as r grows.
struct PairSums {
  Offset push;
  float xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;
  float energy = 0;
  float inverse_spacing = 0;
};

template <bool kGeneral>
GLASSFORGE_DEVICE PairSums sum_pairs(const Arrays& arrays, const Share& share, std::uint32_t slot,
                                     std::uint32_t own_type, const Cubic* cubics) {
  const Tables& tables = arrays.tables;
  const Curves& curves = kGeneral ? tables.exact : tables.small;
  const float own_slope = arrays.embedded_sites[share.first + slot].extra;
  PairSums sums{.inverse_spacing = curves.inverse_spacing};
  for_each_pair<kGeneral>(
      arrays, share, slot, arrays.embedded_sites,
      [&](const Offset& d, float squared, std::uint32_t type, float slope) {
        const auto [inverse_r, piece, u] = table_place(tables, curves, squared);
        const Cubic pair = cubics[pair_row(curves, own_type, type, piece)];
        const Cubic here = cubics[density_row(tables, curves, type, own_type, piece)];
        const Cubic there = cubics[density_row(tables, curves, own_type, type, piece)];
        const float c1 = pair.c1 + own_slope * here.c1 + slope * there.c1;
        const float c2 = pair.c2 + own_slope * here.c2 + slope * there.c2;
        const float c3 = pair.c3 + own_slope * here.c3 + slope * there.c3;
        const float strength = (c1 + 2 * u * (c2 + 1.5F * u * c3)) * inverse_r;
        const Offset push{strength * d.x, strength * d.y, strength * d.z};
        sums.push = {sums.push.x + push.x, sums.push.y + push.y, sums.push.z + push.z};
        sums.xx += push.x * d.x;
        sums.yy += push.y * d.y;
        sums.zz += push.z * d.z;
        sums.xy += push.x * d.y;
        sums.xz += push.x * d.z;
        sums.yz += push.y * d.z;
        sums.energy += value_of(pair, u);
      });
  return sums;
}

/// Stores an atom's force and gives it the step's second kick. It takes half of each pair's virial
/// and energy.
GLASSFORGE_DEVICE AtomSums finish_atom(const Arrays& arrays, const Share& share, std::uint32_t slot,
                                       std::uint32_t type, const PairSums& pairs) {
  const float scale = pairs.inverse_spacing;
  const Force force{-scale * pairs.push.x, -scale * pairs.push.y, -scale * pairs.push.z, 0};
  const std::size_t atom = share.first + arrays.slot_atoms[share.first + slot];
  const StepMotion& motion = share.course.motion;
  const double mass = arrays.masses[share.sample * arrays.tables.species + type];
  const double impulse = motion.half_step / mass;
  const atoms::Vec3 before = arrays.velocities[atom];
  const atoms::Vec3 v{kick_after(motion.axes[0], before.x, force.x, impulse),
                      kick_after(motion.axes[1], before.y, force.y, impulse),
                      kick_after(motion.axes[2], before.z, force.z, impulse)};
  arrays.forces[atom] = force;
  arrays.velocities[atom] = v;
  const double half = 0.5 * scale;
  return {mass * v.x * v.x,
          mass * v.y * v.y,
          mass * v.z * v.z,
          mass * v.x * v.y,
          mass * v.x * v.z,
          mass * v.y * v.z,
          half * pairs.xx,
          half * pairs.yy,
          half * pairs.zz,
          half * pairs.xy,
          half * pairs.xz,
          half * pairs.yz,
          0.5 * pairs.energy + arrays.embedding_energies[share.first + slot],
          Offset{force.x, force.y, force.z}.squared()};
}

GLASSFORGE_DEVICE bool has_densities(const Course& course) {
  return has_lists(course) && course.alarms.overlap == 0;
}

template <typename Block>
GLASSFORGE_DEVICE void sum_forces(Block& block, const Arrays& arrays) {
  const Share share = share_of(arrays, block.index);
  if (!has_densities(share.course)) return;
  const bool is_staged = stage_cubics(block, arrays.tables, arrays.tables.small.all_cubics);
  const auto of_atom = [&](std::uint32_t thread) {
    if (thread >= share.count) return AtomSums{};
    const std::uint32_t slot = share.start + thread;
    const std::uint32_t type = arrays.typed_sites[share.first + slot].extra;
    const Tables& tables = arrays.tables;
    PairSums pairs{.energy = NAN};
    if (!share.course.needs_general_passes()) {
      pairs = is_staged
                  ? sum_pairs<false>(arrays, share, slot, type, block.template shared<Cubic>())
                  : sum_pairs<false>(arrays, share, slot, type, tables.small.cubics);
    }
    if (std::isnan(pairs.energy))
      pairs = sum_pairs<true>(arrays, share, slot, type, tables.exact.cubics);
    return finish_atom(arrays, share, slot, type, pairs);
  };
  block.sum(of_atom, [&](const AtomSums& total) { arrays.block_sums[block.index] = total; });
}

}  // namespace glassforge::md::cuda
