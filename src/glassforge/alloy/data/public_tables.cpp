// Row numbers count data rows from 0. They are safe to rely on, as each file is pinned by checksum.

#include "glassforge/alloy/data/public_tables.hpp"

#include <algorithm>
#include <functional>

#include "glassforge/alloy/data/measurement_reader.hpp"
#include "glassforge/core/constants.hpp"

namespace glassforge::alloy {

constexpr std::array kTemperatures = {Property::Tg, Property::Tx, Property::Tl};

/// Applies the rules that hold for every table, and counts what each rule touches.
class TableCleaner {
 public:
  struct Source {
    Property property;
    std::string_view column;
    double scale = 1;
  };

  TableCleaner(const Sheet& table, std::string_view name) : sheet(table), name_(name) {}

  /// `repair` applies the table's own rules to a row.
  void read(const std::function<std::string(std::size_t)>& formula_of,
            const std::vector<Source>& sources,
            const std::function<void(std::size_t, Measurement&)>& repair) {
    std::vector<std::size_t> columns;
    columns.reserve(sources.size());
    for (const Source& source : sources) columns.push_back(sheet.require(source.column));
    for (std::size_t row = 0; row < sheet.rows(); ++row) {
      const auto alloy = metallic_alloy(formula_of(row));
      if (!alloy) continue;
      Measurement measured(*alloy);
      measured.sources = {std::string(name_)};
      for (std::size_t i = 0; i < sources.size(); ++i) {
        measured[sources[i].property] =
            sheet.number(row, columns[i]).value_or(kMissing) * sources[i].scale;
      }
      repair(row, measured);
      check_values(measured);
      if (!measured.empty()) result.rows.push_back(std::move(measured));
    }
  }

  std::function<std::string(std::size_t)> texts(std::string_view name) const {
    return [this, column = sheet.require(name)](std::size_t row) {
      return std::string(sheet.text(row, column));
    };
  }

  void drop(Measurement& row, std::span<const Property> properties, const char* rule) {
    bool dropped = false;
    for (const Property property : properties) {
      dropped = dropped || row.has(property);
      row[property] = kMissing;
    }
    if (dropped) count(rule);
  }

  void drop(Measurement& row, Property property, const char* rule) {
    drop(row, std::span(&property, 1), rule);
  }

  void count(const char* rule) { ++result.rows_by_rule[rule]; }

  const Sheet& sheet;
  CleanedTable result;

 private:
  std::optional<Composition> metallic_alloy(const std::string& formula) {
    try {
      const Composition alloy = parse_formula(formula);
      if (alloy.size() > 1 && alloy.base().symbol() != "O") return alloy;
      count("dropped: a pure element or an oxide");
    } catch (const InputError&) {
      count("dropped: the formula is refused");
    }
    return {};
  }

  void check_values(Measurement& row) {
    for (const Property property : kProperties) {
      if (row[property] < info(property).lowest || row[property] > info(property).highest) {
        drop(row, property, "value dropped: implausible");
      }
    }
    const double melting = row.composition.mean(&ElementData::melting_point_K);
    if (melting > 1500 && row[Property::Tg] < melting / 4) {
      for (const Property property : kTemperatures) row[property] += kZeroCelsius_K;
      count("temperatures converted from °C");
    }
    if (disordered_temperatures(row)) {
      drop(row, kTemperatures, "temperatures dropped: out of order");
    }
  }

  std::string_view name_;
};

namespace {

bool is_one_of(std::size_t row, std::initializer_list<std::size_t> rows) {
  return std::find(rows.begin(), rows.end(), row) != rows.end();
}

void read_galimzyanov(TableCleaner& table) {
  table.read(table.texts("materials_name"),
             {{Property::yield, "sigma_y"}, {Property::Tg, "Tg"}, {Property::E, "E"}},
             [&](std::size_t, Measurement& row) {
               // Our fit to the smooth curve on which two fifths of the table's moduli lie.
               const double yield = row[Property::yield];
               const double curve = 42 * std::exp(-yield / 0.62) + 50.6 * yield;
               if (std::abs(row[Property::E] - curve) <= std::max(2.2, 0.01 * curve)) {
                 table.drop(row, Property::E, "E dropped: estimated from the yield strength");
               }
             });
}

void read_aimatdesign(TableCleaner& table) {
  const auto label = table.texts("cls_label");
  const auto written = table.texts("BMGs");
  const auto expanded = table.texts("Chemical composition");
  // Only the expanded formula resolves the notation of the high-entropy alloys.
  table.read(
      [&](std::size_t row) { return label(row) == "0" ? expanded(row) : written(row); },
      {{Property::Dmax, "Dmax(mm)"},
       {Property::Tg, "Tg(K)"},
       {Property::Tx, "Tx(K)"},
       {Property::Tl, "Tl(K)"},
       {Property::yield, "yield(MPa)", 1e-3},
       {Property::E, "Modulus (GPa)"}},
      [&](std::size_t number, Measurement& row) {
        if (label(number) == "0") {
          row.values.fill(kMissing);
          row.glass = GlassClass::not_bulk;
          table.count("kept as not_bulk alone: a crystalline high-entropy alloy");
        } else if (is_one_of(number, {212, 257, 261, 264, 266})) {
          table.drop(row, Property::E, "E dropped: three times too high");
        } else if (is_one_of(number, {793, 794, 830, 831, 838, 948, 1071, 1144, 1145, 1146})) {
          table.drop(row, kProperties, "dropped: misread from another table");
        }
      });
}

void read_xiong(TableCleaner& table) {
  table.read(table.texts("Alloy"), {{Property::G, "G"}, {Property::K, "K"}},
             [](std::size_t, Measurement&) {});
}

void read_forrest(TableCleaner& table) {
  const auto label = table.texts("GFA");
  table.read(
      table.texts("composition"),
      {{Property::Dmax, "Dmax"}, {Property::Tg, "Tg"}, {Property::Tx, "Tx"}, {Property::Tl, "Tl"}},
      [&](std::size_t number, Measurement& row) {
        row.glass = label(number) == "BMG"      ? GlassClass::bulk
                    : label(number) == "Ribbon" ? GlassClass::ribbon
                                                : GlassClass::crystal;
        if (row[Property::Dmax] <= 0.15)
          table.drop(row, Property::Dmax, "Dmax dropped: a placeholder");
        if (row.composition.system() == "Ag-Ca-Cu-Mg" && row[Property::Tg] > 600) {
          table.drop(row, kTemperatures, "temperatures dropped: 200 K above all other reports");
        }
      });
}

void read_uw_madison(TableCleaner& table) {
  const auto reference = table.texts("Reference");
  table.read(table.texts("Composition"),
             {{Property::Tg, "Tg_[K]"},
              {Property::Tx, "Tx_[K]"},
              {Property::Tl, "Tl_[K]"},
              {Property::Dmax, "Dmax_[mm]"},
              {Property::E, "E_[GPA]"},
              {Property::G, "G_[GPa]"},
              {Property::K, "K_[GPa]"},
              {Property::density, "density_[g/cm^3]"},
              {Property::yield, "Yield_Strength_[Gpa]"}},
             [&](std::size_t number, Measurement& row) {
               const std::string doi = reference(number);
               if (doi.starts_with("10.")) row.sources.push_back("doi:" + doi);
             });
}

void read_bajpai(TableCleaner& table) {
  const AlloyColumns alloys(table.sheet, Basis::atomic);
  const std::size_t load = table.sheet.require("Load");
  table.read(
      [&](std::size_t row) { return alloys.formula(row); }, {{Property::hardness, "HV"}},
      [&](std::size_t number, Measurement& row) {
        if (table.sheet.number(number, load) < 0.02) {
          table.drop(row, Property::hardness, "dropped: one thin film at a load of 0.01 N");
        } else if (row.composition.base().symbol() == "Co" && row[Property::hardness] < 200) {
          table.drop(row, Property::hardness, "dropped: ten times too low");
        }
      });
}

constexpr PublicTable kPublicTables[] = {
    {"galimzyanov",
     {"alloys/galimzyanov/Training dataset", "BulatGalimzyanov/MLdata",
      "9e84e57979829634c3b0679efb4de30a15613d42", "Training dataset",
      "57498c7602573ca7b380d0a05f8d9150c06bec691304a588f941af1804af8cb7",
      "Galimzyanov, Doronina, Mokshin, Physica A 617, 128678 (2023)"},
     read_galimzyanov},
    {"aimatdesign",
     {"alloys/aimatdesign/ALL_data_grouped_processed.xlsx", "yuyouyu32/AIMatDesign",
      "3b2f078f1a4510656cc204dd93595afcc6143166", "data/ALL_data_grouped_processed.xlsx",
      "830669ae99cba5a7d65df60745d18dcd6ff087fde5ab3f4862d12db6064d58a0",
      "Yu et al., doi:10.1038/s41524-025-01894-x"},
     read_aimatdesign},
    {"xiong",
     {"alloys/xiong/EM.csv", "George-JieXIONG/Materials-Dataset",
      "9bb0c22b9b567ab167435f71e7145c359b366c1f", "Chapter5/EM.csv",
      "ee08acba1c257b4f3e15afa029af99b9a5ac9daecaf8fa7a09847297335ac6f0",
      "Xiong, Shi, Zhang, Materials & Design 187, 108378 (2020)"},
     read_xiong},
    {"forrest",
     {"alloys/forrest/data.csv", "Robert-Forrest/GFA", "7fdda84cb3ba748ec24fc3069d7745d51c3c8409",
      "data/data.csv", "c9d360a710c8069245e2e412a233f3fdc07a11c782949182c030e1ca1d9fc634",
      "Forrest and Greer, doi:10.1039/D2DD00026A"},
     read_forrest},
    {"uw-madison",
     {"alloys/uw-madison/MDF_DMREF_Metallic_Glasses_v7.csv", "IntelAntique/Skunkworks",
      "33f3103acd31ed28da34c68ec7ebeded4e51b4cb", "MDF_DMREF_Metallic_Glasses_v7.csv",
      "5666c7f3ea6e5753a70745ff13755ba9dd5354f49b10e26826d89baa7aa72f0f",
      "Schultz, Afflerbach, Francis, Voyles, Szlufarska, Morgan (UW-Madison), arXiv:2107.14157"},
     read_uw_madison},
    {"bajpai",
     {"alloys/bajpai/H_v_dataset.csv",
      "bajpaianurag/VIB_and_Attention_Mechanisms_for_Inverse_Design_of_High-Hardness_MMGs",
      "d2421ac35595204ac136978bf43f871a08a25e8d", "data/H_v_dataset.csv",
      "9e78a8d1aea58566e84c846a86873cf4ae3b1f9a6b23866601565d6482e2de70", "A. Bajpai et al."},
     read_bajpai},
};

}  // namespace

CleanedTable PublicTable::clean(const Sheet& sheet) const {
  TableCleaner cleaner(sheet, name);
  read(cleaner);
  return std::move(cleaner.result);
}

std::span<const PublicTable> public_tables() { return kPublicTables; }

}  // namespace glassforge::alloy
