#include "glassforge/alloy/data/measurement_reader.hpp"

#include "glassforge/core/table_output.hpp"
#include "support/files.hpp"

namespace glassforge::alloy {
namespace {

Measurements measurements_in(std::string_view text, Basis basis = Basis::atomic) {
  std::vector<std::string> notes;
  return read_measurements(Sheet::parse(text, "lab.csv"), basis, notes);
}

TEST(MeasurementReader, HonoursHeadersAsPeopleWriteThem) {
  const Measurement row = measurements_in(
      "Alloy;Young's Modulus (MPa);σy [MPa];Tg [°C];Hardness (GPa);Density (kg/m3);Dc "
      "(µm);GFA;Note\n"
      "Cu50Zr50;84000;1272,5;397;5,69;7400;2000;BMG;first try\n")[0];
  EXPECT_DOUBLE_EQ(row[Property::E], 84);
  EXPECT_DOUBLE_EQ(row[Property::yield], 1.2725);
  EXPECT_DOUBLE_EQ(row[Property::Tg], 670.15);
  EXPECT_NEAR(row[Property::hardness], 580.2, 0.05);
  EXPECT_DOUBLE_EQ(row[Property::density], 7.4);
  EXPECT_DOUBLE_EQ(row[Property::Dmax], 2);
  EXPECT_FALSE(row.has(Property::Tx));
  EXPECT_EQ(row.glass, GlassClass::bulk);
  EXPECT_THAT(row.sources, testing::ElementsAre("lab.csv"));
}

TEST(MeasurementReader, FindsTheAlloyInAnyLayout) {
  for (const char* text :
       {"id,formula,K\n7,Fe80B20,140\n", "id,sample,K\nA1,Fe80B20,140\n", "Fe,Co,B,K\n80,,20,140\n",
        "Fe (at%),B (at%),K (GPa)\nbal.,20,140\n", "Fe (wt%),B (wt%),K\n95.384,4.616,140\n",
        "Composition (wt%),K\nFe95.384B4.616,140\n"}) {
    const Measurement row = measurements_in(text)[0];
    EXPECT_EQ(row.composition.key(), "Fe80B20") << text;
    EXPECT_EQ(row[Property::K], 140) << text;
  }
  EXPECT_EQ(read_formulas(Sheet::parse("Fe80B20\nCuZr\nFe80B20\n", "list"), Basis::atomic).size(),
            3);
}

TEST(MeasurementReader, RefusalsNameTheRowAndTheLikelyUnit) {
  EXPECT_REFUSED(measurements_in("formula,yield_strength_GPa\nCuZr,1.3\nCuZr2,1800\n"),
                 "lab.csv:3: Yield strength 1800 GPa is implausible");
  EXPECT_REFUSED(measurements_in("formula,yield_strength_GPa\nCuZr2,1800\n"), "probably in MPa");
  EXPECT_REFUSED(measurements_in("formula,E (MPa)\nCuZr2,80\n"), "probably in GPa");
  EXPECT_REFUSED(measurements_in("formula,hardness\nCuZr2,5.5\n"), "probably in GPa");
  EXPECT_REFUSED(measurements_in("formula,Tg_K\nMg65Cu25Y10,150\n"), "probably in °C");
  EXPECT_REFUSED(measurements_in("formula,Tg\nCuZr,397\nFe80B20,430\n"), "probably in °C");
  EXPECT_REFUSED(measurements_in("formula,E\nCuZr,0\n"), "leave the cell empty");
  EXPECT_REFUSED(measurements_in("formula,Tx_K,Tl_K\nCuZr,720,600\n"), "lab.csv:2: Tx is 720 K");
  EXPECT_REFUSED(measurements_in("formula,E\nCuZr,80\nZr50Mm50,70\n"), "lab.csv:3: formula");
  EXPECT_REFUSED(measurements_in("formula,E\nCuZr,80\n,70\n"), "lab.csv:3: has no formula");
  EXPECT_REFUSED(measurements_in("formula,glass\nCuZr,bulk\nFe3B,shiny\n"),
                 "'shiny' is not a glass class");
  EXPECT_REFUSED(measurements_in("formula,colour\nCuZr,4\n"), "no column of measurements");
  EXPECT_REFUSED(measurements_in("id,E\n1,80\n"), "no column 'formula'");
}

TEST(MeasurementReader, TakesBareTemperaturesInKelvinWhenTheyFit) {
  EXPECT_EQ(measurements_in("formula,Tg\nCuZr,670\nCe70Al10Cu20,341\n")[1][Property::Tg], 341);
}

TEST(MeasurementReader, RowsWithOnlyAClassMayComeFirst) {
  EXPECT_EQ(measurements_in("formula,glass,E\nCuZr,bulk,\nFe3B,crystal,\nFe4B,ribbon,170\n").size(),
            3);
  EXPECT_EQ(measurements_in("formula,glass\nCuZr,bulk\nFe3B,crystal\n").size(), 2);
}

TEST(MeasurementReader, AStructureCountsForTheSizeThatWasCast) {
  const Measurements rows = measurements_in(
      "formula,Rod diameter (mm),XRD,Dmax_mm\n"
      "CuZr,2,fully amorphous,\nCuZr2,3,partially crystalline,\nCu2Zr,5,crystalline,2\n"
      "Fe3B,0.03,crystalline,\nFe4B,,amorphous,\nFe5B,,amorphous,0.1\nFe4B,1,crystalline,\n");
  EXPECT_THAT(to_table(rows).at("glass").texts,
              testing::ElementsAre("bulk", "not_bulk", "bulk", "crystal", "amorphous", "ribbon",
                                   "not_bulk"));
  EXPECT_EQ(merge(rows)[4].glass, GlassClass::ribbon);
  EXPECT_REFUSED(measurements_in("formula,XRD\nCuZr,glassy\nFe4B,glassy\nFe3B,bcc\n"),
                 "lab.csv:4: 'bcc' is not a glass class");
  EXPECT_FALSE(measurements_in("formula,E,phase\nCuZr,80,B2\n")[0].glass);
}

TEST(MeasurementReader, LeavesOutTheModulusOfACrystallineSample) {
  const Measurements rows = measurements_in(
      "formula,diameter (mm),XRD,E (GPa),Tl_K,Dmax_mm\n"
      "CuZr,2,amorphous,85,1200,\nCu3Zr2,3,crystalline,130,1210,\nCu2Zr,5,crystalline,135,1220,"
      "2\n");
  EXPECT_EQ(rows[0][Property::E], 85);
  EXPECT_FALSE(rows[1].has(Property::E) || rows[2].has(Property::E));
  EXPECT_EQ(rows[1][Property::Tl], 1210);
}

TEST(MeasurementReader, LeavesOutTemperaturesThatAreMildlyOutOfOrder) {
  std::vector<std::string> notes;
  const Sheet sheet = Sheet::parse("formula,Tg_K,Tx_K,Tl_K\nCuZr,670,750,700\n", "lab.csv");
  const Measurement row = read_measurements(sheet, Basis::atomic, notes)[0];
  EXPECT_TRUE(row.has(Property::Tg) && !row.has(Property::Tx) && !row.has(Property::Tl));
  EXPECT_THAT(notes, testing::ElementsAre(testing::HasSubstr("Tx is 750 K but Tl only 700 K")));
}

TEST(Measurements, MergeByComposition) {
  const Measurements merged = merge(measurements_in(
      "formula,E,Tg_K,glass,source\n"
      "Cu50Zr50,80,,,b\nFe3B,170,,,a\nZrCu,84,660,ribbon,a\nZr0.5Cu0.5,300,680,,b\n"
      "CuZr,,,crystal,b\nFe3B,,,not_bulk,a\nFe75B25,,,crystal,a\nB25Fe75,,,not_bulk,a\n"));
  EXPECT_EQ(to_csv(to_table(merged)),
            "formula,youngs_modulus_GPa,yield_strength_GPa,shear_modulus_GPa,bulk_modulus_GPa,"
            "hardness_HV,density_g_cm3,Tg_K,Tx_K,Tl_K,Dmax_mm,glass,sources\n"
            "Cu50Zr50,84,,,,,,670,,,,ribbon,\"a; b\"\n"
            "Fe75B25,170,,,,,,,,,,crystal,a\n");
}

TEST(MeasurementReader, ReadsThePublishedBenchmarks) {
  SKIP_WITHOUT_SHARED_DATA();
  std::vector<std::string> notes;
  const Sheet alloys = Sheet::read(test::shared_path("benchmark/alloys.csv"));
  EXPECT_GT(read_measurements(alloys, Basis::atomic, notes).size(), 7910);
  const Sheet matbench = Sheet::read(test::shared_path("benchmark/matbench_glass.csv"));
  EXPECT_EQ(read_formulas(matbench, Basis::ratio).size(), 5680);
}

}  // namespace
}  // namespace glassforge::alloy
