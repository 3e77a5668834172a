#include "glassforge/alloy/ensemble/descriptors.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "glassforge/alloy/ensemble/physical_descriptors.hpp"
#include "glassforge/learn/algebra/cholesky.hpp"

namespace glassforge::alloy {
namespace {

using learn::FloatMatrix;

// Small additions matter more than their share, but a bare root has an infinite slope at zero.
float root_share(double share) { return std::sqrt(static_cast<float>(share) + 0.01F) - 0.1F; }

float element_likeness(const FloatMatrix& traits, Element first, Element second) {
  float square = 0;
  for (std::size_t j = 0; j < trait::kOfLikeness; ++j) {
    const float difference = traits(first.index(), j) - traits(second.index(), j);
    square += difference * difference / traits(kElementCount, j);
  }
  return std::exp(-std::sqrt(square) / 4);
}

std::vector<Composition> random_metallic_ternaries() {
  Random random(kElementCount, "descriptor scales");
  std::vector<Composition> alloys;
  while (alloys.size() < 500) {
    std::vector<Component> parts;
    while (parts.size() < 3) {
      const Element element(1 + static_cast<int>(random.below(83)));
      if (element->melting_point_K > 400) parts.push_back({element, random.uniform(0.05, 1)});
    }
    alloys.emplace_back(parts);
  }
  return alloys;
}

// The mean and the variance of each column.
FloatMatrix column_moments(const FloatMatrix& values) {
  FloatMatrix moments(2, values.columns());
  const float weight = 1.0F / static_cast<float>(values.rows());
  for (std::size_t i = 0; i < values.rows(); ++i)
    learn::add_scaled(moments.row(0), values.row(i), weight);
  for (std::size_t i = 0; i < values.rows(); ++i) {
    for (std::size_t j = 0; j < values.columns(); ++j) {
      moments(1, j) += weight * (values(i, j) - moments(0, j)) * (values(i, j) - moments(0, j));
    }
  }
  return moments;
}

}  // namespace

void fade_traces(const Composition& alloy, std::vector<Component>& shares) {
  constexpr double kTrace = 0.003;
  shares.assign(alloy.begin(), alloy.end());
  double total = 0;
  for (Component& part : shares) {
    const double square = part.fraction * part.fraction / (kTrace * kTrace);
    part.fraction *= square * square / (square * square + 1);
    total += part.fraction;
  }
  for (Component& part : shares) part.fraction /= total;
}

Descriptors::Descriptors(std::span<const Composition> alloys)
    : elements_(elements_of(alloys)), traits_(element_traits()), enthalpies_(pair_enthalpies()) {
  embed_elements();
  fit_scales(alloys);
}

// Rows whose inner products are the elements' likenesses: a Cholesky factor, known elements first.
void Descriptors::embed_elements() {
  std::vector<Element> order = elements_;
  for (int number = 1; number <= kElementCount; ++number) {
    if (!std::binary_search(elements_.begin(), elements_.end(), Element(number))) {
      order.emplace_back(number);
    }
  }
  FloatMatrix likeness(kElementCount, kElementCount);
  FloatMatrix by_number(kElementCount, kElementCount);
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (std::size_t j = 0; j < order.size(); ++j) {
      likeness(i, j) = element_likeness(traits_, order[i], order[j]);
      by_number(order[i].index(), j) = likeness(i, j);
    }
  }
  embedding_ = FloatMatrix(kElementCount, kElementCount);
  multiply_upper(by_number.block(), inverse_root(likeness), embedding_.block());
}

// A little of the variance of all alloys keeps a table of one system from magnifying what hardly
// varies in it.
void Descriptors::fit_scales(std::span<const Composition> alloys) {
  scales_ = FloatMatrix(2, kPhysicalDescriptors);
  std::fill_n(&scales_(1, 0), kPhysicalDescriptors, 1.0F);
  const FloatMatrix own = column_moments(describe(alloys).kernel.smooth);
  const FloatMatrix wide = column_moments(describe(random_metallic_ternaries()).kernel.smooth);
  for (std::size_t j = 0; j < kPhysicalDescriptors; ++j) {
    scales_(0, j) = own(0, j);
    scales_(1, j) = 1 / std::sqrt(own(1, j) + 0.1F * wide(1, j));
  }
}

Descriptions Descriptors::describe(std::span<const Composition> alloys) const {
  constexpr float kRootShareWeight = 2.5F;
  const std::size_t known = elements_.size();
  Descriptions result{{FloatMatrix(alloys.size(), kPhysicalDescriptors),
                       FloatMatrix(alloys.size(), known + 1), FloatMatrix(alloys.size(), known)},
                      FloatMatrix(alloys.size(), kPhysicalDescriptors + known),
                      std::vector<float>(alloys.size())};
  std::array<std::size_t, kElementCount> column_of;
  column_of.fill(known);
  for (std::size_t j = 0; j < known; ++j) column_of[elements_[j].index()] = j;

  std::vector<Component> shares;
  for (std::size_t i = 0; i < alloys.size(); ++i) {
    fade_traces(alloys[i], shares);
    const std::span<float> physical = result.kernel.smooth.row(i);
    const float volume = describe_physically(shares, traits_, enthalpies_, physical);
    result.ideal_density[i] = physical[0];
    for (std::size_t j = 0; j < kPhysicalDescriptors; ++j) {
      result.network(i, j) = physical[j] = (physical[j] - scales_(0, j)) * scales_(1, j);
    }

    std::array<float, kElementCount> place{};
    for (const auto& [element, share] : shares) {
      const float root = root_share(share);
      learn::add_scaled(place, embedding_.row(element.index()), root);
      const std::size_t column = column_of[element.index()];
      if (column == known) continue;
      result.network(i, kPhysicalDescriptors + column) = kRootShareWeight * root;
      result.kernel.linear(i, column) = share * traits_(element.index(), trait::volume) / volume;
    }
    // Training alloys lie in the first columns, so of the rest only the length matters.
    std::copy_n(place.data(), known, &result.kernel.rough(i, 0));
    const std::span<const float> rest = std::span(place).subspan(known);
    result.kernel.rough(i, known) = std::sqrt(learn::dot(rest, rest));
  }
  return result;
}

learn::Points Descriptors::blend(std::span<const Composition> alloys,
                                 const Descriptions& described) const {
  // The last three columns, the rest's length, the squared length and the one, are no sums over
  // elements. Each is a source of its own.
  constexpr std::uint32_t kOwnSources = 3;
  const std::size_t known = elements_.size();
  std::vector<Element> present;
  std::array<std::uint32_t, kElementCount> source_of{};
  learn::SparseRows blends;
  std::vector<Component> shares;
  for (std::size_t i = 0; i < alloys.size(); ++i) {
    fade_traces(alloys[i], shares);
    for (const auto& [element, share] : shares) {
      std::uint32_t& source = source_of[element.index()];
      if (source == 0) {
        source = kOwnSources + present.size();
        present.push_back(element);
      }
      blends.entries.push_back({source, root_share(share)});
    }
    const std::span<const float> place = described.kernel.rough.row(i);
    blends.entries.insert(blends.entries.end(),
                          {{0, place[known]}, {1, learn::dot(place, place)}, {2, 1}});
    blends.end_row();
  }
  FloatMatrix sources(kOwnSources + present.size(), known + kOwnSources);
  for (std::size_t j = 0; j < kOwnSources; ++j) sources(j, known + j) = 1;
  for (const Element element : present) {
    std::copy_n(embedding_.row(element.index()).data(), known,
                &sources(source_of[element.index()], 0));
  }
  return {std::move(sources), std::move(blends)};
}

Descriptors::Descriptors(learn::ArchiveReader& archive)
    : elements_(read_element_list(archive)),
      traits_(archive.matrix()),
      enthalpies_(archive.matrix()),
      embedding_(archive.matrix()),
      scales_(archive.matrix()) {
  const auto expect_shape = [&](const FloatMatrix& matrix, std::size_t rows, std::size_t columns) {
    archive.expect(matrix.rows() == rows && matrix.columns() == columns);
  };
  expect_shape(traits_, kElementCount + 1, trait::kCount);
  expect_shape(enthalpies_, kElementCount, kElementCount);
  expect_shape(embedding_, kElementCount, kElementCount);
  expect_shape(scales_, 2, kPhysicalDescriptors);
}

void Descriptors::write(learn::ArchiveWriter& archive) const {
  write_element_list(archive, elements_);
  for (const FloatMatrix* matrix : {&traits_, &enthalpies_, &embedding_, &scales_}) {
    archive.matrix(*matrix);
  }
}

}  // namespace glassforge::alloy
