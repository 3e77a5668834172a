#include "glassforge/alloy/model.hpp"

#include <algorithm>
#include <atomic>
#include <cassert>

namespace glassforge::alloy {

void Model::require(const Request& request) const {
  const Request able = abilities();
  for (const Quantity quantity : request.list()) {
    if (able.has(quantity)) continue;
    refuse("this model cannot predict {}: it was not trained on that; use the default model",
           info(quantity).short_name);
  }
  if (request.glass && !able.glass) {
    refuse("this model cannot predict glass formation; use the default model");
  }
}

void Model::predict(std::span<const Composition> alloys, const Request& request,
                    std::span<Prediction> results) const {
  assert(alloys.size() == results.size());
  Request needed = with_ingredients(request);
  const Request trained = trained_on();
  needed.quantities &= trained.quantities;
  needed.glass = needed.glass && trained.glass;
  for (std::size_t first = 0; first < alloys.size(); first += kBatchSize) {
    const std::size_t count = std::min(kBatchSize, alloys.size() - first);
    const std::span<Prediction> batch = results.subspan(first, count);
    std::fill(batch.begin(), batch.end(), Prediction{});
    predict_batch(alloys.subspan(first, count), needed, batch);
    for (std::size_t i = 0; i < count; ++i) derive(alloys[first + i], request, batch[i]);
  }
}

std::vector<Prediction> Model::predict(std::span<const Composition> alloys, const Request& request,
                                       const Context& context) const {
  std::vector<Prediction> results(alloys.size());
  const std::size_t shares = (alloys.size() + kBatchSize - 1) / kBatchSize;
  std::atomic<std::size_t> done = 0;
  parallel_for(shares, shares > 1 ? context.threads : 1, [&](std::size_t share) {
    const std::size_t first = share * kBatchSize;
    const std::size_t count = std::min(kBatchSize, alloys.size() - first);
    predict(alloys.subspan(first, count), request, std::span(results).subspan(first, count));
    if (shares > 8) context.monitor->progress("predicting", static_cast<double>(++done) / shares);
  });
  return results;
}

Prediction Model::predict(const Composition& alloy) const {
  Prediction result;
  predict({&alloy, 1}, abilities(), std::span(&result, 1));
  return result;
}

}  // namespace glassforge::alloy
