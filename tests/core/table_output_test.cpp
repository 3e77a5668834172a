#include "glassforge/core/table_output.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "glassforge/core/text.hpp"
#include "support/files.hpp"

namespace glassforge {
namespace {

std::string written_by(void (*write)(const Table&, const TextSink&), const Table& table) {
  std::string text;
  write(table, [&](std::string_view piece) { text += piece; });
  return text;
}

TEST(TableOutput, TextStaysTextAndEmptyCellsStayEmpty) {
  Table table;
  table.add_row({{"name", "=SUM(A1)"}, {"count", 1000000}});
  table.add_row({{"name", "a,\"b\""}, {"x", -0.5}});
  EXPECT_EQ(to_csv(table), "name,count,x\n'=SUM(A1),1000000,\n\"a,\"\"b\"\"\",,-0.5\n");
  EXPECT_THAT(written_by(write_json, table),
              testing::HasSubstr(R"({"name": "a,\"b\"", "count": null, "x": -0.5})"));
}

RC_GTEST_PROP(TableOutput, CsvKeepsEveryDigit, (double value)) {
  RC_PRE(std::isfinite(value));
  Table table;
  table.add_numbers("x", {value});
  RC_ASSERT(parse_number(split(to_csv(table), '\n')[1]) == value);
}

TEST(TableOutput, PeopleSeeAValueWithItsInterval) {
  Table table;
  table.add_row({{"E", 85.234}, {"E_low", 78.0}, {"E_high", 103.01}});
  EXPECT_THAT(written_by(write_aligned, table), testing::HasSubstr("85.23 [78.00, 103.0]"));
}

RC_GTEST_PROP(TableOutput, AlignedTablesFitAHundredColumns, ()) {
  const auto rows = *rc::gen::inRange<std::size_t>(0, 8);
  Table table;
  for (int column = *rc::gen::inRange(1, 40); column > 0; --column) {
    table.add_numbers(std::string(*rc::gen::inRange(1, 30), 'c') + std::to_string(column),
                      *rc::gen::container<std::vector<double>>(rows, rc::gen::arbitrary<double>()));
  }
  const std::string text = written_by(write_aligned, table);
  for (const Column& column : table.columns) RC_ASSERT(text.find(column.name) != text.npos);
  for (const std::string_view line : split(text, '\n')) RC_ASSERT(line.size() <= 100U);
}

}  // namespace
}  // namespace glassforge
