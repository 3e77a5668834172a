#pragma once

#include <cell.hh>
#include <optional>
#include <vector>

#include "glassforge/analysis/structure/neighbourhoods.hpp"
#include "glassforge/analysis/structure/voronoi.hpp"

namespace glassforge::analysis {

/// What all threads of one tessellation share.
struct VoronoiScene {
  /// Where cells end along an open axis: dot(normal, position) may not exceed `height`.
  struct Wall {
    atoms::Vec3 normal;
    double height;
  };

  VoronoiScene(const atoms::Frame& frame, const VoronoiOptions& options, int threads);

  const atoms::Frame& frame;
  const VoronoiOptions& options;
  atoms::NeighbourSearch search;
  std::vector<double> squared_radii;  ///< By type.
  double largest_squared_radius = 0;
  std::vector<Wall> walls;
  /// No cell extends further from its atom.
  double extent = 0;
};

/// Builds one cell after another with Voro++'s polyhedron. Voro++'s containers are not used: they
/// are not thread-safe, end the process on thin boxes, and try more planes than need be.
class VoronoiCutter {
 public:
  explicit VoronoiCutter(const VoronoiScene& scene) : scene_(scene) {}

  VoronoiCell cell_of(std::size_t atom);

 private:
  /// Keeps the vertices v with dot(normal, 2 v) < level, as Voro++ does.
  struct Plane {
    atoms::Vec3 normal;
    double level;
  };

  Plane plane_towards(const atoms::Vec3& offset, std::size_t other) const;
  void gather_planes();
  void cut_with_near_planes(double cube_half_width);
  void cut_with_far_planes();
  std::optional<Plane> deepest_cut(const atoms::Vec3& vertex);
  void cut(Plane plane);
  double search_radius(double vertex_distance) const;
  atoms::Vec3 vertex(int index) const;
  bool is_on_wall(const atoms::Vec3& point) const;
  VoronoiCell count_faces();

  const VoronoiScene& scene_;
  voro::voronoicell cell_;
  bool vanished_ = false;
  /// The distance of the farthest vertex, or more.
  double radius_ = 0;
  std::size_t atom_ = 0;
  atoms::Vec3 centre_;
  double own_squared_radius_ = 0;
  atoms::SiteHits hits_;
  std::vector<Plane> planes_;
  std::vector<double> plane_distances_;
  NearestFirst nearest_first_;
  std::vector<atoms::Vec3> settled_vertices_;
};

}  // namespace glassforge::analysis
