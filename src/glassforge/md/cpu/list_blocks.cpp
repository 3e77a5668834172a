#include <numeric>

#include "glassforge/md/cpu/list_builder.hpp"

namespace glassforge::md::cpu {
namespace {

constexpr std::uint32_t kSortKeys = 128;

/// Stable, for keys below `keys`.
template <typename Key>
void counting_sort(std::span<std::uint32_t> items, std::size_t keys, const Key& key,
                   std::vector<std::uint32_t>& spare) {
  spare.assign(keys + 1, 0);
  spare.insert(spare.end(), items.begin(), items.end());
  std::uint32_t* starts = spare.data();
  const std::span<const std::uint32_t> unsorted(starts + keys + 1, items.size());
  for (const std::uint32_t item : unsorted) ++starts[key(item) + 1];
  std::partial_sum(starts, starts + keys, starts);
  for (const std::uint32_t item : unsorted) items[starts[key(item)]++] = item;
}

/// A block's rows are as many as its longest list of each type, so atoms with like counts belong
/// together. Sorts by the count of the commonest type, then stretches of that by the next one's.
void sort_by_counts(std::span<std::uint32_t> atoms, std::span<const std::size_t> commonest,
                    ListScratch& scratch) {
  constexpr std::size_t kStretch = 4 * kLanes;
  const auto count_of = [&](std::size_t type) {
    return [lists = scratch.lists.data() + type, types = commonest.size()](std::uint32_t atom) {
      return std::min(lists[atom * types].count, kSortKeys - 1);
    };
  };
  if (atoms.size() <= kLanes) return;
  counting_sort(atoms, kSortKeys, count_of(commonest[0]), scratch.spare_order);
  if (commonest.size() < 2) return;
  for (std::size_t start = 0; start < atoms.size(); start += kStretch) {
    counting_sort(atoms.subspan(start, std::min(kStretch, atoms.size() - start)), kSortKeys,
                  count_of(commonest[1]), scratch.spare_order);
  }
}

void add_block(std::span<const std::uint32_t> atoms, std::size_t types, const ListScratch& scratch,
               Tile& tile, std::uint32_t& rows) {
  AtomBlock& block = tile.blocks.emplace_back();
  block.type = scratch.atoms[atoms[0]].type;
  block.count = static_cast<std::uint16_t>(atoms.size());
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    const ListScratch::Atom& atom = scratch.atoms[atoms[lane < atoms.size() ? lane : 0]];
    block.slots[lane] = atom.slot;
    block.entries[lane] = static_cast<std::uint16_t>(atom.site * kSiteEntryFactor);
  }
  for (std::size_t type = 0; type < types; ++type) {
    std::uint32_t longest = 0;
    for (const std::uint32_t atom : atoms) {
      longest = std::max(longest, scratch.lists[atom * types + type].count);
    }
    if (longest > 0) longest = std::max(longest, kFewestRows);
    tile.spans.push_back({rows, longest});
    rows += longest;
  }
}

}  // namespace

void form_blocks(std::size_t types, ListScratch& scratch, Tile& tile) {
  scratch.order.resize(scratch.atoms.size());
  std::iota(scratch.order.begin(), scratch.order.end(), 0);
  const auto type_of = [&](std::uint32_t atom) { return scratch.atoms[atom].type; };
  counting_sort(scratch.order, types, type_of, scratch.spare_order);

  std::vector<std::size_t> counts(types), commonest(types);
  for (const ListScratch::Atom& atom : scratch.atoms) ++counts[atom.type];
  std::iota(commonest.begin(), commonest.end(), 0);
  std::stable_sort(commonest.begin(), commonest.end(),
                   [&](std::size_t a, std::size_t b) { return counts[a] > counts[b]; });

  tile.blocks.clear();
  tile.spans.clear();
  std::uint32_t rows = 0;
  std::span<std::uint32_t> rest = scratch.order;
  for (const std::size_t count : counts) {
    sort_by_counts(rest.first(count), commonest, scratch);
    for (std::size_t start = 0; start < count; start += kLanes) {
      add_block(rest.subspan(start, std::min(kLanes, count - start)), types, scratch, tile, rows);
    }
    rest = rest.subspan(count);
  }
  tile.rows.reset(rows * kLanes);
}

}  // namespace glassforge::md::cpu
