// A study as text, and the comparison of two studies that rests on it.

#include <fmt/ranges.h>

#include <algorithm>

#include "glassforge/core/text.hpp"
#include "glassforge/lab/study/study_file.hpp"
#include "glassforge/lab/study/study_settings.hpp"

namespace glassforge::lab {
namespace {

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    const bool plain = code >= 0x20 && code != 0x7f && letter != '"' && letter != '\\';
    quoted += plain ? std::string(1, letter) : fmt::format("\\u{:04x}", code);
  }
  return quoted + '"';
}

/// Every bit of it, with rates as people write them: 1e10.
std::string toml_number(double value) {
  std::string text = fmt::format("{}", value);
  for (int digits = 0; value >= 1e6 && digits <= 16; ++digits) {
    text = fmt::format("{:.{}e}", value, digits);
    if (parse_number(text) != value) continue;
    const std::size_t sign = text.find('+');
    return text.erase(sign, text[sign + 1] == '0' ? 2 : 1);
  }
  return text;
}

std::string toml_range(const Range& range) {
  if (!range.varies()) return toml_number(range.low);
  const std::string ends = fmt::format("[{}, {}]", toml_number(range.low), toml_number(range.high));
  return range.logarithmic ? fmt::format("{{ log = {} }}", ends) : ends;
}

std::string toml_sampling(const Study& study) {
  return toml_string(study.sampling == Sampling::random ? "random" : "latin-hypercube");
}

std::string top_of_study_file(const Study& study) {
  std::string text = fmt::format(
      R"(# A glassforge study: each sample is melted, cooled to a glass, analysed and pulled.
#   glassforge study run FILE --dry-run      states the cost and lists the samples
#   glassforge study run FILE --output DIR   runs, resumes or extends it
# Under the headings, a number is the same for all samples, [low, high] is drawn evenly for each,
# and {{ log = [low, high] }} is drawn evenly in the logarithm.
format = {}

# A name, or an eam/alloy or eam/fs file. The choice changes the physics.
potential = {}
)",
      kStudyFormat, toml_string(study.potential));
  if (!study.potential_sha256.empty()) {
    text += fmt::format("potential_sha256 = {}\n", toml_string(study.potential_sha256));
  }
  text += fmt::format(R"(
# Raise this later to extend the study. With a list of formulas, it is a multiple of their number.
samples = {}
# "latin-hypercube" covers each range evenly; "random" draws each sample by itself.
sampling = {}
seed = {}
)",
                      study.samples(), toml_sampling(study), study.seed);
  if (study.batches.size() > 1) {
    text += fmt::format("# How the study grew.\nbatches = [{}]\n", fmt::join(study.batches, ", "));
  }
  return text;
}

std::string composition_section(const Study& study) {
  std::string text = R"(
[composition]
# Either each element in at%, with one of them as "balance", or a list of alloys:
# formulas = ["Cu50Zr50", "Cu46Zr46Al8"], or formulas = "designs.csv".
)";
  for (const auto& [element, range] : study.at_percent) {
    text += fmt::format("{} = {}\n", element.symbol(), toml_range(range));
  }
  if (study.balance) text += fmt::format("{} = \"balance\"\n", study.balance->symbol());
  if (study.formulas.empty()) return text;
  text += "formulas = [\n";
  for (const Composition& alloy : study.formulas)
    text += fmt::format("  \"{}\",\n", alloy.formula());
  return text + "]\n";
}

/// All that the samples share, by name. A potential is known by its checksum, wherever it lies.
std::map<std::string, std::string> shared_settings(const Study& study) {
  std::map<std::string, std::string> values = {{"the potential's SHA-256", study.potential_sha256},
                                               {"seed", std::to_string(study.seed)},
                                               {"sampling", toml_sampling(study)}};
  for (const auto& [element, range] : study.at_percent) {
    values.emplace(element.symbol(), toml_range(range));
  }
  if (study.balance) values.emplace(study.balance->symbol(), "the balance");
  if (!study.treatment.empty()) values["schedule"] = toml_string(describe(study.treatment));
  for (const StudySetting& setting : kStudySettings) {
    if (const auto& range = study.*setting.member) values.emplace(setting.key, toml_range(*range));
  }
  return values;
}

void require_same_settings(const Study& earlier, const Study& wanted) {
  std::map<std::string, std::array<std::string, 2>> both;
  for (const auto& [name, value] : shared_settings(earlier)) both[name][0] = value;
  for (const auto& [name, value] : shared_settings(wanted)) both[name][1] = value;
  for (const auto& [name, values] : both) {
    const auto shown = [](const std::string& value) { return value.empty() ? "not set" : value; };
    if (values[0] == values[1]) continue;
    refuse("{} was {}, and is now {}", name, shown(values[0]), shown(values[1]));
  }
}

/// The earlier formulas, then those that are new or are wanted more often than before.
std::vector<Composition> extend_formulas(const Study& earlier, const Study& wanted) {
  std::map<std::string, std::size_t> unmatched;
  for (const Composition& alloy : earlier.formulas) ++unmatched[alloy.formula()];
  std::vector<Composition> formulas = earlier.formulas;
  for (const Composition& alloy : wanted.formulas) {
    std::size_t& left = unmatched[alloy.formula()];
    if (left == 0) {
      formulas.push_back(alloy);
    } else {
      --left;
    }
  }
  for (const auto& [formula, left] : unmatched) {
    if (left > 0) refuse("it has a sample of {} that is no longer asked for", formula);
  }
  return formulas;
}

}  // namespace

std::string to_toml(const Study& study) {
  std::string text = top_of_study_file(study) + composition_section(study);
  std::string_view section;
  for (const StudySetting& setting : kStudySettings) {
    if (setting.section != section) text += fmt::format("\n[{}]\n", setting.section);
    section = setting.section;
    if (!setting.help.empty()) text += fmt::format("# {}\n", setting.help);
    const std::optional<Range>& range = study.*setting.member;
    text += range ? fmt::format("{} = {}\n", setting.key, toml_range(*range))
                  : fmt::format("# {} = {}\n", setting.key, setting.example);
    if (setting.member != &Study::cooling_rate_K_per_s) continue;
    text +=
        "# Ramps and holds before the last cooling. A ramp without a rate takes the one above.\n";
    text += study.treatment.empty()
                ? "# schedule = \"ramp to 700 K, hold 2 ns\"\n"
                : fmt::format("schedule = {}\n", toml_string(describe(study.treatment)));
  }
  return text;
}

Study extend_study(const Study& earlier, Study wanted) {
  require_same_settings(earlier, wanted);
  wanted.formulas = extend_formulas(earlier, wanted);
  const std::size_t had = earlier.samples();
  const std::size_t has = wanted.samples();
  if (has < had) refuse("it has {} samples, and only {} are now asked for", had, has);
  wanted.batches = earlier.batches;
  if (has > had) wanted.batches.push_back(has - had);
  return wanted;
}

}  // namespace glassforge::lab
