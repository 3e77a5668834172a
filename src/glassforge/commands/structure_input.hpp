#pragma once

// Lets a command take a structure file and frames held in memory alike.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/atoms/frame_files.hpp"
#include "glassforge/commands/command.hpp"

namespace glassforge::commands {

/// The required positional option "structure".
Option structure_option();
/// --types, which every command that reads a structure declares.
Option types_option();

/// The frames of a structure option, one at a time.
class FrameSource {
 public:
  FrameSource(const Arguments& arguments, std::string_view option, bool need_elements);

  /// Null after the last frame.
  std::shared_ptr<const atoms::Frame> next();

  /// The file's name, for messages.
  const std::string& name() const { return value_.text; }
  std::vector<std::string> notes() const;
  double fraction_read() const;

 private:
  Value value_;
  std::unique_ptr<atoms::FrameReader> reader_;
  std::size_t frames_given_ = 0;
};

/// The last frame of the option, with every element known. Adds to `notes` what the user should
/// know of how it was read.
atoms::Frame read_structure(const Arguments& arguments, std::vector<std::string>& notes,
                            std::string_view option = "structure");

}  // namespace glassforge::commands
