#include "glassforge/alloy/paper/paper_network.hpp"

#include <numeric>

#include "glassforge/learn/metrics.hpp"

namespace glassforge::alloy {
namespace {

learn::SigmoidExamples paper_examples(const PaperNetwork& network, const PaperRecord::Rows& rows) {
  learn::SigmoidExamples examples;
  network.encoder.encode(rows.alloys, examples.inputs);
  for (const double value : rows.measured) examples.targets.push_back(network.output.scaled(value));
  return examples;
}

}  // namespace

void PaperNetwork::predict(std::span<const Composition> alloys, std::span<double> values) const {
  thread_local learn::FloatMatrix inputs;
  thread_local std::vector<learn::FloatMatrix> neurons;
  constexpr std::size_t kAtOnce = 96;  // Their neurons fit the first-level cache.
  for (std::size_t first = 0; first < alloys.size(); first += kAtOnce) {
    const auto some = alloys.subspan(first, std::min(kAtOnce, alloys.size() - first));
    encoder.encode(some, inputs);
    const learn::FloatMatrix& outputs = network.forward(inputs.block(), neurons);
    for (std::size_t row = 0; row < some.size(); ++row) {
      values[first + row] = output.restored(outputs(row, 0));
    }
  }
}

double PaperRecord::Rows::mre_percent() const {
  return 100 * learn::mean_relative_error(measured, predicted);
}

Measurements paper_rows(std::span<const Measurement> rows, Property property) {
  Measurements usable;
  for (const Measurement& row : rows) {
    if (row.has(property) && row.composition.size() <= kPaperComponents) usable.push_back(row);
  }
  return usable;
}

PaperFit fit_paper_network(std::span<const Measurement> rows, Property property,
                           const PaperOptions& options, PaperInputSet inputs, std::uint64_t seed,
                           const std::function<void(double)>& progress) {
  Random stream(seed, "paper network", index(property));
  std::vector<std::size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  stream.shuffle(order);

  PaperRecord record{property};
  std::vector<Composition> known;
  MinMaxScale output;
  for (std::size_t place = 0; place < order.size(); ++place) {
    const Measurement& row = rows[order[place]];
    PaperRecord::Rows& part = place < rows.size() / 5 ? record.stopping : record.training;
    part.alloys.push_back(row.composition);
    part.measured.push_back(row[property]);
    known.push_back(row.composition);
    output.include(row[property]);
  }

  PaperNetwork fitted{property, PaperEncoder(known, inputs), output};
  fitted.network = learn::SigmoidNetwork::random(fitted.encoder.width(), options.hidden, stream);
  record.history = learn::train_until_validation_stalls(
      fitted.network, paper_examples(fitted, record.training),
      paper_examples(fitted, record.stopping),
      {.rate = options.learning_rate, .most_cycles = options.most_cycles}, stream, progress);
  for (PaperRecord::Rows* part : {&record.training, &record.stopping}) {
    part->predicted.resize(part->alloys.size());
    fitted.predict(part->alloys, part->predicted);
  }
  return {std::move(fitted), std::move(record)};
}

}  // namespace glassforge::alloy
