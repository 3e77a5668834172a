#include "glassforge/alloy/ensemble/consistency.hpp"

#include <algorithm>
#include <cmath>

namespace glassforge::alloy {
namespace {

void make_isotropic(LogEstimate& young, LogEstimate& shear, LogEstimate& bulk) {
  // E / 3G, which is also the slope of log E along log G; the rest is its slope along log K.
  const auto share = [&] { return 3 / (3 + std::exp(shear.mean - bulk.mean)); };
  const double along_shear = share();
  const double along_bulk = 1 - along_shear;
  const double misfit = young.mean - shear.mean - std::log(3 * along_shear);
  const double step = misfit / (young.doubt + along_shear * along_shear * shear.doubt +
                                along_bulk * along_bulk * bulk.doubt);
  shear.mean += step * along_shear * shear.doubt;
  bulk.mean += step * along_bulk * bulk.doubt;
  // Poisson's ratio stays between about 0.12 and 0.48.
  bulk.mean = std::clamp(bulk.mean, shear.mean, shear.mean + 3.2);
  young.mean = shear.mean + std::log(3 * share());
}

// Leaves a gap of a few percent as it is, and brings a smaller or a negative one smoothly above
// zero.
double positive_gap(double gap) {
  constexpr double kSoftness = 0.006;
  constexpr double kLeast = 0.003;
  const double excess = gap - kLeast;
  return kLeast + std::max(excess, 0.0) +
         kSoftness * std::log1p(std::exp(-std::abs(excess) / kSoftness));
}

void put_in_order(LogEstimate& lower, LogEstimate& upper) {
  if (std::isnan(lower.mean) || std::isnan(upper.mean)) return;
  const double gap = upper.mean - lower.mean;
  const double shift = positive_gap(gap) - gap;
  const double upward = upper.doubt / (lower.doubt + upper.doubt);
  upper.mean += upward * shift;
  lower.mean -= (1 - upward) * shift;
}

}  // namespace

Request with_partners(Request request) {
  using enum Quantity;
  for (const Request& law : {Request{E, G, K}, Request{Tg, Tx, Tl}}) {
    if ((request.quantities & law.quantities).any()) request.quantities |= law.quantities;
  }
  return request;
}

void make_consistent(LogEstimates& estimates) {
  const auto of = [&](Property property) -> LogEstimate& { return estimates[index(property)]; };
  using enum Property;
  if (!std::isnan(of(E).mean + of(G).mean + of(K).mean)) make_isotropic(of(E), of(G), of(K));
  put_in_order(of(Tg), of(Tx));
  put_in_order(of(std::isnan(of(Tx).mean) ? Tg : Tx), of(Tl));
  // Lowering Tx below Tl may have taken it past Tg.
  if (!std::isnan(of(Tg).mean + of(Tx).mean)) {
    of(Tg).mean = std::min(of(Tg).mean, of(Tx).mean - 0.003);
  }
}

}  // namespace glassforge::alloy
