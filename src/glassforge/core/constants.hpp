#pragma once

// CODATA 2018. The library works in Å, fs, eV, atomic mass units and K.
namespace glassforge {

inline constexpr double kBoltzmann_eV_per_K = 8.617333262e-5;
inline constexpr double kAvogadro_per_mol = 6.02214076e23;
inline constexpr double kGasConstant_J_per_mol_K = 8.314462618;
inline constexpr double kGPa_per_eV_A3 = 160.2176634;
inline constexpr double kDensity_g_cm3_per_amu_A3 = 1.66053906660;
/// One amu Å²/fs², the unit of m v².
inline constexpr double kEV_per_amu_A2_fs2 = 103.6426965;
inline constexpr double kSeconds_per_fs = 1e-15;
inline constexpr double kZeroCelsius_K = 273.15;

}  // namespace glassforge
