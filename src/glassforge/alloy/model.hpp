#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/alloy/prediction.hpp"
#include "glassforge/core/context.hpp"
#include "glassforge/core/files.hpp"
#include "glassforge/learn/archive.hpp"

namespace glassforge::alloy {

/// A fitted model. It never changes, so threads may share it.
class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  /// "default" or "paper".
  virtual std::string_view method() const = 0;

  /// All that it can predict, derived quantities included.
  Request abilities() const { return with_derived(trained_on()); }

  /// Refuses a request for what the model was not trained on.
  void require(const Request& request) const;

  /// Those in its training rows, by atomic number.
  virtual std::vector<Element> elements() const = 0;

  /// On the calling thread; a hundred alloys or more a call are quickest. An alloy's result does
  /// not depend on the others.
  void predict(std::span<const Composition> alloys, const Request& request,
               std::span<Prediction> results) const;

  /// On the context's threads.
  std::vector<Prediction> predict(std::span<const Composition> alloys, const Request& request,
                                  const Context& context = {}) const;

  Prediction predict(const Composition& alloy) const;

  /// Its parameters, for the model file.
  virtual void write(learn::ArchiveWriter& archive) const = 0;

 protected:
  /// The measured properties that it predicts, and whether it predicts glass formation.
  virtual Request trained_on() const = 0;

  /// Sets the requested measured properties, the chances and the novelty of blank results.
  /// It is given at most kBatchSize alloys.
  virtual void predict_batch(std::span<const Composition> alloys, const Request& request,
                             std::span<Prediction> results) const = 0;

  static constexpr std::size_t kBatchSize = 1536;
};

/// A whole model file: versioned and checksummed.
std::string serialize_model(const Model& model);

/// `origin` names the bytes in messages.
std::shared_ptr<const Model> parse_model(std::string_view bytes, const std::string& origin);

/// "default" or "paper" for a bundled model, else a file.
std::shared_ptr<const Model> load_model(const std::string& name_or_path = "default");

}  // namespace glassforge::alloy
