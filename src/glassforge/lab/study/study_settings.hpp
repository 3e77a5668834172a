#pragma once

// The settings of a study file that hold numbers, with their limits.

#include <array>
#include <string_view>

#include "glassforge/lab/study/study.hpp"

namespace glassforge::lab {

inline constexpr int kStudyFormat = 1;

struct StudySetting {
  std::string_view section;
  std::string_view key;
  std::optional<Range> Study::*member;
  double minimum;
  double maximum;
  std::string_view example;
  std::string_view help;
  bool required = false;
};

inline constexpr std::array<StudySetting, 16> kStudySettings = {{
    {"size", "atoms", &Study::atoms, 50, 5e8, "4000",
     "Either the number of atoms in a cube, or the three lengths of the box in Å."},
    {"size", "Lx_A", &Study::Lx_A, 4, 1e5, "[60, 80]", ""},
    {"size", "Ly_A", &Study::Ly_A, 4, 1e5, "40", ""},
    {"size", "Lz_A", &Study::Lz_A, 4, 1e5, "30", ""},
    {"quench", "melt_temperature_K", &Study::melt_temperature_K, 1, 2e4, "2000",
     "Without a temperature, the melt gets one that suits its elements."},
    {"quench", "melt_time_ps", &Study::melt_time_ps, 0.1, 1e9, "20", ""},
    {"quench", "cooling_rate_K_per_s", &Study::cooling_rate_K_per_s, 1e6, 1e16, "1e12",
     "Most of the cost is here. Slower cooling gives a stronger glass.", true},
    {"quench", "cool_to_K", &Study::cool_to_K, 0.1, 2e4, "50",
     "Where cooling ends, if not at the temperature of the test."},
    {"quench", "relax_time_ps", &Study::relax_time_ps, 0.1, 1e9, "20",
     "At the temperature of the test. The structure is analysed after this."},
    {"test", "temperature_K", &Study::temperature_K, 0.1, 2e4, "300", "", true},
    {"test", "settle_time_ps", &Study::settle_time_ps, 0.1, 1e9, "10",
     "Before loading, to find the length at zero stress."},
    {"test", "strain_rate_per_s", &Study::strain_rate_per_s, 1e3, 1e12, "1e9",
     "Tension along x, with the sides free.", true},
    {"test", "max_strain", &Study::max_strain, 0.001, 3, "0.2",
     "Flow stress, drop stress and toughness need a strain of 0.2."},
    {"dynamics", "timestep_fs", &Study::timestep_fs, 0.01, 20, "2",
     "Without a time step, it is 2 fs, or less for light elements."},
    {"analysis", "elastic_strain", &Study::elastic_strain, 0.002, 0.1, "0.02",
     "Young's modulus and Poisson's ratio are fitted up to this strain."},
    {"analysis", "coordination_cutoff_A", &Study::coordination_cutoff_A, 0.5, 10, "3.7",
     "Atoms nearer than this are neighbours. 3.7 Å suits Cu-Zr."},
}};

}  // namespace glassforge::lab
