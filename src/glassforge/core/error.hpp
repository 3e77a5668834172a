#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace glassforge {

/// The root of all that the library throws. On its own: a failure that is not the input's fault.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Bad input. The message names file, line, value and remedy.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The user asked for the work to stop.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace glassforge
