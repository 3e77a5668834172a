#pragma once

// What a study keeps of one sample, in the sample's folder: quench/, pull/ and result.json.

#include <optional>
#include <string>
#include <vector>

#include "glassforge/analysis/curve/curve.hpp"
#include "glassforge/core/files.hpp"
#include "glassforge/lab/study/study.hpp"

namespace glassforge::lab {

/// By column of samples.csv.
using Features = std::map<std::string, double, std::less<>>;

struct SampleRecord {
  /// "done", "failed", or the phase that the quench gave instead of a glass.
  std::string status;
  /// Why values are missing.
  std::string note;
  Features values;

  bool failed() const { return status == "failed"; }
};

/// The status of a sample that ended as something else, and so has no figures.
inline bool means_no_glass(std::string_view status) {
  return status == "crystallised" || status == "liquid" || status == "unknown";
}

Path sample_record_path(const Path& folder);
std::optional<SampleRecord> read_sample_record(const Path& folder);
void write_sample_record(const SampleRecord& record, const Path& folder);

/// Of the finished quench, as name_of() gives it.
std::string quenched_phase(const Path& folder);

/// As the finished quench left it.
atoms::Frame read_sample_glass(const Path& folder);

/// Of the finished pull.
analysis::Curve read_sample_curve(const Path& folder);

/// Composition, coordination number and five-fold symmetry.
Features structure_features(const atoms::Frame& glass, double cutoff_A);

/// From the files that the finished runs left, so that it needs no dynamics.
SampleRecord analyse_sample(const StudySample& sample, const Path& folder);

}  // namespace glassforge::lab
