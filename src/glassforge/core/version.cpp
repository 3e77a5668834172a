#include "glassforge/core/version.hpp"

namespace glassforge {

std::string_view version() { return GLASSFORGE_VERSION; }

}  // namespace glassforge
