#pragma once

// What a melting shop knows and a property model does not.

#include "glassforge/core/chemistry/composition.hpp"

namespace glassforge::alloy::design {

/// Radioactive, a gas, very toxic, or liable to ignite in moist air. Beryllium is left to the user,
/// since much of the field works with it.
bool is_hazardous(Element element);

/// Zero for an alloy that can be melted into one liquid. It grows as one element would boil away
/// before the others melt, would not dissolve, or would form a liquid of its own.
double melting_trouble(const Composition& alloy);

}  // namespace glassforge::alloy::design
