#include "glassforge/md/calculator.hpp"

#include "glassforge/md/potentials/potential_library.hpp"

namespace glassforge::md {
namespace {

/// A type without atoms takes another's element, so that the potential need not cover it.
std::vector<std::string> symbols_in_use(const atoms::Frame& frame) {
  if (frame.size() == 0) refuse("the sample has no atoms");
  const std::vector<std::size_t> counts = frame.type_counts();
  std::vector<std::string> symbols;
  for (std::size_t type = 0; type < counts.size(); ++type) {
    symbols.push_back(frame.species[counts[type] > 0 ? type : frame.types.front()].symbol);
    if (symbols.back().empty()) {
      refuse("nothing tells which element type {} is; give --types, such as --types Cu,Zr",
             type + 1);
    }
  }
  return symbols;
}

}  // namespace

Potential load_potential_for(const atoms::Frame& frame, const std::string& name_or_file,
                             Monitor& monitor) {
  return load_potential(name_or_file, symbols_in_use(frame), monitor);
}

Calculator::Calculator(std::string name_or_file, const EngineOptions& options)
    : name_or_file_(std::move(name_or_file)), options_(options) {}

Evaluation Calculator::evaluate(const atoms::Frame& frame, Monitor& monitor) {
  if (!engine_ || potential_->symbols != symbols_in_use(frame)) {
    engine_.reset();
    potential_ = std::make_unique<Potential>(load_potential_for(frame, name_or_file_, monitor));
    engine_ = make_engine(*potential_, options_);
  }
  return engine_->evaluate(frame);
}

}  // namespace glassforge::md
