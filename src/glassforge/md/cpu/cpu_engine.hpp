#pragma once

#include "glassforge/md/engine.hpp"

namespace glassforge::md::cpu {

std::unique_ptr<Engine> make_cpu_engine(const Potential& potential, const EngineOptions& options);

}  // namespace glassforge::md::cpu
