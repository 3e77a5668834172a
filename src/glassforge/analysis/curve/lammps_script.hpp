#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace glassforge::analysis {

/// A thermo column that holds a normal pressure or a multiple of one.
struct PressureColumn {
  char axis = 'x';
  /// Gives stress, with tension positive. Nothing if the log does not state its units, or if the
  /// multiple is no change of unit.
  std::optional<double> to_GPa;
  /// The log's commands leave another axis periodic and without a barostat.
  bool sides_held = false;
};

/// By title, in lower case: pxx, or v_p2 after `variable p2 equal -pxx/10000`.
using PressureColumns = std::map<std::string, PressureColumn>;

struct ScaledPressure {
  char axis = 0;
  double factor = 1;
};

/// What the commands that a LAMMPS log has echoed so far tell of the next run. It keeps views of
/// their words.
class LammpsScript {
 public:
  /// A line outside the thermo tables, of at least one word.
  void take(std::span<const std::string_view> words);

  /// Counts up with each `clear`.
  std::size_t sample() const { return sample_; }
  /// Those that `fix deform` stretches: empty if it only shears, and nothing without the fix.
  std::optional<std::string> deformed_axes() const { return axes_under({"deform"}); }
  /// `fix print` may put rows of its own between the thermo rows.
  bool prints() const { return axes_under({"print"}).has_value(); }
  PressureColumns pressures() const;

 private:
  struct Fix {
    std::string_view style;
    std::string axes;
  };

  void take_boundary(std::span<const std::string_view> words);
  /// Nothing if no fix has one of these styles.
  std::optional<std::string> axes_under(std::initializer_list<std::string_view> styles) const;
  /// Those that are periodic and under no barostat, if the log tells.
  std::string held_axes() const;

  std::size_t sample_ = 0;
  std::string_view unit_style_;
  std::map<std::string, ScaledPressure> scaled_ = {{"pxx", {'x'}}, {"pyy", {'y'}}, {"pzz", {'z'}}};
  std::map<std::string_view, Fix> fixes_;
  std::string open_axes_;
  bool flat_ = false;
};

}  // namespace glassforge::analysis
