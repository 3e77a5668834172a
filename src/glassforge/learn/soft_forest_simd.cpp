// Sends points down soft trees. All descend a level at a time, so that none waits for its own last
// step, and they are sorted into those that go on, fork or end without a branch to mispredict.

#include <algorithm>

#include "glassforge/learn/algebra/targets.hpp"
#include "glassforge/learn/soft_forest.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "glassforge/learn/soft_forest_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace glassforge::learn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kRowPadding> kReals;
constexpr hn::RebindToUnsigned<decltype(kReals)> kPlaces;
using Reals = hn::Vec<decltype(kReals)>;
using Places = hn::Vec<decltype(kPlaces)>;

// Shares of points at nodes.
struct Visits {
  std::vector<std::uint32_t> point;
  std::vector<std::uint32_t> node;
  std::vector<float> share;
  std::size_t count = 0;

  // With a vector to spare, since whole vectors are read and written.
  void make_room(std::size_t more) {
    const std::size_t needed = count + more + kRowPadding;
    if (point.size() >= needed) return;
    point.resize(2 * needed);
    node.resize(2 * needed);
    share.resize(2 * needed);
  }

  void append(const Visits& others) {
    std::copy_n(others.point.data(), others.count, point.data() + count);
    std::copy_n(others.node.data(), others.count, node.data() + count);
    std::copy_n(others.share.data(), others.count, share.data() + count);
    count += others.count;
  }
};

// Holds the end of a list in registers while visits are added to it.
class VisitWriter {
 public:
  VisitWriter(Visits& visits, std::size_t most) : visits_(visits), count_(visits.count) {
    visits.make_room(most);
    point_ = visits.point.data();
    node_ = visits.node.data();
    share_ = visits.share.data();
  }
  ~VisitWriter() { visits_.count = count_; }

  HWY_INLINE void add(hn::Mask<decltype(kPlaces)> chosen, Places point, Places node, Reals share) {
    hn::StoreU(hn::Compress(point, chosen), kPlaces, point_ + count_);
    hn::StoreU(hn::Compress(node, chosen), kPlaces, node_ + count_);
    hn::StoreU(hn::Compress(share, hn::RebindMask(kReals, chosen)), kReals, share_ + count_);
    count_ += hn::CountTrue(kPlaces, chosen);
  }

 private:
  Visits& visits_;
  std::size_t count_;
  std::uint32_t* point_;
  std::uint32_t* node_;
  float* share_;
};

class Descent {
 public:
  void add_tree(const SoftTree::Node* nodes, Block<const float> points, float share, float* sums) {
    level_.count = leaves_.count = 0;
    level_.make_room(points.rows);
    for (std::uint32_t i = 0; i < points.rows; ++i) level_.point[i] = i;
    std::fill_n(level_.node.data(), points.rows, 0);
    std::fill_n(level_.share.data(), points.rows, share);
    for (level_.count = points.rows; level_.count > 0; std::swap(level_, next_)) {
      look_up(nodes, points);
      next_.count = forks_.count = 0;
      step_down();
      // Kept apart until now, so that a point's visits keep an order of their own.
      next_.append(forks_);
    }
    for (std::size_t i = 0; i < leaves_.count; ++i) {
      sums[leaves_.point[i]] += leaves_.share[i] * nodes[leaves_.node[i]].value;
    }
  }

 private:
  // Plain loads beat gather instructions.
  void look_up(const SoftTree::Node* nodes, Block<const float> points) {
    ramps_.resize(std::max(ramps_.size(), level_.point.size()));
    lowers_.resize(ramps_.size());
    for (std::size_t i = 0; i < level_.count; ++i) {
      const SoftTree::Node node = nodes[level_.node[i]];
      // The forest is larger than the cache, and the children are needed a level later.
      __builtin_prefetch(nodes + node.lower);
      const float value = points.data[level_.point[i] * points.row_step + node.input];
      ramps_[i] = (value - node.value) * node.steepness;
      lowers_[i] = node.lower;
    }
  }

  void step_down() {
    const std::size_t count = level_.count;
    VisitWriter next(next_, 2 * count);
    VisitWriter forks(forks_, count);
    VisitWriter leaves(leaves_, count);
    const Reals whole = hn::Set(kReals, 1.0F);
    for (std::size_t i = 0; i < count; i += hn::Lanes(kReals)) {
      const Places point = hn::LoadU(kPlaces, &level_.point[i]);
      const Places lower = hn::LoadU(kPlaces, &lowers_[i]);
      const Places upper = hn::Add(lower, hn::Set(kPlaces, 1));
      const Reals share = hn::LoadU(kReals, &level_.share[i]);
      const Reals ramp = hn::LoadU(kReals, &ramps_[i]);
      const Reals major = hn::Add(hn::Abs(ramp), hn::Set(kReals, 0.5F));

      const auto live = hn::FirstN(kPlaces, std::min(count - i, kRowPadding));
      const auto ends = hn::And(live, hn::Eq(lower, hn::Zero(kPlaces)));
      const auto goes_on = hn::AndNot(ends, live);
      const auto on_ramp = hn::Lt(major, whole);
      const auto rises = hn::RebindMask(kPlaces, hn::Gt(ramp, hn::Zero(kReals)));
      const Reals kept = hn::IfThenElse(on_ramp, hn::Mul(share, major), share);
      next.add(goes_on, point, hn::IfThenElse(rises, upper, lower), kept);
      forks.add(hn::And(goes_on, hn::RebindMask(kPlaces, on_ramp)), point,
                hn::IfThenElse(rises, lower, upper), hn::Sub(share, kept));
      leaves.add(ends, point, hn::LoadU(kPlaces, &level_.node[i]), share);
    }
  }

  Visits level_;
  Visits next_;
  Visits forks_;
  Visits leaves_;
  std::vector<float> ramps_;
  std::vector<std::uint32_t> lowers_;
};

void add_forest(std::span<const SoftTree> trees, Block<const float> points, float* sums) {
  // Enough points to share the cost of fetching a tree, and few enough to stay in the cache.
  constexpr std::size_t kAtOnce = 2048;
  Descent descent;
  for (std::size_t first = 0; first < points.rows; first += kAtOnce) {
    const auto some = points.part(first, 0, std::min(kAtOnce, points.rows - first), points.columns);
    for (const SoftTree& tree : trees) {
      descent.add_tree(tree.nodes().data(), some, 1.0F / trees.size(), sums + first);
    }
  }
}

}  // namespace glassforge::learn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glassforge::learn {

HWY_EXPORT(add_forest);

std::vector<float> predict_forest(std::span<const SoftTree> trees, const FloatMatrix& points) {
  std::vector<float> sums(points.rows());
  HWY_DYNAMIC_DISPATCH(add_forest)(trees, points.block(), sums.data());
  return sums;
}

}  // namespace glassforge::learn
#endif
