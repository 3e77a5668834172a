#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "glassforge/core/host_device.hpp"

namespace glassforge::atoms {

struct Vec3 {
  double x = 0, y = 0, z = 0;

  constexpr double& operator[](std::size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr double operator[](std::size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  constexpr Vec3& operator+=(const Vec3& other) {
    return *this = {x + other.x, y + other.y, z + other.z};
  }
  constexpr Vec3& operator-=(const Vec3& other) {
    return *this = {x - other.x, y - other.y, z - other.z};
  }
  constexpr Vec3& operator*=(double factor) { return *this = {x * factor, y * factor, z * factor}; }
  bool operator==(const Vec3&) const = default;
};

constexpr Vec3 operator+(Vec3 a, const Vec3& b) { return a += b; }
constexpr Vec3 operator-(Vec3 a, const Vec3& b) { return a -= b; }
constexpr Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(Vec3 a, double factor) { return a *= factor; }
constexpr Vec3 operator*(double factor, Vec3 a) { return a *= factor; }
constexpr Vec3 operator/(const Vec3& a, double by) { return {a.x / by, a.y / by, a.z / by}; }

constexpr double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
GLASSFORGE_HOST_DEVICE inline double norm(const Vec3& a) { return std::sqrt(dot(a, a)); }
constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Whole numbers of box edges.
using Image = std::array<std::int32_t, 3>;

}  // namespace glassforge::atoms
