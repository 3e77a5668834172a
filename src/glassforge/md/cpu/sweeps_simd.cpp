// Plain loops, which the compiler vectorises once for each instruction set.

#include <bit>

#include "glassforge/md/cpu/sweeps.hpp"
#include "glassforge/md/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "glassforge/md/cpu/sweeps_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace glassforge::md::cpu::HWY_NAMESPACE {
namespace {

/// Adding this leaves a number rounded to a whole one in the low bits of the sum.
constexpr double kWholeNumberBias = 0x1.8p52;

HWY_INLINE double nearest_whole(double value) {
  return (value + kWholeNumberBias) - kWholeNumberBias;
}

HWY_INLINE std::uint32_t nearest_modulo_2_32(double value) {
  return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value + kWholeNumberBias));
}

HWY_INLINE double anchor_fraction(std::uint32_t anchor) {
  // By way of a signed number, which AVX2 can convert.
  return static_cast<std::int32_t>(anchor ^ 0x80000000U) * kAnchorUnit + 0.5;
}

/// An upper triangular matrix.
struct Shear {
  double xx, yy, zz, xy, xz, yz;

  HWY_INLINE double x(double a, double b, double c) const { return xx * a + xy * b + xz * c; }
  HWY_INLINE double y(double b, double c) const { return yy * b + yz * c; }
  HWY_INLINE double z(double c) const { return zz * c; }
};

Shear edges_of(const atoms::Box& box, double unit) {
  return {box.lengths.x * unit, box.lengths.y * unit, box.lengths.z * unit,
          box.xy * unit,        box.xz * unit,        box.yz * unit};
}

Shear inverse_edges_of(const atoms::Box& box, double unit) {
  const atoms::Vec3 x = box.in_edges({unit, 0, 0});
  const atoms::Vec3 y = box.in_edges({0, unit, 0});
  const atoms::Vec3 z = box.in_edges({0, 0, unit});
  return {x.x, y.y, z.z, y.x, z.x, z.y};
}

template <typename T>
struct Pointers {
  T *x, *y, *z;
};

template <typename ColumnsOfT>
auto pointers(ColumnsOfT& columns) {
  return Pointers<std::remove_pointer_t<decltype(columns[0].data())>>{
      columns[0].data(), columns[1].data(), columns[2].data()};
}

double kick_and_drift(Particles& particles, const StepMotion& step, std::size_t begin,
                      std::size_t end) {
  const auto r = pointers(particles.positions);
  const auto v = pointers(particles.velocities);
  const auto f = pointers(particles.forces);
  const double* masses = particles.masses.data();
  const StepMotion motion = step;
  double fastest = 0;
#pragma omp simd reduction(max : fastest)
  for (std::size_t i = begin; i < end; ++i) {
    const double impulse = motion.half_step / masses[i];
    const double vx = kick_before(motion.axes[0], v.x[i], f.x[i], impulse);
    const double vy = kick_before(motion.axes[1], v.y[i], f.y[i], impulse);
    const double vz = kick_before(motion.axes[2], v.z[i], f.z[i], impulse);
    v.x[i] = vx;
    v.y[i] = vy;
    v.z[i] = vz;
    r.x[i] = drift(motion.axes[0], r.x[i], vx);
    r.y[i] = drift(motion.axes[1], r.y[i], vy);
    r.z[i] = drift(motion.axes[2], r.z[i], vz);
    const double speed_squared = vx * vx + vy * vy + vz * vz;
    fastest = speed_squared > fastest ? speed_squared : fastest;
  }
  return fastest;
}

Tensor kick(Particles& particles, const StepMotion& step, std::size_t begin, std::size_t end) {
  const auto v = pointers(particles.velocities);
  const auto f = pointers(particles.forces);
  const double* masses = particles.masses.data();
  const StepMotion motion = step;
  double xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;
#pragma omp simd reduction(+ : xx, yy, zz, xy, xz, yz)
  for (std::size_t i = begin; i < end; ++i) {
    const double mass = masses[i];
    const double impulse = motion.half_step / mass;
    const double vx = kick_after(motion.axes[0], v.x[i], f.x[i], impulse);
    const double vy = kick_after(motion.axes[1], v.y[i], f.y[i], impulse);
    const double vz = kick_after(motion.axes[2], v.z[i], f.z[i], impulse);
    v.x[i] = vx;
    v.y[i] = vy;
    v.z[i] = vz;
    xx += mass * vx * vx;
    yy += mass * vy * vy;
    zz += mass * vz * vz;
    xy += mass * vx * vy;
    xz += mass * vx * vz;
    yz += mass * vy * vz;
  }
  return {xx, yy, zz, xy, xz, yz};
}

void drop_anchors(const Particles& particles, const atoms::Box& box,
                  Columns<std::uint32_t>& anchors, std::size_t begin, std::size_t end) {
  const auto r = pointers(particles.positions);
  const auto anchor = pointers(anchors);
  const Shear inverse = inverse_edges_of(box, 1 / kAnchorUnit);
  const atoms::Vec3 origin = box.origin;
#pragma omp simd
  for (std::size_t i = begin; i < end; ++i) {
    const double x = r.x[i] - origin.x, y = r.y[i] - origin.y, z = r.z[i] - origin.z;
    anchor.x[i] = nearest_modulo_2_32(inverse.x(x, y, z));
    anchor.y[i] = nearest_modulo_2_32(inverse.y(y, z));
    anchor.z[i] = nearest_modulo_2_32(inverse.z(z));
  }
}

double place_points(const Particles& particles, const atoms::Box& box,
                    const Columns<std::uint32_t>& anchors, Columns<std::int32_t>& points,
                    std::size_t begin, std::size_t end) {
  const auto r = pointers(particles.positions);
  const auto anchor = pointers(anchors);
  const auto point = pointers(points);
  const Shear inverse = inverse_edges_of(box, 1);
  const Shear edges = edges_of(box, kPointsPerA);
  const atoms::Vec3 origin = box.origin;
  double farthest = 0;
#pragma omp simd reduction(max : farthest)
  for (std::size_t i = begin; i < end; ++i) {
    const double x = r.x[i] - origin.x, y = r.y[i] - origin.y, z = r.z[i] - origin.z;
    const double a0 = anchor_fraction(anchor.x[i]);
    const double b0 = anchor_fraction(anchor.y[i]);
    const double c0 = anchor_fraction(anchor.z[i]);
    double a = inverse.x(x, y, z) - a0, b = inverse.y(y, z) - b0, c = inverse.z(z) - c0;
    a -= nearest_whole(a);
    b -= nearest_whole(b);
    c -= nearest_whole(c);
    point.x[i] = static_cast<std::int32_t>(nearest_modulo_2_32(edges.x(a0 + a, b0 + b, c0 + c)));
    point.y[i] = static_cast<std::int32_t>(nearest_modulo_2_32(edges.y(b0 + b, c0 + c)));
    point.z[i] = static_cast<std::int32_t>(nearest_modulo_2_32(edges.z(c0 + c)));
    const double dx = edges.x(a, b, c), dy = edges.y(b, c), dz = edges.z(c);
    const double distance_squared = dx * dx + dy * dy + dz * dz;
    farthest = distance_squared > farthest ? distance_squared : farthest;
  }
  return farthest / (kPointsPerA * kPointsPerA);
}

void place_points_at_anchors(const atoms::Box& box, const Columns<std::uint32_t>& anchors,
                             Columns<std::int32_t>& points, std::size_t begin, std::size_t end) {
  const auto anchor = pointers(anchors);
  const auto point = pointers(points);
  const Shear edges = edges_of(box, kPointsPerA);
#pragma omp simd
  for (std::size_t i = begin; i < end; ++i) {
    const double a = anchor_fraction(anchor.x[i]);
    const double b = anchor_fraction(anchor.y[i]);
    const double c = anchor_fraction(anchor.z[i]);
    point.x[i] = static_cast<std::int32_t>(nearest_modulo_2_32(edges.x(a, b, c)));
    point.y[i] = static_cast<std::int32_t>(nearest_modulo_2_32(edges.y(b, c)));
    point.z[i] = static_cast<std::int32_t>(nearest_modulo_2_32(edges.z(c)));
  }
}

}  // namespace

Sweeps sweeps() {
  return {kick_and_drift, kick, drop_anchors, place_points, place_points_at_anchors};
}

}  // namespace glassforge::md::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glassforge::md::cpu {

HWY_EXPORT(sweeps);
Sweeps best_sweeps() { return HWY_DYNAMIC_DISPATCH(sweeps)(); }

}  // namespace glassforge::md::cpu
#endif
