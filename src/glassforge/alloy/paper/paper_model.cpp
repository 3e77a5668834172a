#include "glassforge/alloy/paper/paper_model.hpp"

#include <algorithm>

namespace glassforge::alloy {
namespace {

constexpr std::size_t kElementPairs = std::size_t{kElementCount} * kElementCount;

/// Which elements training saw, how much of each, and with which others.
class SeenElements {
 public:
  SeenElements() = default;

  explicit SeenElements(learn::ArchiveReader& archive)
      : most_(archive.numbers()), paired_(archive.text()) {
    archive.expect(most_.size() == kElementCount && paired_.size() == kElementPairs);
  }

  void write(learn::ArchiveWriter& archive) const {
    archive.numbers(most_);
    archive.text(paired_);
  }

  void add(const Composition& alloy) {
    for (const auto& [element, fraction] : alloy) {
      most_[element.index()] = std::max(most_[element.index()], fraction);
      for (const Component& other : alloy) paired_[place(element, other.element)] = 1;
    }
  }

  bool has(Element element) const { return most_[element.index()] > 0; }

  double unseen_share(const Composition& alloy) const {
    double share = 0;
    for (const auto& [element, fraction] : alloy) share += has(element) ? 0 : fraction;
    return share;
  }

  /// One for each 5 at% beyond what was seen, and for each 8% of atom pairs that never met.
  double novelty(const Composition& alloy) const {
    double beyond = 0;
    double new_pairs = 0;
    for (std::size_t i = 0; i < alloy.size(); ++i) {
      const auto& [element, fraction] = alloy[i];
      beyond += std::max(0.0, fraction - (i < kPaperComponents ? most_[element.index()] : 0));
      for (std::size_t j = 0; j < i; ++j) {
        const int is_new = 1 - paired_[place(element, alloy[j].element)];
        new_pairs += 2 * is_new * fraction * alloy[j].fraction;
      }
    }
    return beyond / 0.05 + new_pairs / 0.08;
  }

 private:
  static std::size_t place(Element a, Element b) { return a.index() * kElementCount + b.index(); }

  std::vector<double> most_ = std::vector<double>(kElementCount);
  std::string paired_ = std::string(kElementPairs, 0);
};

struct PaperPart {
  PaperNetwork network;
  /// Nine in ten of the stopping rows were predicted within this factor.
  double error_factor;
  SeenElements seen;
};

std::vector<double> sorted_error_factors(const PaperRecord::Rows& rows) {
  std::vector<double> factors;
  for (std::size_t row = 0; row < rows.measured.size(); ++row) {
    const double ratio = rows.predicted[row] / rows.measured[row];
    factors.push_back(std::max(ratio, 1 / ratio));
  }
  std::sort(factors.begin(), factors.end());
  return factors;
}

PaperPart paper_part(const PaperFit& fit) {
  const std::vector<double> factors = sorted_error_factors(fit.record.stopping);
  const auto rank = static_cast<std::size_t>(std::ceil(0.9 * (factors.size() + 1.0)));
  // Fewer than nine rows cannot show a 90% bound, so the worst of all rows stands in.
  const double factor =
      rank <= factors.size()
          ? factors[rank - 1]
          : std::max(factors.back(), sorted_error_factors(fit.record.training).back());
  PaperPart part{fit.network, factor};
  for (const Composition& alloy : fit.record.training.alloys) part.seen.add(alloy);
  return part;
}

class PaperModel final : public Model {
 public:
  explicit PaperModel(std::vector<PaperPart> parts) : parts_(std::move(parts)) {}

  std::string_view method() const override { return "paper"; }

  std::vector<Element> elements() const override {
    std::vector<Element> seen;
    for (int number = 1; number <= kElementCount; ++number) {
      const auto saw = [&](const PaperPart& part) { return part.seen.has(Element(number)); };
      if (std::any_of(parts_.begin(), parts_.end(), saw)) seen.emplace_back(number);
    }
    return seen;
  }

  void write(learn::ArchiveWriter& archive) const override {
    archive.count(parts_.size());
    for (const auto& [network, error_factor, seen] : parts_) {
      archive.count(index(network.property));
      network.encoder.write(archive);
      archive.number(network.output.lowest);
      archive.number(network.output.highest);
      network.network.write(archive);
      archive.number(error_factor);
      seen.write(archive);
    }
  }

 protected:
  Request trained_on() const override {
    Request request;
    for (const PaperPart& part : parts_) request.add(as_quantity(part.network.property));
    return request;
  }

  void predict_batch(std::span<const Composition> alloys, const Request& request,
                     std::span<Prediction> results) const override {
    std::array<double, kBatchSize> values{};
    for (const auto& [network, error_factor, seen] : parts_) {
      const bool wanted = request.has(network.property);
      if (wanted) network.predict(alloys, values);
      for (std::size_t row = 0; row < alloys.size(); ++row) {
        const double novelty = seen.novelty(alloys[row]);
        results[row].novelty = std::max(results[row].novelty, novelty);
        if (!wanted) continue;
        const double factor = 1 + (error_factor - 1) * (1 + std::min(novelty / 2, 3.0));
        results[row][network.property] = {values[row], values[row] / factor, values[row] * factor,
                                          seen.unseen_share(alloys[row]) > 0.01};
      }
    }
  }

 private:
  std::vector<PaperPart> parts_;
};

}  // namespace

PaperTraining train_paper_model(std::span<const Measurement> rows, const PaperOptions& options,
                                const Context& context) {
  std::array<std::optional<PaperFit>, kPaperProperties.size()> fits;
  parallel_for(fits.size(), context.threads, [&](std::size_t which) {
    const Property property = kPaperProperties[which];
    const Measurements usable = paper_rows(rows, property);
    if (usable.size() < kFewestPaperRows) return;
    fits[which] = fit_paper_network(
        usable, property, options, PaperInputSet().set(), context.seed, [&](double done) {
          context.monitor->progress("training the paper's networks",
                                    context.threads > 1 ? done : (which + done) / 2);
        });
  });
  PaperTraining training;
  std::vector<PaperPart> parts;
  for (std::optional<PaperFit>& fit : fits) {
    if (!fit) continue;
    parts.push_back(paper_part(*fit));
    training.records.push_back(std::move(fit->record));
  }
  if (parts.empty()) {
    refuse("the paper's method needs E or yield strength for {} alloys of up to {} elements",
           kFewestPaperRows, kPaperComponents);
  }
  training.model = std::make_shared<PaperModel>(std::move(parts));
  return training;
}

std::shared_ptr<const Model> read_paper_model(learn::ArchiveReader& archive) {
  std::vector<PaperPart> parts;
  for (std::size_t left = archive.count(); left > 0; --left) {
    const std::size_t property = archive.count();
    archive.expect(property < kPropertyCount);
    PaperNetwork network{static_cast<Property>(property), PaperEncoder(archive),
                         MinMaxScale{archive.number(), archive.number()}};
    network.network = learn::SigmoidNetwork::read(archive, network.encoder.width());
    parts.push_back({std::move(network), archive.number(), SeenElements(archive)});
  }
  return std::make_shared<PaperModel>(std::move(parts));
}

}  // namespace glassforge::alloy
