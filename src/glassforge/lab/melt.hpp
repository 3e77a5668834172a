#pragma once

// What a melt starts from, how hot it must be, and how to tell that it flows.

#include <cstdint>
#include <string>
#include <vector>

#include "glassforge/atoms/frame.hpp"
#include "glassforge/core/chemistry/composition.hpp"
#include "glassforge/md/potentials/potential.hpp"

namespace glassforge::lab {

/// In alphabetical order, which is the order of a quenched sample's types.
std::vector<std::string> symbols_of(const Composition& composition);

Composition composition_of(const atoms::Frame& frame);

/// Of the solid, from the elements' volumes.
double estimated_atomic_volume_A3(const Composition& composition);

/// Well above the melting point and below the boiling point: 1.4 times the elements' mean melting
/// point, rounded up to 100 K.
double default_melt_temperature_K(const Composition& composition);

/// Below any glass transition, so that the sample holds its own shape when each axis is free.
bool is_surely_solid(const Composition& composition, double temperature_K);

/// Atoms in random order on a shaken simple-cubic grid. No metal is stable on that, so it collapses
/// into a liquid without the superheating that a crystal needs. The types are the potential's.
atoms::Frame disordered_start(const Composition& composition, const md::Potential& potential,
                              std::size_t count, const atoms::Vec3& lengths_A, std::uint64_t seed);

/// Between two frames of unwrapped positions, without the drift of the whole and the box's strain.
/// It is that of the slowest element with at least 5% of the atoms.
double mean_squared_displacement_A2(const atoms::Frame& earlier, const atoms::Frame& later);

/// A mean squared displacement, in squared atomic spacings.
double relative_displacement(double displacement_A2, const atoms::Frame& frame);

/// A few atoms in a hundred look crystalline in any glass.
inline constexpr double kMostCrystallineInGlass = 0.05;
inline constexpr double kShortestFlowTest_ps = 5;

enum class Flow : std::uint8_t { solid, liquid, unknown };

/// From the mean squared displacement over a time at rest.
Flow judge_flow(double displacement_A2, const atoms::Frame& frame, double time_ps,
                double temperature_K);

}  // namespace glassforge::lab
