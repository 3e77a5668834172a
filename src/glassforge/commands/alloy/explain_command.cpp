#include "glassforge/alloy/paper/importance.hpp"
#include "glassforge/commands/alloy/alloy_input.hpp"
#include "glassforge/commands/alloy/explain.hpp"
#include "glassforge/commands/alloy/model_input.hpp"
#include "glassforge/commands/alloy/paper_options.hpp"

namespace glassforge::commands {
namespace {

Result run_explain(const Arguments& arguments, const Context& context) {
  if (!arguments.has("formula")) {
    for (const char* name : {"model", "add", "properties"}) {
      if (arguments.given(name)) refuse("--{} needs a formula, as in `explain Cu50Zr50`", name);
    }
    return explain_importance(arguments, context);
  }
  for (const char* name : {"input", "repeats", "hidden", "learning-rate", "cycles"}) {
    if (arguments.given(name))
      refuse("--{} is for `explain` without a formula; drop one of them", name);
  }
  if (arguments.given("method") && arguments.given("model"))
    refuse("give --method or --model, not both");
  return explain_alloy(arguments);
}

}  // namespace

Command explain_command() {
  return {
      .name = "explain",
      .summary = "What each element does in an alloy, or which element properties matter",
      .example = "glassforge explain Zr55Cu30Al10Ni5 --add Y,Nb",
      .options = with_method_options(
          {{.name = "formula",
            .kind = Option::Kind::formula,
            .help =
                "The alloy; without one, the importance of the elements' properties is measured",
            .positional = true},
           {.name = "add",
            .help = "With a formula: also try these elements",
            .count = Option::Count::list},
           properties_option(),
           model_option(),
           basis_option(),
           {.name = "input",
            .kind = Option::Kind::table,
            .help = "Without a formula: measurements to use (default: the public ones)"},
           {.name = "repeats",
            .kind = Option::Kind::integer,
            .help = "Without a formula: how many of five held-out fifths to test (default: 5, or 1 "
                    "with --method paper)",
            .minimum = 1,
            .maximum = alloy::kImportanceFolds}}),
      .tables = {"alone", "added", "effects", "correlations", "prediction", "curves"},
      .terminal_tables = 4,
      .run = run_explain};
}

}  // namespace glassforge::commands
