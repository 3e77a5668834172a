// A line of text with the format's version, then the fields in the order of the functions below,
// then the SHA-256 of all that, in hexadecimal. Numbers are little-endian and doubles IEEE 754; a
// sequence starts with its length in 64 bits.

#include "glassforge/md/checkpoint.hpp"

#include <bit>
#include <cstring>
#include <limits>
#include <type_traits>

#include "glassforge/core/text.hpp"

namespace glassforge::md {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8);

constexpr std::string_view kCheckpointMark = "glassforge checkpoint ";
constexpr int kCheckpointVersion = 1;
constexpr std::size_t kChecksumLength = 64;

struct CheckpointEncoder {
  std::string bytes;

  void raw(const void* value, std::size_t size) {
    bytes.append(static_cast<const char*>(value), size);
  }
  void require(std::size_t /*size*/) const {}
};

struct CheckpointDecoder {
  std::string_view bytes;

  void raw(void* value, std::size_t size) {
    require(size);
    std::memcpy(value, bytes.data(), size);
    bytes.remove_prefix(size);
  }
  void require(std::size_t size) const {
    if (size > bytes.size()) refuse("the checkpoint's content does not fit its format");
  }
};

/// Lists each type's fields once, for writing and reading alike. An encoder changes none of them.
template <typename Coder>
struct CheckpointFields {
  Coder coder;

  template <typename... Values>
  void all(Values&... values) {
    (one(values), ...);
  }

  template <typename Number>
  requires std::is_arithmetic_v<Number>
  void one(Number& value) { coder.raw(&value, sizeof value); }
  template <typename Item, std::size_t Size>
  void one(std::array<Item, Size>& items) {
    for (Item& item : items) one(item);
  }
  template <typename Sequence>
  requires requires(Sequence items) { items.resize(0); }
  void one(Sequence& items) {
    std::size_t size = items.size();
    one(size);
    coder.require(size);
    items.resize(size);
    for (auto& item : items) one(item);
  }
  template <typename Item>
  void one(std::optional<Item>& item) {
    bool present = item.has_value();
    Item value = item.value_or(Item{});
    all(present, value);
    if (present && !item) item = value;
  }

  void one(atoms::Vec3& v) { all(v.x, v.y, v.z); }
  void one(atoms::Box& b) { all(b.origin, b.lengths, b.xy, b.xz, b.yz, b.periodic); }
  void one(atoms::Species& s) { all(s.symbol, s.mass_amu); }
  void one(atoms::Frame& f) {
    all(f.box, f.species, f.ids, f.types, f.positions, f.velocities, f.images, f.step, f.time_fs);
  }
  void one(Thermo& t) {
    all(t.temperature_K, t.potential_energy_eV, t.kinetic_energy_eV, t.stress_GPa, t.lengths_A,
        t.volume_A3);
  }
  void one(Sample& s) { all(s.step, s.time_fs, s.segment, s.target_temperature_K, s.now, s.mean); }
  void one(State& s) {
    all(s.frame, s.seed, s.step, s.piston_rates_per_fs, s.segment_start_lengths_A);
    all(s.sums.sum, s.sums.steps, s.sums.energy_steps);
    all(s.anchor.fractions, s.anchor.box, s.anchor.skin_A, s.fit_level);
  }
  void one(std::pair<std::string, std::vector<double>>& r) { all(r.first, r.second); }
};

using CheckpointRecords = std::vector<std::pair<std::string, std::vector<double>>>;

}  // namespace

void write_checkpoint(const Checkpoint& checkpoint, const Path& path) {
  CheckpointFields<CheckpointEncoder> fields{
      {fmt::format("{}{}\n", kCheckpointMark, kCheckpointVersion)}};
  auto& unchanged = const_cast<Checkpoint&>(checkpoint);
  CheckpointRecords records(checkpoint.records.begin(), checkpoint.records.end());
  fields.all(unchanged.fingerprint, unchanged.state, unchanged.samples, records);
  OutputFile file(path);
  file.write(fields.coder.bytes);
  file.write(sha256(fields.coder.bytes));
  file.commit();
}

Checkpoint read_checkpoint(const Path& path) {
  const std::string file = read_file(path, std::numeric_limits<std::size_t>::max());
  std::string_view bytes = file;
  if (!bytes.starts_with(kCheckpointMark)) refuse("{}: is not a checkpoint", path.string());
  const std::size_t header = std::min(bytes.find('\n'), bytes.size());
  const auto version = bytes.substr(kCheckpointMark.size(), header - kCheckpointMark.size());
  if (parse_integer(version) != kCheckpointVersion) {
    refuse("{}: has checkpoint format {}, and this glassforge reads format {}", path.string(),
           excerpt(version), kCheckpointVersion);
  }
  bytes.remove_suffix(std::min(bytes.size(), kChecksumLength));
  if (bytes.size() <= header || !file.ends_with(sha256(bytes))) {
    refuse("{}: the checkpoint is damaged: its checksum does not match", path.string());
  }
  CheckpointFields<CheckpointDecoder> fields{{bytes.substr(header + 1)}};
  Checkpoint checkpoint;
  CheckpointRecords records;
  fields.all(checkpoint.fingerprint, checkpoint.state, checkpoint.samples, records);
  for (auto& record : records) checkpoint.records.insert(std::move(record));
  return checkpoint;
}

std::string frame_checksum(const atoms::Frame& frame) {
  CheckpointFields<CheckpointEncoder> fields;
  fields.one(const_cast<atoms::Frame&>(frame));
  return sha256(fields.coder.bytes);
}

}  // namespace glassforge::md
