#include "glassforge/alloy/ensemble/default_model.hpp"

#include "glassforge/alloy/ensemble/glass_model.hpp"
#include "glassforge/alloy/ensemble/property_model.hpp"

namespace glassforge::alloy {
namespace {

class DefaultModel final : public Model {
 public:
  DefaultModel(Descriptors descriptors, DomainMap domain, std::optional<PropertyModel> properties,
               std::optional<GlassModel> glass)
      : descriptors_(std::move(descriptors)),
        domain_(std::move(domain)),
        properties_(std::move(properties)),
        glass_(std::move(glass)) {}

  std::string_view method() const override { return "default"; }
  std::vector<Element> elements() const override { return descriptors_.elements(); }

  void write(learn::ArchiveWriter& archive) const override {
    descriptors_.write(archive);
    domain_.write(archive);
    archive.count(properties_ ? 1 : 0);
    if (properties_) properties_->write(archive);
    archive.count(glass_ ? 1 : 0);
    if (glass_) glass_->write(archive);
  }

 protected:
  Request trained_on() const override {
    Request request({}, glass_.has_value());
    for (const Property property : kProperties) {
      if (properties_ && properties_->has(property)) request.add(as_quantity(property));
    }
    return request;
  }

  void predict_batch(std::span<const Composition> alloys, const Request& request,
                     std::span<Prediction> results) const override {
    const Descriptions described = descriptors_.describe(alloys);
    const learn::KernelQuery query(described.kernel, descriptors_.blend(alloys, described));
    const auto positions = domain_.locate(alloys, query, descriptors_.elements());
    for (std::size_t i = 0; i < alloys.size(); ++i) results[i].novelty = positions[i].novelty;
    if (properties_) properties_->predict(alloys, described, query, request, results);
    if (glass_ && request.glass) glass_->predict(described, positions, results);
  }

 private:
  Descriptors descriptors_;
  DomainMap domain_;
  std::optional<PropertyModel> properties_;
  std::optional<GlassModel> glass_;
};

[[noreturn]] void refuse_thin_table(std::size_t rows) {
  refuse(
      "there is too little to learn from in {} alloys: training needs {} different alloys with one "
      "property, or {} glasses and {} failures; add rows, or pass --with-public",
      rows, kFewestRows, kFewestRows, kFewestRows);
}

}  // namespace

std::shared_ptr<const Model> train_default_model(std::span<const Measurement> rows,
                                                 const Context& context,
                                                 const DefaultOptions& options) {
  if (rows.size() < kFewestRows) refuse_thin_table(rows.size());
  const auto stage = [&](double from, double to) {
    return [&, from, to](double part) {
      const double done = from + (to - from) * part;
      options.progress ? options.progress(done) : context.monitor->progress("training", done);
    };
  };
  std::vector<Composition> alloys;
  for (const Measurement& row : rows) alloys.push_back(row.composition);
  Descriptors descriptors(alloys);
  const Descriptions described = descriptors.describe(alloys);
  TrainingSet training{rows, options.own_rows, descriptors, described, context, stage(0, 0.5)};

  std::vector<int> folds = training.folds(GlassModel::kFolds);
  std::vector<float> distances;
  DomainMap domain(training, folds, distances);
  auto properties = PropertyModel::train(training);
  training.progress = stage(0.5, 1);
  auto glass = GlassModel::train(training, std::move(folds), std::move(distances));
  if (!properties && !glass) refuse_thin_table(rows.size());
  return std::make_shared<DefaultModel>(std::move(descriptors), std::move(domain),
                                        std::move(properties), std::move(glass));
}

std::shared_ptr<const Model> read_default_model(learn::ArchiveReader& archive) {
  Descriptors descriptors(archive);
  const Descriptions like = descriptors.describe({});
  DomainMap domain(archive, like);
  std::optional<PropertyModel> properties;
  if (archive.count() > 0) properties.emplace(archive, like);
  std::optional<GlassModel> glass;
  if (archive.count() > 0) glass.emplace(archive, like);
  return std::make_shared<DefaultModel>(std::move(descriptors), std::move(domain),
                                        std::move(properties), std::move(glass));
}

}  // namespace glassforge::alloy
