#include "glassforge/alloy/screen.hpp"

#include <algorithm>

#include "glassforge/core/random.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::alloy {
namespace {

constexpr std::uint64_t kScreenBatch = 1536;
constexpr std::uint64_t kScreenShare = 8 * kScreenBatch;

void keep_if_best(std::vector<ScreenedAlloy>& best, const Composition& alloy, double value,
                  std::size_t room) {
  if (best.size() == room && value <= best.back().value) return;
  const auto place = std::partition_point(
      best.begin(), best.end(), [&](const ScreenedAlloy& other) { return other.value >= value; });
  best.insert(place, {alloy, value});
  if (best.size() > room) best.pop_back();
}

Element base_by_lot(const Composition& alloy, std::uint64_t seed, std::uint64_t index) {
  std::size_t tied = 1;
  while (tied < alloy.size() && alloy[tied].fraction == alloy[0].fraction) ++tied;
  return alloy[tied > 1 ? Random(seed, "screen base", index).below(tied) : 0].element;
}

/// What one thread makes of one run of alloys. Arrays stand in for the result's maps.
class ScreenShare {
 public:
  ScreenShare(const ScreenOptions& options, std::uint64_t seed)
      : options_(options), seed_(seed), quantities_(options.request.list()) {}

  void run(const Model& model, const AlloySample& sample, std::uint64_t first, std::uint64_t last) {
    std::vector<Composition> alloys;
    std::vector<Prediction> predictions;
    for (; first < last; first += kScreenBatch) {
      alloys.clear();
      for (auto i = first; i < std::min(last, first + kScreenBatch); ++i)
        alloys.push_back(sample[i]);
      predictions.resize(alloys.size());
      model.predict(alloys, options_.request, predictions);
      for (std::size_t i = 0; i < alloys.size(); ++i) add(first + i, alloys[i], predictions[i]);
      if (!options_.every_alloy) continue;
      const std::string text = to_csv(prediction_table(alloys, predictions, options_.request));
      csv_.append(text, first == 0 ? 0 : text.find('\n') + 1);
    }
  }

  void pour_into(ScreenResult& result) const {
    for (std::size_t components = 1; components <= kMostSampledComponents; ++components) {
      for (std::size_t element = 0; element < sums_[components].size(); ++element) {
        const ScreenSums& sums = sums_[components][element];
        if (sums.alloys > 0) result.groups[{Element(element + 1), components}] += sums;
      }
      for (const Quantity quantity : quantities_) {
        for (const bool glasses_only : {false, true}) {
          for (const auto& [alloy, value] : best_[components][index(quantity)][glasses_only]) {
            keep_if_best(result.best[{glasses_only, quantity, components}], alloy, value,
                         options_.best);
          }
        }
      }
    }
    result.outside_domain += outside_domain_;
    if (options_.every_alloy) options_.every_alloy(csv_);
  }

 private:
  void add(std::uint64_t place, const Composition& alloy, const Prediction& prediction) {
    sums_[alloy.size()].resize(kElementCount);
    ScreenSums& sums = sums_[alloy.size()][base_by_lot(alloy, seed_, place).index()];
    outside_domain_ += prediction.domain() == Domain::outside ? 1 : 0;
    const bool is_glass = prediction.domain() == Domain::inside && prediction.p_glass >= 0.5;
    ++sums.alloys;
    sums.values.back() += prediction.p_glass;
    for (const Quantity quantity : quantities_) {
      const double value = prediction[quantity].value;
      sums.values[index(quantity)] += value;
      sums.squares[index(quantity)] += value * value;
      auto& [all, glasses] = best_[alloy.size()][index(quantity)];
      keep_if_best(all, alloy, value, options_.best);
      if (is_glass) keep_if_best(glasses, alloy, value, options_.best);
    }
  }

  template <typename T>
  using ByComponents = std::array<T, kMostSampledComponents + 1>;

  const ScreenOptions& options_;
  std::uint64_t seed_;
  std::vector<Quantity> quantities_;
  ByComponents<std::vector<ScreenSums>> sums_;
  ByComponents<std::array<std::array<std::vector<ScreenedAlloy>, 2>, kQuantityCount>> best_;
  std::uint64_t outside_domain_ = 0;
  std::string csv_;
};

}  // namespace

std::vector<Element> paper_elements() {
  std::vector<Element> elements;
  for (const std::string_view symbol :
       split_words("Li Be B Mg Al Si P Ca Sc Ti Cr Fe Co Ni Cu Zn Y Zr Nb Mo Pd Ag Sn La Ce Gd Er "
                   "Hf Ta W Pt Au")) {
    elements.push_back(parse_element(symbol));
  }
  return elements;
}

ScreenSums& ScreenSums::operator+=(const ScreenSums& other) {
  alloys += other.alloys;
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] += other.values[i];
    squares[i] += other.squares[i];
  }
  return *this;
}

ScreenResult screen(const Model& model, const AlloySample& sample, const ScreenOptions& options,
                    const Context& context) {
  ScreenResult result;
  const std::uint64_t shares = (sample.size() + kScreenShare - 1) / kScreenShare;
  const std::uint64_t at_once = std::min(4 * context.threads, 128);
  for (std::uint64_t done = 0; done < shares; done += at_once) {
    std::vector<ScreenShare> wave(std::min(at_once, shares - done), {options, context.seed});
    parallel_for(wave.size(), context.threads, [&](std::size_t share) {
      const std::uint64_t first = (done + share) * kScreenShare;
      context.monitor->progress("screening", static_cast<double>(first) / sample.size());
      wave[share].run(model, sample, first, std::min(first + kScreenShare, sample.size()));
    });
    for (const ScreenShare& share : wave) share.pour_into(result);
  }
  return result;
}

double variance_between(const std::vector<ScreenSums>& groups, Quantity quantity) {
  ScreenSums all;
  for (const ScreenSums& group : groups) all += group;
  const std::size_t value = index(quantity);
  double between = 0;
  for (const ScreenSums& group : groups) {
    between += group.alloys * std::pow(group.mean(value) - all.mean(value), 2);
  }
  const double total = all.squares[value] - all.values[value] * all.mean(value);
  return total > 1e-12 * all.squares[value] ? between / total : kMissing;
}

}  // namespace glassforge::alloy
