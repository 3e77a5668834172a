#include "glassforge/commands/analysis/regress/problem.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "glassforge/core/text.hpp"
#include "glassforge/learn/folds.hpp"
#include "glassforge/learn/statistics.hpp"

namespace glassforge::commands {
namespace {

constexpr std::string_view kPlasticColumns[] = {
    "yield_strength_GPa", "resilience_GJ_m3", "uts_GPa",
    "flow_stress_GPa",    "drop_stress_GPa",  "toughness_GJ_m3"};
/// A candidate with a larger share of empty cells would cost too many rows.
constexpr double kMostEmptyShare = 0.2;
constexpr std::size_t kMostDescribedColumns = 200;
constexpr std::size_t kMostCandidates = 20000;
constexpr std::size_t kMostListedNames = 8;

template <typename Values, typename Value>
bool is_among(const Values& values, const Value& value) {
  return std::find(std::begin(values), std::end(values), value) != std::end(values);
}

// Serial numbers, and the ends of intervals, which would give their own value away.
bool is_bookkeeping(const std::string& name) {
  static const std::set<std::string> kLabels = {"",     "id",       "index",    "row",
                                                "no",   "sample",   "sampleid", "seed",
                                                "fold", "unnamed0", "fitfrom",  "fitto"};
  return kLabels.contains(name_key(name)) || name.ends_with("_low") || name.ends_with("_high");
}

class ProblemBuilder {
 public:
  ProblemBuilder(const Sheet& sheet, const RegressRequest& request)
      : sheet_(sheet), request_(request), task_(problem_.task) {
    problem_.notes = sheet.notes();
    task_.folds = request.folds;
    task_.methods = request.methods;
    task_.ridge_penalty = request.ridge_penalty;
    task_.lasso_penalty = request.lasso_penalty;
  }

  RegressProblem build(std::uint64_t seed) && {
    if (sheet_.columns() > kMostCandidates)
      refuse("{}: has more than the limit of {} columns", sheet_.name(), kMostCandidates);
    read_columns();
    choose_responses();
    if (request_.predictors.empty()) {
      find_candidates();
    } else {
      task_.candidates = places_of(request_.predictors);
    }
    for (const std::size_t column : task_.candidates) {
      if (is_among(task_.responses, column))
        refuse("{} is both a predictor and a response", excerpt(problem_.names[column]));
    }
    assign_folds(complete_rows(), seed);
    drop_constant_candidates();
    for (const std::size_t response : task_.responses) check_response(response);
    for (std::size_t column = 0; column < problem_.names.size(); ++column) {
      const bool named = is_among(task_.responses, column);
      if (named || (!is_bookkeeping(problem_.names[column]) &&
                    problem_.described.size() < kMostDescribedColumns))
        problem_.described.push_back(column);
    }
    return std::move(problem_);
  }

 private:
  template <typename... Args>
  void note(fmt::format_string<Args...> text, Args&&... args) {
    problem_.notes.push_back(fmt::format(text, std::forward<Args>(args)...));
  }

  // A bad cell matters only in a column that may take part.
  void read_columns() {
    std::set<std::size_t> named;
    std::set<std::size_t> excluded;
    for (const auto* names : {&request_.responses, &request_.predictors, &request_.keep}) {
      for (const std::string& name : *names) named.insert(sheet_.require(name));
    }
    for (const std::string& name : request_.exclude) excluded.insert(sheet_.require(name));
    for (std::size_t column = 0; column < sheet_.columns(); ++column) {
      const std::string& name = sheet_.heading(column).text;
      if (!named.contains(column) && (excluded.contains(column) || !sheet_.is_numeric(column)))
        continue;
      try {
        task_.columns.push_back(sheet_.numbers(column));
      } catch (const InputError&) {
        if (named.contains(column) || is_among(kPlasticColumns, name) ||
            (request_.predictors.empty() && !is_bookkeeping(name)))
          throw;
        continue;
      }
      problem_.names.push_back(
          is_among(problem_.names, name) ? fmt::format("{}_{}", name, column + 1) : name);
      sheet_columns_.push_back(column);
    }
  }

  std::vector<std::size_t> places_of(const std::vector<std::string>& names) const {
    std::vector<std::size_t> places;
    for (const std::string& name : names) {
      const std::size_t place =
          std::find(sheet_columns_.begin(), sheet_columns_.end(), sheet_.require(name)) -
          sheet_columns_.begin();
      if (is_among(places, place)) refuse("{} is named twice", excerpt(name));
      places.push_back(place);
    }
    return places;
  }

  void choose_responses() {
    std::vector<std::string> names = request_.responses;
    for (const std::string_view name : kPlasticColumns) {
      if (request_.responses.empty() && is_among(problem_.names, name) &&
          !is_among(request_.predictors, name))
        names.emplace_back(name);
    }
    if (names.empty())
      refuse("{}: name the columns to predict with --responses; its columns are {}", sheet_.name(),
             sheet_.list_columns());
    task_.responses = places_of(names);
    for (std::size_t row = 0; row < sheet_.rows(); ++row) {
      const auto is_known = [&](std::size_t response) {
        return !std::isnan(task_.columns[response][row]);
      };
      if (std::any_of(task_.responses.begin(), task_.responses.end(), is_known))
        rows_with_response_.push_back(row);
    }
  }

  void find_candidates() {
    learn::SelectionRule& rule = task_.selection.emplace(request_.rule);
    rule.keep = places_of(request_.keep);
    const auto is_plastic = [&](std::size_t column) {
      return is_among(kPlasticColumns, problem_.names[column]);
    };
    const bool predicts_plasticity =
        std::any_of(task_.responses.begin(), task_.responses.end(), is_plastic);
    const std::size_t group =
        request_.group.empty() ? sheet_.columns() : sheet_.require(request_.group);
    std::vector<std::size_t> passed_over;
    std::vector<std::size_t> sparse;
    for (std::size_t column = 0; column < problem_.names.size(); ++column) {
      const std::size_t known =
          learn::known_values(learn::take(task_.columns[column], rows_with_response_)).size();
      if (is_among(rule.keep, column)) {
        task_.candidates.push_back(column);
      } else if (is_among(task_.responses, column) || sheet_columns_[column] == group) {
        continue;
      } else if (is_bookkeeping(problem_.names[column]) ||
                 (predicts_plasticity && is_plastic(column))) {
        passed_over.push_back(column);
      } else {
        (known < (1 - kMostEmptyShare) * rows_with_response_.size() ? sparse : task_.candidates)
            .push_back(column);
      }
    }
    if (!passed_over.empty())
      note("not offered as predictors, being labels or outcomes (--keep overrules): {}",
           list_names(problem_, passed_over));
    if (!sparse.empty())
      note(
          "not offered as predictors, since over a fifth of their cells are empty (--keep "
          "overrules): {}",
          list_names(problem_, sparse));
    if (task_.candidates.empty())
      refuse("{}: has no column of numbers left to predict from", sheet_.name());
  }

  std::vector<std::size_t> complete_rows() {
    std::vector<std::size_t> complete;
    std::vector<std::string> gaps;
    for (const std::size_t row : rows_with_response_) {
      const auto empty =
          std::find_if(task_.candidates.begin(), task_.candidates.end(),
                       [&](std::size_t column) { return std::isnan(task_.columns[column][row]); });
      if (empty == task_.candidates.end()) {
        complete.push_back(row);
      } else if (gaps.size() < 3) {
        gaps.push_back(fmt::format("{} in line {}", problem_.names[*empty], sheet_.line(row)));
      }
    }
    if (!gaps.empty())
      note("{}: left out {} of {} rows for an empty predictor, such as {}", sheet_.name(),
           rows_with_response_.size() - complete.size(), sheet_.rows(), join(gaps));
    if (complete.size() < 2 * static_cast<std::size_t>(task_.folds)) {
      refuse_too_few(
          gaps.empty() ? "have a response" : fmt::format("are complete (empty: {})", join(gaps)),
          complete.size());
    }
    return complete;
  }

  [[noreturn]] void refuse_too_few(std::string_view which, std::size_t rows) const {
    refuse("{}: too few rows: {} of {} {}, and {} folds need at least {}; {}", sheet_.name(), rows,
           sheet_.rows(), which, task_.folds, 2 * task_.folds,
           rows >= 4 ? fmt::format("add rows, or use --folds {}", rows / 2)
                     : "add rows, or fill the empty cells");
  }

  void assign_folds(const std::vector<std::size_t>& rows, std::uint64_t seed) {
    std::vector<int> folds = learn::random_folds(rows.size(), task_.folds, seed);
    if (!request_.group.empty()) {
      const std::size_t column = sheet_.require(request_.group);
      std::vector<std::string> groups;
      groups.reserve(rows.size());
      for (const std::size_t row : rows) groups.emplace_back(sheet_.text(row, column));
      const std::size_t count = std::set(groups.begin(), groups.end()).size();
      if (count < static_cast<std::size_t>(task_.folds))
        refuse("--group {}: {} groups cannot fill {} folds; lower --folds", request_.group, count,
               task_.folds);
      folds = learn::group_folds(groups, task_.folds, seed);
    }
    task_.fold_of_row.assign(sheet_.rows(), -1);
    for (std::size_t i = 0; i < rows.size(); ++i) task_.fold_of_row[rows[i]] = folds[i];
    used_rows_ = rows;
  }

  void drop_constant_candidates() {
    std::vector<std::size_t> constant;
    std::erase_if(task_.candidates, [&](std::size_t column) {
      if (!learn::is_constant(learn::take(task_.columns[column], used_rows_))) return false;
      constant.push_back(column);
      return true;
    });
    if (task_.candidates.empty())
      refuse("{}: every predictor is constant: {}", sheet_.name(), list_names(problem_, constant));
    if (!constant.empty())
      note("constant, and so left out as predictors: {}", list_names(problem_, constant));
  }

  void check_response(std::size_t response) {
    const std::vector<std::size_t> rows = learn::usable_rows(task_, response);
    const std::string& name = problem_.names[response];
    if (rows.size() < 2 * static_cast<std::size_t>(task_.folds))
      refuse_too_few(fmt::format("have a value of {}", excerpt(name)), rows.size());
    if (learn::is_constant(learn::take(task_.columns[response], rows)))
      refuse("{}: the response {} is constant, so there is nothing to predict", sheet_.name(),
             excerpt(name));
    const std::vector<int> folds = learn::take(task_.fold_of_row, rows);
    const std::size_t in_first_fold = std::count(folds.begin(), folds.end(), folds.front());
    if (in_first_fold == rows.size())
      refuse("{}: all values of {} lie in one group, so none can be held out", sheet_.name(),
             excerpt(name));
    const std::size_t empty = sheet_.rows() - learn::known_values(task_.columns[response]).size();
    if (empty > 0)
      note("{}: {} is empty in {} of {} rows, which were left out for it", sheet_.name(), name,
           empty, sheet_.rows());
  }

  const Sheet& sheet_;
  const RegressRequest& request_;
  RegressProblem problem_;
  learn::RegressionTask& task_;
  std::vector<std::size_t> sheet_columns_;
  std::vector<std::size_t> rows_with_response_;
  std::vector<std::size_t> used_rows_;
};

}  // namespace

std::string list_names(const RegressProblem& problem, std::span<const std::size_t> columns) {
  std::vector<std::string> names =
      learn::take(problem.names, columns.first(std::min(columns.size(), kMostListedNames)));
  if (columns.size() > names.size())
    names.push_back(fmt::format("and {} more", columns.size() - names.size()));
  return join(names);
}

RegressProblem pose_regression(const Sheet& sheet, const RegressRequest& request,
                               std::uint64_t seed) {
  return ProblemBuilder(sheet, request).build(seed);
}

}  // namespace glassforge::commands
