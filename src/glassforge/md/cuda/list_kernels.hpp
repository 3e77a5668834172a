#pragma once

// Sorts atoms into cells and builds full neighbour lists. These kernels are launched at every step
// and return at once unless a sample's lists are stale, so the host need not know.

#include "glassforge/md/cuda/block.hpp"

namespace glassforge::md::cuda {

GLASSFORGE_DEVICE bool needs_lists(const Course& course) {
  return course.is_running() && course.alarms.stale_lists != 0 && course.alarms.too_fast == 0;
}

template <typename Block>
GLASSFORGE_DEVICE void count_cells(Block& block, const Arrays& arrays) {
  const Share share = share_of(arrays, block.index);
  const Course& course = share.course;
  if (!needs_lists(course)) return;
  for_each_place(block, share, [&](std::uint32_t atom) {
    Fractions& anchor = arrays.anchors[share.first + atom];
    if (course.phase != Phase::restoring) {
      anchor = fractions_of(course.box, arrays.positions[share.first + atom]);
    }
    atomic_add(arrays.cell_counts[share.first + course.plan.cell_of(anchor)], 1);
  });
}

/// Each thread takes a run of cells.
template <typename Block>
GLASSFORGE_DEVICE void offset_cells(Block& block, const Arrays& arrays) {
  const Course& course = arrays.courses[block.index];
  if (!needs_lists(course)) return;
  const std::uint32_t* counts = arrays.cell_counts + course.first_place;
  Bin* bins = arrays.bins + course.first_place;
  const std::uint32_t cells = course.plan.cell_count();
  const auto run_start = [&](std::uint32_t thread) {
    return std::min(thread * blocks_for(cells), cells);
  };
  auto* run_totals = block.template shared<std::uint32_t>();
  block.each([&](std::uint32_t thread) {
    std::uint32_t total = 0;
    for (std::uint32_t cell = run_start(thread); cell < run_start(thread + 1); ++cell) {
      total += counts[cell];
    }
    run_totals[thread] = total;
  });
  block.last([&](std::uint32_t thread) {
    std::uint32_t slot = 0;
    for (std::uint32_t earlier = 0; earlier < thread; ++earlier) slot += run_totals[earlier];
    for (std::uint32_t cell = run_start(thread); cell < run_start(thread + 1); ++cell) {
      const std::uint32_t end = slot + counts[cell];
      bins[cell] = {slot, end};
      slot = end;
    }
  });
}

/// Atoms arrive in their cell in any order.
template <typename Block>
GLASSFORGE_DEVICE void fill_cells(Block& block, const Arrays& arrays) {
  const Share share = share_of(arrays, block.index);
  if (!needs_lists(share.course)) return;
  for_each_place(block, share, [&](std::uint32_t atom) {
    const std::size_t cell =
        share.first + share.course.plan.cell_of(arrays.anchors[share.first + atom]);
    const std::uint32_t ticket = atomic_add(arrays.cell_counts[cell], -1) - 1;
    arrays.arrivals[share.first + arrays.bins[cell].begin + ticket] = atom;
  });
}

/// An atom's rank in its cell does not depend on that order.
template <typename Block>
GLASSFORGE_DEVICE void order_cells(Block& block, const Arrays& arrays) {
  const Share share = share_of(arrays, block.index);
  if (!needs_lists(share.course)) return;
  const std::uint32_t* arrivals = arrays.arrivals + share.first;
  for_each_place(block, share, [&](std::uint32_t arrival) {
    const std::uint32_t atom = arrivals[arrival];
    const Fractions anchor = arrays.anchors[share.first + atom];
    const Bin bin = arrays.bins[share.first + share.course.plan.cell_of(anchor)];
    std::uint32_t slot = bin.begin;
    for (std::uint32_t other = bin.begin; other < bin.end; ++other) {
      slot += arrivals[other] < atom ? 1 : 0;
    }
    arrays.slots[share.first + atom] = slot;
    arrays.slot_atoms[share.first + slot] = atom;
    arrays.typed_sites[share.first + slot] = {anchor, arrays.types[share.first + atom]};
  });
}

/// Calls visit(cell) once for each cell that holds or touches the place.
template <typename Visit>
GLASSFORGE_DEVICE void for_each_cell_around(const ListPlan& plan, const Fractions& at,
                                            const Visit& visit) {
  const auto count = [&](std::size_t axis) { return std::min(plan.cells[axis], 3U); };
  const auto nth = [&](std::size_t axis, std::uint32_t n) {
    return (plan.cell_along(axis, at) + plan.cells[axis] - 1 + n) % plan.cells[axis];
  };
  for (std::uint32_t x = 0; x < count(0); ++x) {
    for (std::uint32_t y = 0; y < count(1); ++y) {
      for (std::uint32_t z = 0; z < count(2); ++z) {
        visit(plan.cell(nth(0, x), nth(1, y), nth(2, z)));
      }
    }
  }
}

template <bool kThin>
GLASSFORGE_DEVICE bool is_neighbour(const ListPlan& plan, const Fractions& a, const Fractions& b) {
  if constexpr (kThin) {
    bool found = false;
    for_each_image(plan.metric, a, b, [&](const Offset& offset, bool /*is_nearest*/) {
      found = found || offset.squared() < plan.radius_squared;
    });
    return found;
  } else {
    return plan.metric.between(a, b).squared() < plan.radius_squared;
  }
}

template <bool kThin>
GLASSFORGE_DEVICE void build_list(const Arrays& arrays, const Share& share, std::uint32_t slot) {
  const ListPlan plan = share.course.plan;
  const TypedSite* sites = arrays.typed_sites + share.first;
  const TypedSite own = sites[slot];
  ListGroup* list = list_of(arrays, share.first + slot);
  const std::uint32_t room = arrays.most_groups * kGroupEntries;
  std::uint32_t length = 0;
  const auto append = [&](std::uint32_t other, std::uint32_t type) {
    if (length < room) {
      list[length / kGroupEntries * kBlockThreads].entries[length % kGroupEntries] =
          other | type << kSlotBits;
    }
    ++length;
  };
  for_each_cell_around(plan, own.at, [&](std::uint32_t cell) {
    const Bin bin = arrays.bins[share.first + cell];
    for (std::uint32_t other = bin.begin; other < bin.end; ++other) {
      const TypedSite site = sites[other];
      if (is_neighbour<kThin>(plan, own.at, site.at) && other != slot) append(other, site.extra);
    }
  });
  while (length % kGroupEntries != 0) append(slot, own.extra);
  arrays.list_lengths[share.first + slot] = length / kGroupEntries;
  if (length > room) raise_to(share.course.alarms.overflow, length);
}

template <typename Block>
GLASSFORGE_DEVICE void build_lists(Block& block, const Arrays& arrays) {
  const Share share = share_of(arrays, block.index);
  if (!needs_lists(share.course)) return;
  for_each_place(block, share, [&](std::uint32_t slot) {
    if (share.course.plan.metric.is_thin()) {
      build_list<true>(arrays, share, slot);
    } else {
      build_list<false>(arrays, share, slot);
    }
  });
}

}  // namespace glassforge::md::cuda
