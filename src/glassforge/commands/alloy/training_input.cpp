#include "glassforge/commands/alloy/training_input.hpp"

#include "glassforge/alloy/data/pooling.hpp"
#include "glassforge/alloy/data/public_data.hpp"
#include "glassforge/commands/alloy/alloy_input.hpp"

namespace glassforge::commands {

std::vector<Option> training_options() {
  return {{.name = "measurements",
           .kind = Option::Kind::table,
           .help = "Tables with `formula`, and any of the properties and `glass`",
           .count = Option::Count::repeated,
           .positional = true},
          {.name = "with-public",
           .kind = Option::Kind::flag,
           .help = "Also learn from the public measurements, which are fetched if need be"},
          basis_option()};
}

TrainingRows read_training_rows(const Arguments& arguments, const Context& context,
                                std::vector<std::string>& notes) {
  const bool with_public = arguments.given("with-public");
  if (!with_public && !arguments.has("measurements")) {
    refuse("give a table of measurements, --with-public, or both");
  }
  TrainingRows rows;
  if (arguments.has("measurements")) {
    const alloy::Measurements read = read_measurements(arguments, "measurements", notes);
    require_one_kind(read, with_public);
    if (is_simulated(read.at(0))) {
      notes.emplace_back("The rows are simulated: the model predicts simulations, not castings.");
    }
    rows.own = merge(read);
    if (rows.own.size() < read.size()) {
      notes.push_back(fmt::format("{} rows repeat an alloy, and were merged by their median.",
                                  read.size() - rows.own.size()));
    }
  }
  if (with_public) rows.published = alloy::public_measurements(*context.monitor);
  return rows;
}

}  // namespace glassforge::commands
