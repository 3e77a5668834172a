#pragma once

#include <memory>
#include <string>
#include <vector>

#include "glassforge/core/context.hpp"
#include "glassforge/md/engine.hpp"

namespace glassforge::md {

/// load_potential() with one species for each of the frame's types, matched by symbol.
Potential load_potential_for(const atoms::Frame& frame, const std::string& name_or_file,
                             Monitor& monitor);

/// Energy, forces and stress of frames of any elements that one potential covers. The potential is
/// loaded again only when the frame's list of elements changes.
class Calculator {
 public:
  explicit Calculator(std::string name_or_file, const EngineOptions& options = {});

  Evaluation evaluate(const atoms::Frame& frame, Monitor& monitor = silent_monitor());

 private:
  std::string name_or_file_;
  EngineOptions options_;
  std::unique_ptr<Potential> potential_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace glassforge::md
