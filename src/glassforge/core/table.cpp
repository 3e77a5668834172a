#include "glassforge/core/table.hpp"

#include <utility>

#include "glassforge/core/error.hpp"

namespace glassforge {

Column& Table::add_numbers(std::string column, std::vector<double> values) {
  return columns.emplace_back(Column{.name = std::move(column), .numbers = std::move(values)});
}

Column& Table::add_integers(std::string column, std::vector<double> values) {
  Column& added = add_numbers(std::move(column), std::move(values));
  added.kind = Column::Kind::integer;
  return added;
}

Column& Table::add_texts(std::string column, std::vector<std::string> values) {
  return columns.emplace_back(
      Column{.name = std::move(column), .kind = Column::Kind::text, .texts = std::move(values)});
}

void Table::add_row(const std::vector<Cell>& cells) {
  const std::size_t row = rows();
  for (const Cell& cell : cells) {
    if (find(cell.name) == nullptr) columns.push_back({.name = cell.name, .kind = cell.kind});
  }
  for (Column& column : columns) {
    if (column.kind == Column::Kind::text) {
      column.texts.resize(row + 1);
    } else {
      column.numbers.resize(row + 1, kMissing);
    }
  }
  for (const Cell& cell : cells) {
    Column& column = at(cell.name);
    if ((column.kind == Column::Kind::text) != (cell.kind == Column::Kind::text)) {
      fail("column {} mixes text and numbers", cell.name);
    }
    if (cell.kind == Column::Kind::text) {
      column.texts[row] = cell.text;
    } else {
      column.numbers[row] = cell.number;
      if (cell.kind == Column::Kind::number) column.kind = cell.kind;
    }
  }
}

const Column* Table::find(std::string_view column) const {
  for (const Column& candidate : columns) {
    if (candidate.name == column) return &candidate;
  }
  return nullptr;
}

const Column& Table::at(std::string_view column) const {
  const Column* found = find(column);
  if (found == nullptr) fail("the table has no column {}", column);
  return *found;
}

Column& Table::at(std::string_view column) {
  return const_cast<Column&>(std::as_const(*this).at(column));
}

}  // namespace glassforge
