#pragma once

#include <string_view>

namespace glassforge {

std::string_view version();

}  // namespace glassforge
