#pragma once

#include <span>
#include <vector>

#include "glassforge/md/cuda/card_memory.hpp"
#include "glassforge/md/engine.hpp"

namespace glassforge::md::cuda {

/// Refuses a box that is_workable() does not pass.
void check_box(const atoms::Box& box, std::size_t atom_count);

/// Samples on a card, from upload to download. It changes no State before store().
class Batch {
 public:
  /// The jobs have passed check_job() and check_box(), and outlive the batch. Starts on their
  /// first forces. Each list has room for `most_neighbours`.
  Batch(CardMemory& memory, const Tables& tables, const Potential& potential,
        std::span<const Job> jobs, std::uint32_t most_neighbours);

  /// Waits for the card and learns how each sample stands.
  void refresh();
  /// Makes all steps, and refreshes.
  void run();

  /// As of the last refresh.
  const Course& course(std::size_t sample) const { return courses_[sample]; }
  /// Of the state as it was given. Only before run(), and unless the sample has failed.
  Evaluation first_forces(std::size_t sample) const;

  /// Throws what stopped a sample.
  [[noreturn]] void report_failure(std::size_t sample) const;
  /// Updates a finished sample's State, all of it or none.
  std::vector<Sample> store(std::size_t sample);

 private:
  void lay_out(std::uint32_t most_neighbours);
  void upload(const Potential& potential);
  void launch(Kernel kernel);
  void launch_list_build();
  void launch_step();

  CardMemory& memory_;
  std::span<const Job> jobs_;
  Arrays arrays_{};
  std::uint32_t blocks_ = 0;
  std::vector<Course> courses_;
  std::vector<Segment> segments_;
  std::vector<std::size_t> first_records_;

  /// Traded with each State's own, so that a large batch touches no new memory.
  std::vector<atoms::Vec3> positions_, velocities_;
  std::vector<Fractions> anchors_;
};

}  // namespace glassforge::md::cuda
