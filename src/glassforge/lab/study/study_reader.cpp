#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "glassforge/core/text.hpp"
#include "glassforge/lab/study/study_file.hpp"
#include "glassforge/lab/study/study_settings.hpp"
#include "glassforge/md/potentials/potential_library.hpp"

namespace glassforge::lab {
namespace {

constexpr std::size_t kLargestStudyFileBytes = 32 << 20;

constexpr std::string_view kBackslashRemedy =
    "a backslash between double quotes is an escape; write / between folders";
constexpr std::string_view kCommaRemedy = "write numbers like 1.5 and 10000, without commas";

/// For what people type, or their editors save, that is not TOML.
std::string_view syntax_remedy(std::string_view text, const toml::parse_error& error) {
  const auto mentions = [&](std::string_view word) {
    return error.description().find(word) != std::string_view::npos;
  };
  if (mentions("utf-8")) return "save the file as UTF-8";
  const std::vector<std::string_view> lines = split(text, '\n');
  const std::size_t number = std::clamp<std::size_t>(error.source().begin.line, 1, lines.size());
  const std::string_view line = lines[number - 1].substr(0, lines[number - 1].find('#'));
  if (line.find('\\') != std::string_view::npos) return kBackslashRemedy;
  if (has_comma_in_number(line)) return kCommaRemedy;
  return "a study file is TOML, like the one that `glassforge study init` writes";
}

/// The keys of a section, or of the file's top; those of [composition] are elements.
std::vector<std::string> study_keys(std::string_view section) {
  if (section.empty()) {
    return {"format",   "potential", "potential_sha256", "seed", "samples",
            "sampling", "batches",   "composition",      "size", "quench",
            "test",     "dynamics",  "analysis"};
  }
  std::vector<std::string> keys;
  for (const StudySetting& setting : kStudySettings) {
    if (setting.section == section) keys.emplace_back(setting.key);
  }
  if (section == "quench") keys.emplace_back("schedule");
  return keys;
}

/// toml++ limits the nesting of brackets, but recurses once for each part of a key such as a.b.c.
void refuse_deep_keys(std::string_view text, const Path& path) {
  constexpr int kMostKeyParts = 1000;
  int line = 1, parts = 1;
  for (const char c : text) {
    if (c == '\n') ++line;
    if (c == '\n' || c == ',') parts = 1;
    if (c == '.' && ++parts > kMostKeyParts) {
      refuse("{}:{}: a key has more than {} parts", path.string(), line, kMostKeyParts);
    }
  }
}

class StudyReader {
 public:
  StudyReader(std::string_view text, const Path& path, const FormulaReader& read_formulas)
      : path_(path), read_formulas_(read_formulas) {
    refuse_deep_keys(text, path);
    try {
      root_ = toml::parse(text);
    } catch (const toml::parse_error& error) {
      refuse("{}:{}: {}; {}", path.string(), error.source().begin.line, error.description(),
             syntax_remedy(text, error));
    }
  }

  Study read() {
    if (const toml::node* format = root_.get("format")) {
      if (format->value<double>() != kStudyFormat) {
        refuse_at(*format, "this version of glassforge reads only format = {}", kStudyFormat);
      }
    }
    check_keys("", root_);
    read_potential();
    read_composition();
    read_sampling();
    read_numbers();
    if (const toml::node* schedule = root_["quench"]["schedule"].node()) {
      const std::string words = text(*schedule, "schedule");
      located(*schedule, [&] { study_.treatment = parse_heat_treatment(words); });
    }
    return study_;
  }

 private:
  template <typename... Args>
  [[noreturn]] void refuse_at(const toml::node& node, fmt::format_string<Args...> message,
                              Args&&... args) const {
    refuse("{}:{}: {}", path_.string(), node.source().begin.line,
           fmt::format(message, std::forward<Args>(args)...));
  }

  /// Adds the node's place to what `work` refuses.
  void located(const toml::node& node, const std::function<void()>& work) const {
    try {
      work();
    } catch (const InputError& error) {
      refuse_at(node, "{}", error.what());
    }
  }

  void check_keys(std::string_view section, const toml::table& table) const {
    const std::vector<std::string> keys = study_keys(section);
    for (const auto& [key, node] : table) {
      if (std::find(keys.begin(), keys.end(), key.str()) == keys.end()) {
        for (const StudySetting& setting : kStudySettings) {
          if (setting.key == key)
            refuse_at(node, "{} belongs under [{}]", key.str(), setting.section);
        }
        refuse_at(node, "{} is not a setting; those {} are {}", excerpt(key.str()),
                  section.empty() ? "at the top" : fmt::format("under [{}]", section), join(keys));
      }
      if (!section.empty() || key.str().empty() || study_keys(key).empty()) continue;
      if (!node.is_table()) refuse_at(node, "{0} is a section; write [{0}]", key.str());
      check_keys(key, *node.as_table());
    }
  }

  std::string text(const toml::node& node, std::string_view key) const {
    if (!node.is_string()) refuse_at(node, "{} must be text in quotes", key);
    return node.as_string()->get();
  }

  std::size_t count(const toml::node& node, std::string_view key, std::int64_t least,
                    std::int64_t most) const {
    // toml++ casts a float without checking its range.
    const bool fits =
        node.is_integer() || std::abs(node.value_exact<double>().value_or(NAN)) < 1e18;
    const std::int64_t value = fits ? node.value<std::int64_t>().value_or(-1) : -1;
    if (value < least || value > most) {
      refuse_at(node, "{} must be a whole number from {} to {}", key, least, most);
    }
    return static_cast<std::size_t>(value);
  }

  Range range(const toml::node& node, std::string_view key, double least, double most) const {
    const auto number = [&](const toml::node& end) {
      const std::optional<double> value = end.is_number() ? end.value<double>() : std::nullopt;
      if (!value) {
        refuse_at(node,
                  "{} must be a number without quotes or unit, [low, high] or "
                  "{{ log = [low, high] }}",
                  key);
      }
      if (!(*value >= least && *value <= most)) {
        refuse_at(node, "{} is {:g}, and must be from {:g} to {:g}", key, *value, least, most);
      }
      return *value;
    };
    const toml::table* table = node.as_table();
    const bool logarithmic = table != nullptr && table->size() == 1 && table->contains("log");
    const toml::array* ends = (logarithmic ? table->at("log") : node).as_array();
    if (ends == nullptr) return {number(node)};
    if (ends->size() != 2) {
      refuse_at(node, "{} has {} values, and a range is [low, high]; {}", key, ends->size(),
                kCommaRemedy);
    }
    const Range result{number(ends->at(0)), number(ends->at(1)), logarithmic};
    if (result.low > result.high) refuse_at(node, "{} is a range: write its lower end first", key);
    if (logarithmic && result.low == 0) refuse_at(node, "{}: a log range cannot start at 0", key);
    return result;
  }

  /// Relative to the study file, where Windows's backslashes also part folders.
  Path file(const toml::node& node, std::string name) const {
    if (name.starts_with('/')) return name;
    // Between double quotes, TOML has already turned pots\new.eam into two lines.
    if (name.find_first_of("\b\f\n\r\t") != std::string::npos) {
      refuse_at(node, "{}", kBackslashRemedy);
    }
    std::replace(name.begin(), name.end(), '\\', '/');
    return path_.parent_path() / name;
  }

  void read_potential() {
    const toml::node* node = root_.get("potential");
    if (node == nullptr) {
      refuse("{}: potential is missing, and the choice changes the physics. {}", path_.string(),
             md::describe_fitting_potentials({}));
    }
    if (const toml::node* sum = root_.get("potential_sha256")) {
      study_.potential_sha256 = text(*sum, "potential_sha256");
    }
    const std::string name = text(*node, "potential");
    const md::NamedPotential* named = md::find_named_potential(name);
    study_.potential =
        named != nullptr ? named->name
                         : std::filesystem::absolute(file(*node, name)).lexically_normal().string();
  }

  void read_formula_list(const toml::node& node) {
    std::vector<Composition>& formulas = study_.formulas;
    if (const toml::array* list = node.as_array()) {
      for (const toml::node& item : *list) {
        const std::string formula = text(item, "each formula");
        located(item, [&] { formulas.push_back(parse_formula(formula)); });
      }
    } else if (node.is_string() && read_formulas_) {
      const Path table = file(node, text(node, "formulas"));
      located(node, [&] { formulas = read_formulas_(table); });
    }
    if (formulas.empty() || formulas.size() > kMostStudySamples) {
      refuse_at(node, R"(formulas must be 1 to {} alloys: ["Cu50Zr50", ...], or "table.csv")",
                kMostStudySamples);
    }
    // As they will be when a folder's own copy of the study is read.
    for (Composition& formula : formulas) formula = parse_formula(formula.formula());
  }

  void read_composition() {
    const toml::table* table = root_["composition"].as_table();
    if (table == nullptr || table->empty()) {
      refuse(R"({}: [composition] is missing or empty; give it Cu = [36, 64] and Zr = "balance", )"
             R"(or formulas = ["Cu50Zr50"])",
             path_.string());
    }
    if (const toml::node* formulas = table->get("formulas")) {
      if (table->size() > 1) refuse_at(*formulas, "give either formulas or elements, not both");
      read_formula_list(*formulas);
      return;
    }
    Range total;
    for (const auto& [key, node] : *table) {
      const std::string_view symbol = key;
      Element element;
      located(node, [&] { element = parse_element(symbol); });
      if (study_.at_percent.contains(element) || study_.balance == element) {
        refuse_at(node, "{} is given twice", element.symbol());
      }
      if (lowercase(node.value_or<std::string>("")) == "balance") {
        if (study_.balance) refuse_at(node, "only one element can be the balance");
        study_.balance = element;
        continue;
      }
      const Range share = study_.at_percent[element] = range(node, symbol, 0, 100);
      total = {total.low + share.low, total.high + share.high};
    }
    if (study_.balance && total.high > 100 + 1e-9) {
      refuse_at(*table, "the elements may total {:g} at%, which leaves no balance; narrow them",
                total.high);
    }
    if (!study_.balance && (total.varies() || std::abs(total.low - 100) > 0.11)) {
      refuse_at(*table,
                R"(the shares must total 100 at%; make one element the rest: Zr = "balance")");
    }
    if (total.high > 0 && total.high < 1) {
      refuse_at(*table,
                "the shares total {:g} at% at most, so they look like fractions; write 36 "
                "for 36 at%, or list such dilute alloys as formulas",
                total.high);
    }
  }

  void read_sampling() {
    if (const toml::node* seed = root_.get("seed"))
      study_.seed = count(*seed, "seed", 0, INT64_MAX);
    if (const toml::node* node = root_.get("sampling")) {
      const std::string name = lowercase(text(*node, "sampling"));
      if (name != "random" && name != "latin-hypercube") {
        refuse_at(*node, R"(sampling is {}; give "latin-hypercube" or "random")", excerpt(name));
      }
      if (name == "random") study_.sampling = Sampling::random;
    }

    const std::size_t listed = study_.formulas.size();
    std::size_t samples = listed;
    if (const toml::node* node = root_.get("samples")) {
      samples = count(*node, "samples", 1, kMostStudySamples);
      if (listed > 0 && samples % listed != 0) {
        refuse_at(*node,
                  "{} samples cannot be shared evenly among {} formulas; give a multiple, "
                  "or leave samples out for one of each",
                  samples, listed);
      }
    }
    if (samples == 0)
      refuse("{}: samples is missing; add samples = 100 at the top", path_.string());
    for (std::size_t i = listed; listed > 0 && i < samples; ++i) {
      study_.formulas.push_back(study_.formulas[i - listed]);
    }

    if (const toml::node* node = root_.get("batches")) {
      if (!node->is_array()) refuse_at(*node, "batches must be a list, such as [100, 50]");
      for (const toml::node& batch : *node->as_array()) {
        study_.batches.push_back(count(batch, "a batch", 1, kMostStudySamples));
      }
      if (study_.samples() > samples) refuse_at(*node, "the batches total more than samples");
    }
    if (study_.samples() < samples) study_.batches.push_back(samples - study_.samples());
  }

  void read_numbers() {
    for (const StudySetting& setting : kStudySettings) {
      if (const toml::node* node = root_[setting.section][setting.key].node()) {
        study_.*setting.member = range(*node, setting.key, setting.minimum, setting.maximum);
      } else if (setting.required) {
        refuse("{0}: {1} is missing; add {1} = {2} or the like under [{3}]", path_.string(),
               setting.key, setting.example, setting.section);
      }
    }
    const std::array lengths = {study_.Lx_A, study_.Ly_A, study_.Lz_A};
    const auto given = std::count_if(lengths.begin(), lengths.end(),
                                     [](const auto& length) { return length.has_value(); });
    if (given != (study_.atoms ? 0 : 3)) {
      refuse("{}: under [size], give either atoms or all of Lx_A, Ly_A and Lz_A", path_.string());
    }
    const Range elastic = study_.elastic_strain.value_or(Range{});
    if (study_.max_strain.value_or(Range{}).low < elastic.high) {
      refuse("{}: max_strain is less than elastic_strain ({:g}), so nothing could be measured",
             path_.string(), elastic.high);
    }
  }

  const Path& path_;
  const FormulaReader& read_formulas_;
  toml::table root_;
  Study study_;
};

}  // namespace

Study parse_study(std::string_view text, const Path& path, const FormulaReader& read_formulas) {
  return StudyReader(text, path, read_formulas).read();
}

Study read_study(const Path& path, const FormulaReader& read_formulas) {
  return parse_study(read_file(path, kLargestStudyFileBytes), path, read_formulas);
}

}  // namespace glassforge::lab
