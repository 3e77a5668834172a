#include <algorithm>

#include "glassforge/commands/analysis/regress/regress_sheet.hpp"
#include "glassforge/commands/sheet_input.hpp"

namespace glassforge::commands {
namespace {

RegressRequest regress_request_of(const Arguments& arguments) {
  RegressRequest request{
      .responses = arguments.texts("responses"),
      .predictors = arguments.texts("predictors"),
      .keep = arguments.texts("keep"),
      .exclude = arguments.texts("exclude"),
      .rule = {.least_correlation = arguments.number("min-correlation"),
               .duplicate_correlation = arguments.number("duplicate-correlation")},
      .group = arguments.has("group") ? arguments.text("group") : "",
      .folds = static_cast<int>(arguments.integer("folds")),
      .ridge_penalty = arguments.optional_number("ridge-penalty"),
      .lasso_penalty = arguments.optional_number("lasso-penalty"),
      .with_charts = arguments.wants_report(),
      .with_predictions = arguments.text("table") == "predictions"};
  for (const char* option : {"keep", "top", "min-correlation", "duplicate-correlation"}) {
    if (arguments.given("predictors") && arguments.given(option))
      refuse("--{} steers the selection, and --predictors replaces it; give one of them", option);
  }
  if (arguments.has("top")) {
    request.rule.most = arguments.integer("top");
    if (!arguments.given("min-correlation")) request.rule.least_correlation = 0;
  }
  if (const std::vector<std::string> wanted = arguments.texts("methods"); !wanted.empty()) {
    std::erase_if(request.methods, [&](learn::RegressionMethod method) {
      return std::find(wanted.begin(), wanted.end(), name_of(method)) == wanted.end();
    });
  }
  if (arguments.has("output")) request.output = arguments.path("output");
  return request;
}

Result run_regress(const Arguments& arguments, const Context& context) {
  const RegressRequest request = regress_request_of(arguments);
  return regress_sheet(read_sheet(arguments.value("samples")), request, context);
}

}  // namespace

Command regress_command() {
  using enum Option::Kind;
  using enum Option::Count;
  return {
      .name = "regress",
      .summary = "Statistics, correlations and cross-validated regression on any table",
      .example =
          "glassforge regress samples.csv --predictors temperature_K,youngs_modulus_GPa "
          "--responses uts_GPa",
      .options =
          {
              {.name = "samples",
               .kind = table,
               .help = "A table with one row for each sample",
               .positional = true,
               .required = true},
              {.name = "responses",
               .help = "Columns to predict (default: the six plastic properties of a study)",
               .count = list},
              {.name = "predictors",
               .help = "Columns to predict from (default: selected by rank correlation)",
               .count = list},
              {.name = "keep", .help = "Columns that the selection must keep", .count = list},
              {.name = "exclude", .help = "Columns that the selection must not see", .count = list},
              {.name = "min-correlation",
               .kind = number,
               .help = "The |rho| with a response that a selected column needs",
               .fallback = "0.5",
               .minimum = 0,
               .maximum = 1},
              {.name = "duplicate-correlation",
               .kind = number,
               .help = "The |rho| at which two columns count as duplicates",
               .fallback = "0.9",
               .positive = true,
               .maximum = 1},
              {.name = "top",
               .kind = integer,
               .help = "Select so many of the most correlated columns",
               .minimum = 1},
              {.name = "methods",
               .help = "Methods to compare (default: all)",
               .choices = {learn::kRegressionMethodNames.begin(),
                           learn::kRegressionMethodNames.end()},
               .count = list},
              {.name = "folds",
               .kind = integer,
               .help = "Folds of the cross-validation",
               .fallback = "10",
               .minimum = 2,
               .maximum = 1000},
              {.name = "group",
               .help = "A column whose equal values mark rows that must share a fold"},
              {.name = "ridge-penalty",
               .kind = number,
               .help =
                   "scikit-learn's alpha, on standardised predictors (default: tuned in each fold)",
               .minimum = 0},
              {.name = "lasso-penalty",
               .kind = number,
               .help =
                   "scikit-learn's alpha, on standardised predictors (default: tuned in each fold)",
               .minimum = 0},
              {.name = "output",
               .kind = path,
               .help =
                   "Save the best linear model of each response, with its intervals, to this file",
               .new_file = true},
          },
      .tables = {"models", "statistics", "correlations", "selection", "lasso_path", "predictions"},
      .run = run_regress};
}

}  // namespace glassforge::commands
