#include "glassforge/md/minimise.hpp"

#include <algorithm>
#include <deque>
#include <numeric>

#include "glassforge/core/constants.hpp"

namespace glassforge::md {
namespace {

using Coordinates = std::vector<double>;

constexpr double kLongestMove_A = 0.1;
constexpr double kTypicalStiffness_eV_per_A2 = 10;
/// In eV/Å.
constexpr double kFinestMixedForce = 1e-3;
constexpr std::size_t kRememberedSteps = 8;
/// Rounding in mixed precision, and the steps that some potentials have at their cutoff.
constexpr double kEnergyNoise_eV_per_root_atom = 1e-5;

double inner(const Coordinates& a, const Coordinates& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_multiple(Coordinates& sum, double factor, const Coordinates& term) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i];
}

/// The coordinates are each atom's displacement in the starting box, then the three logarithmic
/// strains, scaled to be about as stiff as an atom.
class Landscape {
 public:
  struct Point {
    Coordinates at;
    Coordinates gradient;
    Minimum found;
  };

  Landscape(Engine& engine, const atoms::Frame& start, const MinimiseOptions& options)
      : engine_(engine),
        start_(start),
        options_(options),
        strain_scale_A_(1.5 * std::sqrt(static_cast<double>(start.size()))) {}

  Point visit(Coordinates at) const {
    const std::size_t count = start_.size();
    Point point{std::move(at), Coordinates(3 * count + 3), {.frame = start_}};
    atoms::Frame& frame = point.found.frame;
    frame.velocities.clear();
    atoms::Vec3 stretch;
    for (std::size_t k = 0; k < 3; ++k) {
      stretch[k] = std::exp(point.at[3 * count + k] / strain_scale_A_);
      frame.box.origin[k] *= stretch[k];
      frame.box.lengths[k] *= stretch[k];
      for (std::size_t i = 0; i < count; ++i) {
        frame.positions[i][k] = (frame.positions[i][k] + point.at[3 * i + k]) * stretch[k];
      }
    }
    frame.box.xy *= stretch.x;
    frame.box.xz *= stretch.x;
    frame.box.yz *= stretch.y;

    const Evaluation& evaluation = point.found.evaluation = engine_.evaluate(frame);
    double& largest = point.found.largest_force_eV_per_A;
    for (std::size_t i = 0; i < count; ++i) {
      const atoms::Vec3& force = evaluation.forces_eV_per_A[i];
      largest = std::max(largest, norm(force));
      for (std::size_t k = 0; k < 3; ++k) point.gradient[3 * i + k] = -force[k] * stretch[k];
    }
    point.found.converged = largest <= options_.force_tolerance_eV_per_A;
    for (std::size_t k = 0; k < 3; ++k) {
      if (!options_.relax_box || !frame.box.periodic[k]) continue;
      const double stress = evaluation.stress_GPa[k];
      point.gradient[3 * count + k] =
          stress / kGPa_per_eV_A3 * frame.box.volume() / strain_scale_A_;
      point.found.converged &= std::abs(stress) <= options_.stress_tolerance_GPa;
    }
    return point;
  }

 private:
  Engine& engine_;
  const atoms::Frame& start_;
  const MinimiseOptions& options_;
  double strain_scale_A_;
};

/// The inverse Hessian of Nocedal, Math. Comp. 35, 773 (1980).
class CurvatureMemory {
 public:
  void learn(const Landscape::Point& from, const Landscape::Point& to) {
    Step step{to.at, to.gradient};
    add_multiple(step.move, -1, from.at);
    add_multiple(step.change, -1, from.gradient);
    step.curvature = inner(step.move, step.change);
    if (step.curvature <= 0) return;
    steps_.push_front(std::move(step));
    if (steps_.size() > kRememberedSteps) steps_.pop_back();
  }

  void forget() { steps_.clear(); }

  /// The Newton step is minus this.
  Coordinates solve(Coordinates gradient) const {
    std::vector<double> shares;
    for (const Step& step : steps_) {
      shares.push_back(inner(step.move, gradient) / step.curvature);
      add_multiple(gradient, -shares.back(), step.change);
    }
    const double compliance = steps_.empty()
                                  ? 1 / kTypicalStiffness_eV_per_A2
                                  : steps_[0].curvature / inner(steps_[0].change, steps_[0].change);
    for (double& value : gradient) value *= compliance;
    for (std::size_t i = steps_.size(); i-- > 0;) {
      const Step& step = steps_[i];
      add_multiple(gradient, shares[i] - inner(step.change, gradient) / step.curvature, step.move);
    }
    return gradient;
  }

 private:
  struct Step {
    Coordinates move;
    Coordinates change;
    double curvature = 0;
  };

  std::deque<Step> steps_;
};

Minimum descend(Engine& engine, const atoms::Frame& start, const MinimiseOptions& options,
                Monitor& monitor) {
  const Landscape landscape(engine, start, options);
  const double noise = kEnergyNoise_eV_per_root_atom * std::sqrt(static_cast<double>(start.size()));
  Landscape::Point best = landscape.visit(Coordinates(3 * start.size() + 3));
  const double first_force = best.found.largest_force_eV_per_A;
  CurvatureMemory memory;
  double reach_A = kLongestMove_A;
  std::int64_t evaluations = 1;
  for (; !best.found.converged && evaluations < options.most_evaluations && reach_A > 1e-12;
       ++evaluations) {
    const double done = std::log(first_force / best.found.largest_force_eV_per_A) /
                        std::log(first_force / options.force_tolerance_eV_per_A);
    monitor.progress("Minimising", done > 0 ? std::min(done, 1.0) : 0);

    const Coordinates uphill = memory.solve(best.gradient);
    double longest = 0;
    for (const double move : uphill) longest = std::max(longest, std::abs(move));
    Coordinates at = best.at;
    add_multiple(at, -std::min(1.0, reach_A / longest), uphill);
    Landscape::Point trial = landscape.visit(std::move(at));
    if (trial.found.evaluation.energy_eV <= best.found.evaluation.energy_eV + noise) {
      memory.learn(best, trial);
      best = std::move(trial);
      reach_A = std::min(2 * reach_A, kLongestMove_A);
    } else {
      reach_A = std::min(reach_A, longest) / 4;
      if (reach_A < 1e-4) memory.forget();
    }
  }
  best.found.evaluations = evaluations;
  return std::move(best.found);
}

}  // namespace

Minimum minimise(const Potential& potential, EngineOptions engine, const atoms::Frame& start,
                 const MinimiseOptions& options, Monitor& monitor) {
  Minimum rough{.frame = start};
  if (engine.precision == Precision::mixed) {
    MinimiseOptions loose = options;
    loose.force_tolerance_eV_per_A = std::max(options.force_tolerance_eV_per_A, kFinestMixedForce);
    loose.most_evaluations = options.most_evaluations / 2;
    engine.exact_weak_forces = false;
    rough = descend(*make_engine(potential, engine), start, loose, monitor);
  }
  MinimiseOptions rest = options;
  rest.most_evaluations -= rough.evaluations;
  const auto exact =
      make_engine(potential, {.precision = Precision::double_, .threads = engine.threads});
  Minimum minimum = descend(*exact, rough.frame, rest, monitor);
  minimum.evaluations += rough.evaluations;
  return minimum;
}

}  // namespace glassforge::md
