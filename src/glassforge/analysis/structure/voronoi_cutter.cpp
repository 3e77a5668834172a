#include "glassforge/analysis/structure/voronoi_cutter.hpp"

#include <algorithm>
#include <utility>

#include "glassforge/core/error.hpp"

namespace glassforge::analysis {
namespace {

using atoms::Vec3;

// Enough to settle nearly every cell of a glass or liquid; the others search further.
constexpr double kVoronoiCandidates = 32;
constexpr double kCoincident_A = 1e-5;
// What is left of a perfect crystal's degenerate vertices after the planes are nudged.
constexpr double kShortestRealEdge_A = 1e-6;
constexpr double kMostBoxCopies = 1e6;

// Voro++ may end the process if a vertex is within about 1e-11 of a plane. Ours keep this far off.
double plane_clearance(const Vec3& normal) { return 2e-10 + 2e-11 * dot(normal, normal); }

}  // namespace

VoronoiScene::VoronoiScene(const atoms::Frame& frame, const VoronoiOptions& options, int threads)
    : frame(frame),
      options(options),
      search(search_for_about(frame, kVoronoiCandidates, threads)),
      squared_radii(frame.species.size()) {
  for (std::size_t type = 0; type < options.radii_A.size(); ++type) {
    squared_radii[type] = options.radii_A[type] * options.radii_A[type];
    largest_squared_radius = std::max(largest_squared_radius, squared_radii[type]);
  }
  const atoms::Box& box = frame.box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double low = 0, high = 1;
    if (!box.periodic[axis]) {
      for (const Vec3& position : frame.positions) {
        low = std::min(low, box.fractional(position)[axis]);
        high = std::max(high, box.fractional(position)[axis]);
      }
      Vec3 normal = cross(box.edge((axis + 1) % 3), box.edge((axis + 2) % 3));
      normal *= 1 / norm(normal);
      walls.push_back({normal, dot(normal, box.origin + high * box.edge(axis))});
      walls.push_back({-normal, -dot(normal, box.origin + low * box.edge(axis))});
    }
    extent += (high - low) * norm(box.edge(axis));
  }
}

inline Vec3 VoronoiCutter::vertex(int index) const {
  const double* doubled = cell_.pts + 3 * index;
  return {doubled[0] / 2, doubled[1] / 2, doubled[2] / 2};
}

inline VoronoiCutter::Plane VoronoiCutter::plane_towards(const Vec3& offset,
                                                         std::size_t other) const {
  return {offset, dot(offset, offset) + own_squared_radius_ -
                      scene_.squared_radii[scene_.frame.types[other]]};
}

// Only atoms within this of a vertex can cut it off.
inline double VoronoiCutter::search_radius(double vertex_distance) const {
  return std::sqrt(vertex_distance * vertex_distance + scene_.largest_squared_radius -
                   own_squared_radius_);
}

void VoronoiCutter::cut(Plane plane) {
  if (vanished_) return;
  const double clearance = plane_clearance(plane.normal);
  const auto [x, y, z] = plane.normal;
  for (;; plane.level += 2.5 * clearance) {
    double highest = -1, nearest = clearance, farthest = 0;
    const double* point = cell_.pts;
    for (int index = 0; index < cell_.p; ++index, point += 3) {
      const double height = point[0] * x + point[1] * y + point[2] * z - plane.level;
      highest = std::max(highest, height);
      nearest = std::min(nearest, std::abs(height));
      farthest =
          std::max(farthest, point[0] * point[0] + point[1] * point[1] + point[2] * point[2]);
    }
    radius_ = std::sqrt(farthest) / 2;
    if (highest < clearance) return;
    if (nearest >= clearance) break;
  }
  vanished_ = !cell_.plane(x, y, z, plane.level);
}

void VoronoiCutter::gather_planes() {
  const atoms::NeighbourSearch& search = scene_.search;
  search.find_sites(atom_, search.reach(), atoms::NeighbourSearch::Layers::all, hits_);
  planes_.clear();
  plane_distances_.clear();
  for (std::size_t hit = 0; hit < hits_.count; ++hit) {
    const std::size_t site = hits_.sites[hit];
    const std::size_t other = search.sites().atoms[site];
    if (hits_.distances_squared[hit] < kCoincident_A * kCoincident_A) {
      if (site == search.site_of(atom_)) continue;
      const auto& ids = scene_.frame.ids;
      refuse("atoms {} and {} are at the same point ({:g}, {:g}, {:g}); remove one of them",
             ids[std::min(atom_, other)], ids[std::max(atom_, other)], centre_.x, centre_.y,
             centre_.z);
    }
    planes_.push_back(plane_towards(search.sites().position(site) - centre_, other));
    plane_distances_.push_back(planes_.back().level /
                               (2 * std::sqrt(hits_.distances_squared[hit])));
  }
}

void VoronoiCutter::cut_with_near_planes(double cube_half_width) {
  const double w = cube_half_width;
  cell_.init(-w, w, -w, w, -w, w);
  vanished_ = false;
  radius_ = 2 * w;
  for (const std::uint32_t at : nearest_first_(plane_distances_)) {
    if (plane_distances_[at] < radius_) cut(planes_[at]);
  }
  for (const auto& [normal, height] : scene_.walls) {
    cut({normal, 2 * (height - dot(normal, centre_))});
  }
}

// The plane that passes deepest below a vertex, among all atoms in all copies of the box.
std::optional<VoronoiCutter::Plane> VoronoiCutter::deepest_cut(const Vec3& vertex) {
  const atoms::Box& box = scene_.frame.box;
  const atoms::Sites& sites = scene_.search.sites();
  const double radius = search_radius(norm(vertex));
  const Vec3 fraction = box.fractional(centre_ + vertex), widths = box.widths();
  Vec3 first, copies = {1, 1, 1};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!box.periodic[axis]) continue;
    first[axis] = std::floor(fraction[axis] - radius / widths[axis]);
    copies[axis] = std::floor(fraction[axis] + radius / widths[axis]) - first[axis] + 1;
  }
  if (copies.x * copies.y * copies.z > kMostBoxCopies) {
    refuse(
        "the Voronoi cell of atom {} spans too many copies of the box; shorten the box's empty "
        "part",
        scene_.frame.ids[atom_]);
  }
  std::optional<Plane> deepest;
  double deepest_share = 0;
  const auto nx = static_cast<int>(copies.x), ny = static_cast<int>(copies.y);
  for (int copy = 0; copy < nx * ny * copies.z; ++copy) {
    const atoms::Image steps = {copy % nx, copy / nx % ny, copy / nx / ny};
    const Vec3 centre = centre_ - box.from_edges(first) - box.translation(steps);
    scene_.search.find_sites_near(centre + vertex, radius, hits_);
    for (std::size_t hit = 0; hit < hits_.count; ++hit) {
      const std::size_t site = hits_.sites[hit];
      const Plane plane = plane_towards(sites.position(site) - centre, sites.atoms[site]);
      const double depth = 2 * dot(plane.normal, vertex) - plane.level;
      const double square = dot(plane.normal, plane.normal);
      // A plane that was nudged leaves its own vertices a little above it.
      if (depth <= deepest_share * square || depth < 100 * plane_clearance(plane.normal) ||
          square < kCoincident_A * kCoincident_A) {
        continue;
      }
      deepest = plane;
      deepest_share = depth / square;
    }
  }
  return deepest;
}

// A vertex is final once the sphere around it is empty. Asking vertex by vertex keeps the long
// cells at a surface or a void from trying every atom within twice their length.
void VoronoiCutter::cut_with_far_planes() {
  settled_vertices_.clear();
  // The distance up to which the near planes settle a vertex: d + search_radius(d) = reach.
  const double reach = scene_.search.reach();
  const double near = (reach - search_radius(0) * search_radius(0) / reach) / 2;
  for (int index = 0; !vanished_ && index < cell_.p; ++index) {
    const Vec3 point = vertex(index);
    if (near > 0 && dot(point, point) < near * near) continue;
    if (std::count(settled_vertices_.begin(), settled_vertices_.end(), point) > 0) continue;
    const auto plane = deepest_cut(point);
    // Even if it is cut off, so that a plane that rounding keeps from cutting is tried only once.
    settled_vertices_.push_back(point);
    if (!plane) continue;
    cut(*plane);
    index = -1;
  }
}

bool VoronoiCutter::is_on_wall(const Vec3& point) const {
  return std::any_of(scene_.walls.begin(), scene_.walls.end(), [&](const auto& wall) {
    return wall.height - dot(wall.normal, centre_ + point) < kShortestRealEdge_A;
  });
}

// Walks round each face by Voro++'s edge table, and spoils the table by marking edges in it.
VoronoiCell VoronoiCutter::count_faces() {
  const double edge_floor = std::max(scene_.options.edge_threshold_A, kShortestRealEdge_A);
  const double area_floor = scene_.options.face_threshold_A2;
  int** const edges = cell_.ed;
  VoronoiCell cell;
  for (int start = 0; start < cell_.p; ++start) {
    for (int first_slot = 0; first_slot < cell_.nu[start]; ++first_slot) {
      if (edges[start][first_slot] < 0) continue;
      Vec3 twice_area, sum, from = vertex(start);
      int corners = 0, long_edges = 0, at = start, slot = first_slot;
      do {
        const int next = std::exchange(edges[at][slot], -1);
        const Vec3 to = vertex(next);
        twice_area += cross(from, to);
        sum += to;
        ++corners;
        long_edges += dot(to - from, to - from) > edge_floor * edge_floor;
        slot = cell_.cycle_up(edges[at][cell_.nu[at] + slot], next);
        at = next;
        from = to;
      } while (at != start);
      cell.volume_A3 += dot(twice_area, from) / 6;
      if (long_edges < 3 || dot(twice_area, twice_area) <= 4 * area_floor * area_floor) continue;
      if (!scene_.walls.empty() && is_on_wall(sum / corners)) continue;
      ++cell.faces;
      if (long_edges <= 6) ++cell.index[long_edges - 3];
    }
  }
  cell.volume_A3 = std::abs(cell.volume_A3);
  return cell;
}

VoronoiCell VoronoiCutter::cell_of(std::size_t atom) {
  const atoms::Box& box = scene_.frame.box;
  atom_ = atom;
  centre_ = scene_.search.sites().position(scene_.search.site_of(atom));
  own_squared_radius_ = scene_.squared_radii[scene_.frame.types[atom]];
  gather_planes();

  const double small_cube = scene_.search.reach();
  cut_with_near_planes(small_cube);
  // A cell that still touches the cube, or lies outside it, needs one that holds any cell.
  if (vanished_ || radius_ >= small_cube) {
    cut_with_near_planes(scene_.extent);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!box.periodic[axis]) continue;
      cut(plane_towards(box.edge(axis), atom));
      cut(plane_towards(-box.edge(axis), atom));
    }
  }
  cut_with_far_planes();
  return vanished_ ? VoronoiCell{} : count_faces();
}

}  // namespace glassforge::analysis
