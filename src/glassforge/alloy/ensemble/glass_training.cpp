#include <algorithm>
#include <cmath>

#include "glassforge/alloy/ensemble/background.hpp"
#include "glassforge/alloy/ensemble/glass_model.hpp"

namespace glassforge::alloy {
namespace {

// For each question, the chance that the answer is yes, or kMissing.
using GlassAnswers = std::array<double, 2>;

constexpr learn::LogisticRule kUsualGlassRule = {{0, 1, 0, 0.8}};
constexpr float kBackgroundWeight = 0.3F;

GlassAnswers answers_of(const Measurement& row) {
  if (!row.glass || row.glass == GlassClass::amorphous) {
    // Only a glass has these.
    if (row.has(Property::Dmax)) return {1, row[Property::Dmax] >= kBulk_mm ? 1.0 : 0.0};
    return {row.glass || row.has(Property::Tg) || row.has(Property::Tx) ? 1 : kMissing, kMissing};
  }
  switch (*row.glass) {
    case GlassClass::crystal:
      return {0, kMissing};
    case GlassClass::not_bulk:
      return {kMissing, 0};
    case GlassClass::ribbon:
      return {1, 0};
    default:
      return {1, 1};
  }
}

}  // namespace

// Holds the table's rows, followed by the background's.
class GlassModel::Trainer {
 public:
  Trainer(const TrainingSet& training, std::vector<int> folds, std::vector<float> distances)
      : training_(training), folds_(std::move(folds)), distances_(std::move(distances)) {
    for (const Measurement& row : training.rows) {
      alloys_.push_back(row.composition);
      answers_.push_back(answers_of(row));
    }
    asked_[kRibbon] = is_open(kRibbon, false);
    for (GlassAnswers& answers : answers_) {
      if (!asked_[kRibbon] && answers[kRibbon] == 0) answers[kBulk] = 0;
    }
    asked_[kBulk] = is_open(kBulk, false);
  }

  std::optional<GlassModel> train() {
    if (!asked_[kRibbon] && !asked_[kBulk]) return {};
    add_background();
    described_ = training_.descriptors.describe(alloys_);
    GlassModel model;
    auto [networks, held_out] = train_networks();
    model.networks_ = std::move(networks);
    apply_sigmoid(held_out);
    for (std::size_t k = 0; k < kQuestions; ++k) {
      if (asked_[k]) model.questions_[k] = train_question(k, held_out);
    }
    return model;
  }

 private:
  learn::Rows answered(std::size_t question, bool up_to_ternaries) const {
    learn::Rows rows;
    for (std::size_t i = 0; i < answers_.size(); ++i) {
      if (up_to_ternaries && alloys_[i].size() > 3) continue;
      if (!std::isnan(answers_[i][question])) rows.push_back(i);
    }
    return rows;
  }

  bool is_open(std::size_t question, bool up_to_ternaries) const {
    const learn::Rows rows = answered(question, up_to_ternaries);
    const auto is_yes = [&](std::size_t row) { return answers_[row][question] == 1; };
    const std::size_t yes = std::count_if(rows.begin(), rows.end(), is_yes);
    return std::min(yes, rows.size() - yes) >= (up_to_ternaries ? 50 : kFewestRows);
  }

  float weight(std::size_t row) const {
    return row < training_.rows.size() ? 1 : kBackgroundWeight;
  }

  // Trees for one question, grown on some of the rows that answer it.
  std::vector<learn::SoftTree> grow(const Descriptions& described, std::size_t question,
                                    const learn::Rows& rows, std::size_t trees,
                                    std::size_t stream) const {
    learn::FloatMatrix inputs;
    transpose(described.kernel.smooth.block(), inputs);
    std::vector<float> targets(inputs.columns());
    std::vector<float> weights(inputs.columns());
    for (const std::size_t row : rows) {
      targets[row] = static_cast<float>(answers_[row][question]);
      weights[row] = weight(row);
    }
    std::vector<learn::SoftTree> forest;
    for (std::size_t tree = 0; tree < trees; ++tree) {
      forest.emplace_back(learn::SoftTree::Data{inputs, targets, weights}, rows,
                          Random(training_.context.seed, "glass tree", 1000 * stream + tree));
    }
    return forest;
  }

  // Binaries and ternaries were mapped with their failures. A random alloy of many elements is
  // labelled as they would label the ternary that is most like it.
  std::vector<GlassAnswers> answers_from_ternaries(std::span<const Composition> alloys) const {
    std::vector<Composition> ternaries;
    for (const Composition& alloy : alloys) ternaries.push_back(nearest_ternary(alloy));
    const learn::FloatMatrix points = training_.descriptors.describe(ternaries).kernel.smooth;
    std::vector<GlassAnswers> result(alloys.size(), {kMissing, kMissing});
    training_.run(kQuestions, 0, 0.05, [&](std::size_t k) {
      if (!is_open(k, true)) return;
      const std::vector<float> chances =
          predict_forest(grow(training_.described, k, answered(k, true), 30, kFolds + 1), points);
      for (std::size_t i = 0; i < alloys.size(); ++i) {
        result[i][k] = forms_solid_solution(alloys[i]) ? 0 : chances[i];
      }
    });
    return result;
  }

  void add_background() {
    const std::size_t labelled = answered(asked_[kRibbon] ? kRibbon : kBulk, false).size();
    BackgroundAlloys source(alloys_, Random(training_.context.seed, "background alloys"));
    std::vector<Composition> added =
        source.many_element_alloys(std::min<std::size_t>(labelled / 5, 3000));
    std::vector<GlassAnswers> answers = answers_from_ternaries(added);
    for (Composition& alloy : source.solid_solutions(std::min<std::size_t>(labelled / 6, 2000))) {
      added.push_back(std::move(alloy));
      answers.push_back({0, 0});
    }

    // A measurement nearby overrules a guess.
    const std::vector<float> distances =
        learn::Landmarks(training_.described.kernel.rough)
            .nearest_distances({with_lengths(training_.descriptors.describe(added).kernel.rough)});
    for (std::size_t i = 0; i < added.size(); ++i) {
      if (distances[i] < 0.12F) continue;
      alloys_.push_back(added[i]);
      answers_.push_back(answers[i]);
      folds_.push_back(static_cast<int>(i % kFolds));
      distances_.push_back(distances[i]);
    }
  }

  TrainingSet::FoldNetworks train_networks() const {
    learn::Examples examples{described_.network, learn::FloatMatrix(alloys_.size(), kQuestions),
                             learn::FloatMatrix(alloys_.size(), kQuestions)};
    std::size_t labelled = 0;
    for (std::size_t row = 0; row < alloys_.size(); ++row) {
      for (std::size_t k = 0; k < kQuestions; ++k) {
        if (!asked_[k] || std::isnan(answers_[row][k])) continue;
        examples.targets(row, k) = static_cast<float>(answers_[row][k]);
        examples.weights(row, k) = weight(row) * (k == kBulk ? 0.5F : 1);
      }
      labelled += learn::largest(examples.weights.row(row)) > 0;
    }
    const learn::NetworkOptions options{
        .loss = learn::NetworkOptions::Loss::logistic,
        .width = labelled < 200 ? 32U : 96U,
        .batch = 126,
        .steps = std::clamp<std::size_t>(labelled * 3 / 4, 400, 15000),
        .rate = 0.006F,
        .weight_decay = 0.08F,
        .input_noise = 0.05F};
    return training_.train_networks(examples, folds_, options, 0.05, 0.85);
  }

  Question train_question(std::size_t k, const learn::FloatMatrix& chances) const {
    const learn::Rows rows = answered(k, false);
    const std::vector<int> fold_of = learn::take(folds_, rows);
    const std::size_t trees = k == kRibbon ? 56 : 16;
    Question question;
    std::vector<learn::HeldOutOutcome> outcomes(rows.size(), {.weight = 0});
    // No row is in the last fold, which so gives the forest of all of them.
    training_.run(
        kFolds + 1, k == kRibbon ? 0.85 : 0.95, k == kRibbon ? 0.95 : 1, [&](std::size_t fold) {
          const learn::Split split = learn::split_at(fold_of, static_cast<int>(fold));
          if (split.train.empty()) return;
          auto forest = grow(described_, k, learn::take(rows, split.train), trees, fold);
          const learn::Rows held = learn::take(rows, split.test);
          const auto local = predict_forest(forest, select_rows(described_.kernel.smooth, held));
          for (std::size_t i = 0; i < held.size(); ++i) {
            outcomes[split.test[i]] = {terms(chances(held[i], k), local[i], distances_[held[i]]),
                                       answers_[held[i]][k], weight(held[i])};
          }
          if (fold == kFolds) question.forest = std::move(forest);
        });
    question.rule = fit_logistic_rule(outcomes, kUsualGlassRule);
    return question;
  }

  const TrainingSet& training_;
  std::vector<int> folds_;
  std::vector<float> distances_;
  std::vector<Composition> alloys_;
  std::vector<GlassAnswers> answers_;
  std::array<bool, kQuestions> asked_{};
  Descriptions described_;
};

std::optional<GlassModel> GlassModel::train(const TrainingSet& training, std::vector<int> folds,
                                            std::vector<float> held_out_distances) {
  // A table without classes lists only successes.
  const auto has_class = [](const Measurement& row) { return row.glass.has_value(); };
  if (std::none_of(training.rows.begin(), training.rows.end(), has_class)) return {};
  return Trainer(training, std::move(folds), std::move(held_out_distances)).train();
}

}  // namespace glassforge::alloy
