#include "glassforge/commands/structure_input.hpp"

#include "glassforge/core/text.hpp"

namespace glassforge::commands {

Option structure_option() {
  return {.name = "structure",
          .kind = Option::Kind::structure,
          .help = "A LAMMPS data or dump file or extended XYZ, plain or gzipped",
          .positional = true,
          .required = true};
}

Option types_option() {
  return {.name = "types",
          .help =
              "The elements of types 1, 2, ..., as in Cu,Zr (default: from the file's symbols "
              "or masses)",
          .count = Option::Count::list};
}

FrameSource::FrameSource(const Arguments& arguments, std::string_view option, bool need_elements)
    : value_(arguments.value(option)) {
  if (!value_.frames.empty()) return;
  atoms::ReadOptions options{.need_elements = need_elements};
  // LAMMPS users write "Cu Zr".
  for (const std::string& text : arguments.texts("types")) {
    for (const std::string_view symbol : split_words(text)) options.types.emplace_back(symbol);
  }
  reader_ = std::make_unique<atoms::FrameReader>(value_.text, options);
}

std::shared_ptr<const atoms::Frame> FrameSource::next() {
  if (!reader_) {
    return frames_given_ < value_.frames.size() ? value_.frames[frames_given_++] : nullptr;
  }
  auto frame = reader_->next();
  return frame ? std::make_shared<const atoms::Frame>(std::move(*frame)) : nullptr;
}

std::vector<std::string> FrameSource::notes() const {
  return reader_ ? reader_->notes() : std::vector<std::string>();
}

double FrameSource::fraction_read() const {
  return reader_ ? reader_->fraction_read() : 1.0 * frames_given_ / value_.frames.size();
}

atoms::Frame read_structure(const Arguments& arguments, std::vector<std::string>& notes,
                            std::string_view option) {
  FrameSource source(arguments, option, true);
  std::shared_ptr<const atoms::Frame> last = source.next();
  std::size_t frames = 1;
  for (; auto frame = source.next(); ++frames) last = std::move(frame);
  for (std::string& note : source.notes()) notes.push_back(std::move(note));
  if (frames > 1) {
    notes.push_back(fmt::format("{} holds {} frames; the last was used.", source.name(), frames));
  }
  return *last;
}

}  // namespace glassforge::commands
