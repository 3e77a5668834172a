#pragma once

// What the default model knows of an alloy. Every descriptor is a smooth function of the shares:
// there is no minimum, maximum or count over the elements, which would jump when a trace is added.

#include <span>
#include <vector>

#include "glassforge/alloy/element_list.hpp"
#include "glassforge/core/chemistry/composition.hpp"
#include "glassforge/learn/archive.hpp"
#include "glassforge/learn/kernel_regression.hpp"

namespace glassforge::alloy {

/// Replaces `shares` with the alloy's, after fading out traces: a share of 0.1 at% counts as 0.001,
/// and one of 1 at% as 0.99. The data cannot tell what a trace does, and a search would exploit it.
void fade_traces(const Composition& alloy, std::vector<Component>& shares);

/// A row an alloy.
struct Descriptions {
  /// smooth: physical descriptors. rough: a place in which chemically similar elements lie close.
  /// linear: each element's share of the volume.
  learn::KernelInputs kernel;
  /// The physical descriptors, then the root of each element's share.
  learn::FloatMatrix network;
  /// The logarithm of the density if volumes added up, in g/cm³.
  std::vector<float> ideal_density;
};

/// It keeps its own copy of the elements' data, so a saved model outlives changes to that table.
class Descriptors {
 public:
  /// Takes its elements and scales from these alloys.
  explicit Descriptors(std::span<const Composition> alloys);
  explicit Descriptors(learn::ArchiveReader& archive);
  void write(learn::ArchiveWriter& archive) const;

  const std::vector<Element>& elements() const { return elements_; }

  Descriptions describe(std::span<const Composition> alloys) const;
  /// The rough places of described alloys, as blends of their elements' places.
  learn::Points blend(std::span<const Composition> alloys, const Descriptions& described) const;

 private:
  void embed_elements();
  void fit_scales(std::span<const Composition> alloys);

  std::vector<Element> elements_;
  learn::FloatMatrix traits_;      ///< A row an element.
  learn::FloatMatrix enthalpies_;  ///< Of mixing, for each pair.
  learn::FloatMatrix embedding_;   ///< A row an element; the first columns span `elements_`.
  learn::FloatMatrix scales_;      ///< The mean and the reciprocal spread of each descriptor.
};

}  // namespace glassforge::alloy
