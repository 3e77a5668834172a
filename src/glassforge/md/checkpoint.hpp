#pragma once

#include <map>
#include <string>
#include <vector>

#include "glassforge/core/files.hpp"
#include "glassforge/md/engine.hpp"

namespace glassforge::md {

/// All that a run has to remember. It names no device, and a file holds every bit of it.
struct Checkpoint {
  /// Ties the checkpoint to the settings of its run.
  std::string fingerprint;
  State state;
  std::vector<Sample> samples;
  /// What a protocol has noted on its way, by name.
  std::map<std::string, std::vector<double>, std::less<>> records;
};

void write_checkpoint(const Checkpoint& checkpoint, const Path& path);

/// Refuses a file that is damaged, cut short, or from a later version of the format.
Checkpoint read_checkpoint(const Path& path);

/// SHA-256 of everything in the frame.
std::string frame_checksum(const atoms::Frame& frame);

}  // namespace glassforge::md
