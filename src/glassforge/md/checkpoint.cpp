// A line of text with the format's version, then the fields in the order of the functions below,
// then the SHA-256 of all that, in hexadecimal. Numbers are little-endian and doubles IEEE 754; a
// sequence starts with its length in 64 bits.

#include "glassforge/md/checkpoint.hpp"

#include <algorithm>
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
};

[[noreturn]] void refuse_checkpoint_content(const Path& path) {
  refuse("{}: the checkpoint's content does not fit its format", path.string());
}

struct CheckpointDecoder {
  std::string_view bytes;
  const Path& path;

  void raw(void* value, std::size_t size) {
    if (size > bytes.size()) refuse_checkpoint_content(path);
    std::memcpy(value, bytes.data(), size);
    bytes.remove_prefix(size);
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
  void one(bool& flag) {
    auto byte = static_cast<std::uint8_t>(flag);
    one(byte);
    if (flag != (byte != 0)) flag = !flag;
  }
  template <typename Item, std::size_t Size>
  void one(std::array<Item, Size>& items) {
    for (Item& item : items) one(item);
  }
  template <typename Sequence>
  requires requires(Sequence items) { items.resize(0); }
  void one(Sequence& items) {
    std::size_t size = items.size();
    one(size);
    // Grown as it is read, so that a false length takes no memory.
    for (std::size_t index = 0; index < size; ++index) {
      if (index == items.size()) items.push_back({});
      one(items[index]);
    }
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

/// Every index that the engine takes from the state is in range.
bool is_consistent(const State& state) {
  const atoms::Frame& frame = state.frame;
  const auto one_each = [&](const auto& values) { return values.size() == frame.size(); };
  const auto one_or_none = [&](const auto& values) { return values.empty() || one_each(values); };
  return state.step >= 0 && one_each(frame.ids) && one_each(frame.types) &&
         one_or_none(frame.velocities) && one_or_none(frame.images) &&
         one_or_none(state.anchor.fractions) &&
         std::all_of(frame.types.begin(), frame.types.end(),
                     [&](std::size_t type) { return type < frame.species.size(); });
}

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
  CheckpointFields<CheckpointDecoder> fields{{bytes.substr(header + 1), path}};
  Checkpoint checkpoint;
  CheckpointRecords records;
  fields.all(checkpoint.fingerprint, checkpoint.state, checkpoint.samples, records);
  if (!is_consistent(checkpoint.state)) refuse_checkpoint_content(path);
  for (auto& record : records) checkpoint.records.insert(std::move(record));
  return checkpoint;
}

std::string frame_checksum(const atoms::Frame& frame) {
  CheckpointFields<CheckpointEncoder> fields;
  fields.one(const_cast<atoms::Frame&>(frame));
  return sha256(fields.coder.bytes);
}

}  // namespace glassforge::md
