// For each cell and type, the sites near the cell are picked out once; each of the cell's atoms
// then tests those. The lists that result are turned sideways into rows.

#include <cstring>

#include "glassforge/md/cpu/list_builder.hpp"
#include "glassforge/md/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "glassforge/md/cpu/list_builder_simd.cpp"
#include <hwy/foreach_target.h>

#include "glassforge/md/cpu/lanes_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace glassforge::md::cpu::HWY_NAMESPACE {
namespace {

using FloatMask = hn::Mask<FloatTag>;

/// One bit for each lane.
using LaneBits = std::uint16_t;

HWY_INLINE LaneBits bits_of(FloatMask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(kFloats, mask, bytes.data());
  LaneBits bits = 0;
  std::memcpy(&bits, bytes.data(), (kWidth + 7) / 8);
  return bits;
}

#if HWY_TARGET == HWY_AVX2
// Highway 1.0 copies its own such table to the stack at each call.
constexpr std::array<std::int64_t, 256> kChosenLanes = [] {
  std::array<std::int64_t, 256> table{};
  for (std::size_t bits = 0; bits < 256; ++bits) {
    for (int lane = 7; lane >= 0; --lane) {
      if ((bits >> lane & 1) != 0) table[bits] = table[bits] << 8 | lane;
    }
  }
  return table;
}();
#endif

/// Writes the chosen lanes one after another, and anything after them.
HWY_INLINE void pack(Floats values, LaneBits chosen, float* to) {
#if HWY_TARGET == HWY_AVX2
  const __m256i lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(kChosenLanes[chosen]));
  _mm256_storeu_ps(to, _mm256_permutevar8x32_ps(values.raw, lanes));
#else
  std::array<std::uint8_t, 8> bytes{};
  std::memcpy(bytes.data(), &chosen, sizeof chosen);
  // Not CompressStore(), whose AVX-512 instruction is very slow on Zen 4.
  hn::StoreU(hn::CompressBits(values, bytes.data()), kFloats, to);
#endif
}

HWY_INLINE void pack(Ints entries, LaneBits chosen, std::int32_t* to) {
  pack(hn::BitCast(kFloats, entries), chosen, reinterpret_cast<float*>(to));
}

HWY_INLINE Floats squared_length(Floats x, Floats y, Floats z) {
  return hn::MulAdd(z, z, hn::MulAdd(y, y, hn::Mul(x, x)));
}

struct Bounds {
  std::array<float, 3> low = {kFarAway, kFarAway, kFarAway};
  std::array<float, 3> high = {-kFarAway, -kFarAway, -kFarAway};
};

/// Appends the cell's atoms to the scratch's, and returns the box around them.
Bounds take_atoms(const CellGrid& grid, const Cell& cell, ListScratch& scratch) {
  Bounds bounds;
  for (std::size_t type = 0; type < grid.types(); ++type) {
    const std::size_t bin = grid.bin(cell, type);
    std::uint32_t site = scratch.bins.first_site(cell, type);
    for (std::uint32_t slot = grid.first_slot(bin); slot < grid.first_slot(bin + 1); ++slot) {
      scratch.atoms.push_back(
          {slot, static_cast<std::uint16_t>(site), static_cast<std::uint16_t>(type)});
      for (std::size_t axis = 0; axis < 3; ++axis) {
        bounds.low[axis] = std::min(bounds.low[axis], scratch.sites[axis][site]);
        bounds.high[axis] = std::max(bounds.high[axis], scratch.sites[axis][site]);
      }
      ++site;
    }
  }
  return bounds;
}

HWY_INLINE Floats gap_to(const Bounds& bounds, std::size_t axis, Floats place) {
  return hn::Sub(place, hn::Min(hn::Max(place, splat(bounds.low[axis])), splat(bounds.high[axis])));
}

/// Returns how many sites of the type are within `radius` of the bounds.
HWY_NOINLINE std::size_t pick_candidates(const CellGrid& grid, const Cell& cell, std::size_t type,
                                         const Bounds bounds, float radius, ListScratch& scratch) {
  const float *xs = scratch.sites[0].data(), *ys = scratch.sites[1].data();
  const float* zs = scratch.sites[2].data();
  float *near_x = scratch.candidates[0].data(), *near_y = scratch.candidates[1].data();
  float* near_z = scratch.candidates[2].data();
  std::int32_t* near_entries = scratch.candidate_entries.data();
  const Floats limit = splat(radius * radius);
  const Cell reach = grid.reach();
  std::size_t count = 0;
  for (int sheet = cell[0] - reach[0]; sheet <= cell[0] + reach[0]; ++sheet) {
    // One long run takes in a few cells too many, but is quicker than one for each stack.
    const std::uint32_t begin =
        scratch.bins.first_site({sheet, cell[1] - reach[1], cell[2] - reach[2]}, type);
    const std::uint32_t end =
        scratch.bins.first_site({sheet, cell[1] + reach[1], cell[2] + reach[2] + 1}, type);
    const Ints stop = hn::Set(kInts, static_cast<std::int32_t>(end));
    Ints sites = hn::Iota(kInts, static_cast<std::int32_t>(begin));
    for (std::size_t site = begin; site < end; site += kWidth) {
      const Floats x = hn::LoadU(kFloats, xs + site), y = hn::LoadU(kFloats, ys + site);
      const Floats z = hn::LoadU(kFloats, zs + site);
      const Floats gap =
          squared_length(gap_to(bounds, 0, x), gap_to(bounds, 1, y), gap_to(bounds, 2, z));
      const LaneBits near =
          bits_of(hn::And(hn::Lt(gap, limit), hn::RebindMask(kFloats, hn::Lt(sites, stop))));
      pack(x, near, near_x + count);
      pack(y, near, near_y + count);
      pack(z, near, near_z + count);
      static_assert(kSiteEntryFactor == 2);
      pack(hn::Add(sites, sites), near, near_entries + count);
      count += hwy::PopCount(near);
      sites = hn::Add(sites, hn::Set(kInts, kWidth));
    }
  }
  hn::StoreU(splat(kFarAway), kFloats, near_x + count);
  return count;
}

/// Marks the candidates, of one type, that are near each atom from `first_atom` on.
HWY_NOINLINE void mark_neighbours(const ListInput& input, std::size_t first_atom, std::size_t type,
                                  std::size_t candidates, ListScratch& scratch) {
  const std::span<const ListScratch::Atom> atoms = std::span(scratch.atoms).subspan(first_atom);
  scratch.marks.grow_to(atoms.size() * (candidates / kWidth + 1));
  LaneBits* marks = scratch.marks.data();
  const float *xs = scratch.candidates[0].data(), *ys = scratch.candidates[1].data();
  const float* zs = scratch.candidates[2].data();
  const std::int32_t* entries = scratch.candidate_entries.data();
  for (const ListScratch::Atom atom : atoms) {
    const Floats x = splat(scratch.sites[0][atom.site]), y = splat(scratch.sites[1][atom.site]);
    const Floats z = splat(scratch.sites[2][atom.site]);
    const Ints own = hn::Set(kInts, static_cast<std::int32_t>(atom.site * kSiteEntryFactor));
    const float radius = input.radii[atom.type * input.grid.types() + type];
    const Floats limit = splat(radius * radius);
    for (std::size_t k = 0; k < candidates; k += kWidth) {
      const Floats distance = squared_length(hn::Sub(x, hn::Load(kFloats, xs + k)),
                                             hn::Sub(y, hn::Load(kFloats, ys + k)),
                                             hn::Sub(z, hn::Load(kFloats, zs + k)));
      const FloatMask is_other = hn::RebindMask(kFloats, hn::Ne(hn::Load(kInts, entries + k), own));
      *marks++ = bits_of(hn::And(hn::Lt(distance, limit), is_other));
    }
  }
}

/// Turns the marks into lists. In the loop that makes them, each store would wait for its address.
HWY_NOINLINE void list_marked(std::size_t first_atom, std::size_t types, std::size_t type,
                              std::size_t candidates, ListScratch& scratch) {
  const std::size_t last_atom = scratch.atoms.size();
  scratch.entries.grow_to(scratch.entries_used + (last_atom - first_atom) * candidates);
  const LaneBits* marks = scratch.marks.data();
  const std::int32_t* candidate_entries = scratch.candidate_entries.data();
  std::int32_t* entries = scratch.entries.data();
  std::size_t used = scratch.entries_used;
  for (std::size_t atom = first_atom; atom < last_atom; ++atom) {
    const std::size_t start = used;
    for (std::size_t k = 0; k < candidates; k += kWidth) {
      const LaneBits near = *marks++;
      pack(hn::Load(kInts, candidate_entries + k), near, entries + used);
      used += hwy::PopCount(near);
    }
    scratch.lists[atom * types + type] = {static_cast<std::uint32_t>(start),
                                          static_cast<std::uint32_t>(used - start)};
  }
  scratch.entries_used = used;
}

void list_cell(const ListInput& input, const Cell& cell, ListScratch& scratch) {
  const std::size_t types = input.grid.types();
  const std::size_t first_atom = scratch.atoms.size();
  const Bounds bounds = take_atoms(input.grid, cell, scratch);
  if (scratch.atoms.size() == first_atom) return;
  scratch.lists.resize(scratch.atoms.size() * types);
  for (std::size_t type = 0; type < types; ++type) {
    const std::span<const float> radii = input.radii.subspan(type * types, types);
    const float radius = *std::max_element(radii.begin(), radii.end());
    const std::size_t candidates = pick_candidates(input.grid, cell, type, bounds, radius, scratch);
    mark_neighbours(input, first_atom, type, candidates, scratch);
    list_marked(first_atom, types, type, candidates, scratch);
  }
}

/// Writes up to three rows too many, which the next span overwrites.
void write_span(std::span<const std::uint32_t> atoms, std::size_t types, std::size_t type,
                const ListScratch& scratch, std::size_t rows, std::uint16_t* to) {
  std::array<const float*, kLanes> lists{};
  HWY_ALIGN std::array<std::int32_t, kLanes> counts{};
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    const ListScratch::List list =
        lane < atoms.size() ? scratch.lists[atoms[lane] * types + type] : ListScratch::List{};
    lists[lane] = reinterpret_cast<const float*>(scratch.entries.data() + list.start);
    counts[lane] = static_cast<std::int32_t>(list.count);
  }
  const hn::Rebind<std::uint16_t, IntTag> shorts;
  for (std::size_t lane = 0; lane < kLanes; lane += kWidth) {
    const Ints count = hn::Load(kInts, counts.data() + lane);
    const auto write_row = [&](std::size_t row, Floats entries) HWY_ATTR {
      const auto is_listed = hn::Gt(count, hn::Set(kInts, static_cast<std::int32_t>(row)));
      const Ints padded = hn::IfThenElseZero(is_listed, hn::BitCast(kInts, entries));
      hn::Store(hn::DemoteTo(shorts, padded), shorts, to + row * kLanes + lane);
    };
    for (std::size_t row = 0; row < rows; row += 4) {
      const Quads next = load_quads([&](std::size_t k) { return lists[lane + k] + row; });
      write_row(row, next.x);
      write_row(row + 1, next.y);
      write_row(row + 2, next.z);
      write_row(row + 3, next.w);
    }
  }
}

HWY_NOINLINE void write_rows(std::size_t types, ListScratch& scratch, Tile& tile) {
  // A short list is read as far as the longest of its block.
  scratch.entries.grow_to(scratch.entries_used + tile.sites);
  std::span<const std::uint32_t> rest = scratch.order;
  const RowSpan* span = tile.spans.data();
  for (const AtomBlock& block : tile.blocks) {
    for (std::size_t type = 0; type < types; ++type, ++span) {
      write_span(rest.first(block.count), types, type, scratch, span->rows,
                 tile.rows.data() + span->first_row * kLanes);
    }
    rest = rest.subspan(block.count);
  }
}

void build_lists(const ListInput& input, ListScratch& scratch, Tile& tile) {
  scratch.bins.lay_out(input.grid, tile);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    scratch.sites[axis].grow_to(tile.sites);
    scratch.candidates[axis].grow_to(tile.sites);
  }
  scratch.candidate_entries.grow_to(tile.sites);
  for_each_site_vector(tile, input.box, input.points,
                       [&](std::size_t, std::size_t site, Floats x, Floats y, Floats z) HWY_ATTR {
                         hn::StoreU(x, kFloats, scratch.sites[0].data() + site);
                         hn::StoreU(y, kFloats, scratch.sites[1].data() + site);
                         hn::StoreU(z, kFloats, scratch.sites[2].data() + site);
                       });

  scratch.atoms.clear();
  scratch.entries_used = 0;
  for (int x = tile.begin[0]; x < tile.end[0]; ++x) {
    for (int y = tile.begin[1]; y < tile.end[1]; ++y) {
      for (int z = tile.begin[2]; z < tile.end[2]; ++z) list_cell(input, {x, y, z}, scratch);
    }
  }
  form_blocks(input.grid.types(), scratch, tile);
  write_rows(input.grid.types(), scratch, tile);
}

}  // namespace

ListBuilder list_builder() { return build_lists; }

}  // namespace glassforge::md::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glassforge::md::cpu {

HWY_EXPORT(list_builder);
ListBuilder best_list_builder() { return HWY_DYNAMIC_DISPATCH(list_builder)(); }

}  // namespace glassforge::md::cpu
#endif
