// Frames and forces, in the shapes that ASE uses.

#include <nanobind/stl/array.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "bindings.hpp"
#include "glassforge/atoms/frame.hpp"
#include "glassforge/md/calculator.hpp"

namespace glassforge::python {
namespace {

using atoms::Frame;
using atoms::Vec3;
using VectorRows = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig>;

std::vector<Vec3> to_vectors(const VectorRows& rows) {
  std::vector<Vec3> vectors(rows.shape(0));
  for (std::size_t row = 0; row < vectors.size(); ++row) {
    vectors[row] = {rows(row, 0), rows(row, 1), rows(row, 2)};
  }
  return vectors;
}

std::array<Vec3, 3> to_edges(const VectorRows& cell) {
  const std::vector<Vec3> edges = to_vectors(cell);
  return {edges.at(0), edges.at(1), edges.at(2)};
}

std::shared_ptr<Frame> make_frame(const VectorRows& cell, const std::array<bool, 3>& periodic,
                                  const std::vector<std::string>& symbols,
                                  const VectorRows& positions, const VectorRows& velocities) {
  return std::make_shared<Frame>(atoms::frame_from_cell(
      to_edges(cell), periodic, symbols, to_vectors(positions), to_vectors(velocities)));
}

std::vector<std::string> species_symbols(const Frame& frame) {
  std::vector<std::string> symbols;
  symbols.reserve(frame.species.size());
  for (const atoms::Species& species : frame.species) symbols.push_back(species.symbol);
  return symbols;
}

nb::tuple frame_arrays(const Frame& frame) {
  const atoms::Box& box = frame.box;
  std::vector<Vec3> positions = frame.positions;
  for (Vec3& position : positions) position -= box.origin;
  return nb::make_tuple(to_array(std::vector{box.edge(0), box.edge(1), box.edge(2)}), box.periodic,
                        species_symbols(frame), frame.types, to_array(std::move(positions)),
                        to_array(frame.velocities));
}

// Without the GIL, Python's threads must take turns at the calculator.
class ForceField {
 public:
  ForceField(std::string potential, bool double_precision, int threads)
      : calculator_(std::move(potential),
                    {.precision = double_precision ? md::Precision::double_ : md::Precision::mixed,
                     .threads = threads > 0 ? threads : available_cores()}) {}

  nb::tuple evaluate(const Frame& frame) {
    md::Evaluation result;
    {
      const nb::gil_scoped_release unlocked;
      const std::scoped_lock lock(mutex_);
      result = calculator_.evaluate(frame);
    }
    return nb::make_tuple(result.energy_eV, to_array(std::move(result.forces_eV_per_A)),
                          result.stress_GPa);
  }

 private:
  std::mutex mutex_;
  md::Calculator calculator_;
};

}  // namespace

void bind_atoms(nb::module_& module) {
  nb::class_<Frame>(module, "Frame").def("arrays", &frame_arrays);
  module.def("make_frame", &make_frame);
  module.def("box_axes", [](const VectorRows& cell) {
    const std::array<Vec3, 3> axes = atoms::align_cell(to_edges(cell)).axes;
    return to_array(std::vector(axes.begin(), axes.end()));
  });
  nb::class_<ForceField>(module, "ForceField")
      .def(nb::init<std::string, bool, int>())
      .def("evaluate", &ForceField::evaluate);
}

}  // namespace glassforge::python
