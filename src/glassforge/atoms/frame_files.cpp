#include "glassforge/atoms/frame_files.hpp"

#include "glassforge/atoms/formats/parser.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::atoms {

FrameReader::FrameReader(const Path& path, const ReadOptions& options)
    : parser_(std::make_unique<FrameParser>(path, options)) {}

FrameReader::~FrameReader() = default;

std::optional<Frame> FrameReader::next() { return parser_->next_frame(); }

const std::vector<std::string>& FrameReader::notes() const { return parser_->notes(); }

double FrameReader::fraction_read() const { return parser_->lines().fraction_read(); }

Frame read_frame(const Path& path, const ReadOptions& options) {
  FrameReader reader(path, options);
  Frame last;
  while (auto frame = reader.next()) last = std::move(*frame);
  return last;
}

FrameFormat format_for(const Path& path) {
  const Path name = path.extension() == ".gz" ? path.stem() : path;
  const std::string ending = lowercase(name.extension().string());
  if (ending == ".data" || ending == ".lmp" || ending == ".lammps") return FrameFormat::data;
  if (ending == ".dump" || ending == ".lammpstrj") return FrameFormat::dump;
  if (ending == ".xyz" || ending == ".extxyz") return FrameFormat::xyz;
  refuse("{}: the name must end in .data, .dump or .xyz, with or without .gz", path.string());
}

void write_frame(const Frame& frame, const Path& path, const WriteOptions& options) {
  const FrameFormat format = format_for(path);
  OutputFile file(path);
  write_frame(
      frame, format, [&](std::string_view text) { file.write(text); }, options);
  file.commit();
}

}  // namespace glassforge::atoms
