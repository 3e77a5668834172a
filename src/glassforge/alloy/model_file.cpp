// A model file is a line of text with the format's version, the method's name and parameters, and
// the SHA-256 of all that, in hexadecimal.

#include <filesystem>

#include "glassforge/alloy/ensemble/default_model.hpp"
#include "glassforge/alloy/paper/paper_model.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::embedded {
std::string_view default_model();
std::string_view paper_model();
}  // namespace glassforge::embedded

namespace glassforge::alloy {
namespace {

constexpr std::string_view kModelSignature = "glassforge model ";
constexpr int kModelVersion = 1;
constexpr std::size_t kChecksumLength = 64;
constexpr std::size_t kLargestModelBytes = std::size_t{256} << 20;

}  // namespace

std::string serialize_model(const Model& model) {
  learn::ArchiveWriter archive;
  archive.text(model.method());
  model.write(archive);
  const std::string body = fmt::format("{}{}\n", kModelSignature, kModelVersion) + archive.bytes();
  return body + sha256(body);
}

std::shared_ptr<const Model> parse_model(std::string_view bytes, const std::string& origin) {
  const std::size_t line_end = bytes.find('\n');
  const auto version = bytes.starts_with(kModelSignature)
                           ? parse_integer(bytes.substr(0, line_end).substr(kModelSignature.size()))
                           : std::nullopt;
  if (!version) refuse("{} is not a model of alloys; `glassforge train` makes one", origin);
  if (*version != kModelVersion) {
    refuse("{} has format version {}, and this release reads version {}; update glassforge", origin,
           *version, kModelVersion);
  }
  const std::string_view body =
      bytes.substr(0, bytes.size() - std::min(bytes.size(), kChecksumLength));
  if (body.size() <= line_end || sha256(body) != bytes.substr(body.size())) {
    refuse("{} is damaged or cut short: its checksum does not match; copy or train it again",
           origin);
  }

  learn::ArchiveReader archive(body.substr(line_end + 1), origin);
  const std::string method = archive.text();
  if (method != "default" && method != "paper") {
    refuse("{} uses the unknown method {}; update glassforge", origin, excerpt(method));
  }
  auto model = method == "paper" ? read_paper_model(archive) : read_default_model(archive);
  archive.expect(archive.finished());
  return model;
}

std::shared_ptr<const Model> load_model(const std::string& name_or_path) {
  if (name_or_path == "default") {
    static const auto model = parse_model(embedded::default_model(), "the bundled model");
    return model;
  }
  if (name_or_path == "paper") {
    static const auto model = parse_model(embedded::paper_model(), "the bundled paper model");
    return model;
  }
  std::error_code ignored;
  if (!std::filesystem::exists(name_or_path, ignored)) {
    refuse("there is no model {}: give default, paper, or a file from `glassforge train`",
           name_or_path);
  }
  return parse_model(read_file(name_or_path, kLargestModelBytes), name_or_path);
}

}  // namespace glassforge::alloy
