#pragma once

// What a study keeps of one sample, in the sample's folder: quench/, pull/ and result.json.

#include <optional>
#include <string>
#include <vector>

#include "glassforge/analysis/curve.hpp"
#include "glassforge/core/files.hpp"
#include "glassforge/lab/study/study.hpp"

namespace glassforge::lab {

struct SampleRecord {
  /// "done", "failed", or what the quench gave instead of a glass: "crystallised" or "liquid".
  std::string status;
  /// Why values are missing.
  std::string note;
  /// By column of samples.csv.
  std::map<std::string, double, std::less<>> values;

  bool failed() const { return status == "failed"; }
};

Path sample_record_path(const Path& folder);
std::optional<SampleRecord> read_sample_record(const Path& folder);
void write_sample_record(const SampleRecord& record, const Path& folder);

/// Of the finished quench: "glass", "crystallised" or "liquid".
std::string quenched_phase(const Path& folder);

/// Of the finished pull.
analysis::Curve read_sample_curve(const Path& folder);

/// From the files that the finished runs left, so that it needs no dynamics.
SampleRecord analyse_sample(const StudySample& sample, const Path& folder);

}  // namespace glassforge::lab
