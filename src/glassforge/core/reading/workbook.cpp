// The parts of an xlsx file (ECMA-376) that hold values. Formulas give their stored results.

#include <fmt/chrono.h>
#include <zip.h>

#include <cmath>
#include <map>
#include <memory>
#include <pugixml.hpp>

#include "glassforge/core/limits.hpp"
#include "glassforge/core/reading/grid.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge {
namespace {

constexpr std::size_t kLargestWorkbookBytes = std::size_t{1} << 30;
constexpr std::size_t kMostWorksheetColumns = 16384;

class ZipArchive {
 public:
  ZipArchive(std::string_view bytes, std::string_view name)
      : name_(name),
        limit_bytes_(std::min(kLargestWorkbookBytes, most_unpacked_bytes(bytes.size()))) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (!archive_) {
      zip_source_free(source);
      refuse("{}: the xlsx file is damaged or cut short", name_);
    }
  }

  bool has(const std::string& part) const {
    return zip_name_locate(archive_.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
  }

  std::string read(const std::string& part) {
    zip_stat_t status;
    if (zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &status) != 0) {
      refuse("{}: is not an xlsx workbook (it has no {}); save it as xlsx or CSV", name_, part);
    }
    count_unpacked(status.size);
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen_index(archive_.get(), status.index, 0), zip_fclose);
    // Asking for a byte too many reaches the end, where libzip verifies the checksum.
    std::string bytes(status.size + 1, '\0');
    char past_end = 0;
    if (!file ||
        zip_fread(file.get(), bytes.data(), bytes.size()) !=
            static_cast<zip_int64_t>(status.size) ||
        zip_fread(file.get(), &past_end, 1) != 0) {
      refuse("{}: the xlsx file is damaged in {}", name_, part);
    }
    bytes.pop_back();
    return bytes;
  }

  /// A part, or a text in it, may be used many times, and each use counts.
  void count_unpacked(std::size_t bytes) {
    if (bytes > limit_bytes_ - unpacked_bytes_) {
      refuse("{}: unpacks to more than the limit of {} MB for its size; save it as CSV", name_,
             limit_bytes_ >> 20);
    }
    unpacked_bytes_ += bytes;
  }

  std::string_view name() const { return name_; }

 private:
  std::string_view name_;
  std::size_t limit_bytes_;
  std::size_t unpacked_bytes_ = 0;
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_{nullptr, zip_discard};
};

class XmlPart {
 public:
  XmlPart(ZipArchive& archive, const std::string& part) : bytes_(archive.read(part)) {
    if (!document_.load_buffer_inplace(bytes_.data(), bytes_.size(),
                                       pugi::parse_default | pugi::parse_ws_pcdata_single)) {
      refuse("{}: the xlsx file is damaged in {}", archive.name(), part);
    }
  }

  pugi::xml_node root() const { return document_.document_element(); }

 private:
  std::string bytes_;
  pugi::xml_document document_;
};

// Some writers put a namespace prefix on every element.
std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return local_name(child.name()) == name; });
}

// Text with subscripts comes in runs, one for each font.
std::string rich_text(pugi::xml_node item) {
  std::string text = child_named(item, "t").child_value();
  for (const pugi::xml_node run : item.children()) {
    if (local_name(run.name()) == "r") text += child_named(run, "t").child_value();
  }
  return text;
}

enum class NumberStyle { plain, percent, date };

struct CellTables {
  std::vector<std::string> strings;
  std::vector<NumberStyle> styles;
};

// ECMA-376 part 1, 18.8.31. Quoted and bracketed text, and what follows \, _ or *, is decoration.
NumberStyle style_of_format(std::string_view code) {
  std::string signs;
  for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char c = code[at];
    if (c == '"' || c == '[') {
      at = std::min(code.find(c == '"' ? '"' : ']', at + 1), code.size());
    } else if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else {
      signs += c;
    }
  }
  if (signs.find('%') != std::string::npos) return NumberStyle::percent;
  return lowercase(signs).find_first_of("dmyh") < signs.find_first_of("0#") ? NumberStyle::date
                                                                            : NumberStyle::plain;
}

std::vector<NumberStyle> number_styles(pugi::xml_node styles) {
  // The formats that are built in, 18.8.30.
  std::map<int, NumberStyle> of_format = {{9, NumberStyle::percent}, {10, NumberStyle::percent}};
  for (const auto& [first, last] : {std::pair{14, 22}, {27, 36}, {45, 47}, {50, 58}}) {
    for (int id = first; id <= last; ++id) of_format[id] = NumberStyle::date;
  }
  for (const pugi::xml_node format : child_named(styles, "numFmts").children()) {
    of_format[format.attribute("numFmtId").as_int()] =
        style_of_format(format.attribute("formatCode").value());
  }
  std::vector<NumberStyle> of_cell;
  for (const pugi::xml_node style : child_named(styles, "cellXfs").children()) {
    of_cell.push_back(of_format[style.attribute("numFmtId").as_int()]);
  }
  return of_cell;
}

// A number reads as it is shown, and as the same sheet would in CSV. 1.5% is stored as 0.015, and a
// 2.3 that Excel took for the second of March as some 45,000 days.
std::string as_shown(std::string_view stored, NumberStyle style) {
  constexpr double kDayOf1970 = 25569, kLastDay = 2958465, kSecondsInDay = 86400;
  const auto number = style == NumberStyle::plain ? std::nullopt : parse_number(stored);
  if (number && style == NumberStyle::percent) return fmt::format("{:.15g}%", 100 * *number);
  if (!number || std::abs(*number) > kLastDay) return std::string(stored);
  return fmt::format("{:%Y-%m-%d %H:%M:%S}",
                     fmt::gmtime(std::time_t{std::lround((*number - kDayOf1970) * kSecondsInDay)}));
}

std::string cell_text(pugi::xml_node cell, const CellTables& tables, std::string_view name) {
  const std::string_view type = cell.attribute("t").value();
  if (type == "inlineStr") return rich_text(child_named(cell, "is"));
  const std::string_view stored = child_named(cell, "v").child_value();
  if (stored.empty()) {
    // A formula that was never calculated must not pass for an empty cell.
    const pugi::xml_node formula = child_named(cell, "f");
    return !formula.empty() && type != "str" ? fmt::format("={}", formula.child_value()) : "";
  }
  if (type == "s") {
    const auto index = static_cast<std::size_t>(parse_integer(stored).value_or(-1));
    if (index >= tables.strings.size())
      refuse("{}: the xlsx file is damaged in cell {}", name, cell.attribute("r").value());
    return tables.strings[index];
  }
  const std::size_t style = cell.attribute("s").as_uint();
  return as_shown(stored, style < tables.styles.size() ? tables.styles[style] : NumberStyle::plain);
}

// From 1, or 0 for a cell that gives no place.
std::size_t column_of_reference(std::string_view reference) {
  std::size_t column = 0;
  for (const char letter : reference.substr(0, 3)) {
    if (letter < 'A' || letter > 'Z') break;
    column = 26 * column + (letter - 'A' + 1);
  }
  return std::min(column, kMostWorksheetColumns);
}

Grid worksheet_cells(pugi::xml_node worksheet, const CellTables& tables, ZipArchive& archive) {
  Grid grid;
  grid.typed = true;
  std::size_t last_line = 0;
  for (const pugi::xml_node row : child_named(worksheet, "sheetData").children()) {
    const std::size_t line = row.attribute("r").as_ullong(last_line + 1);
    if (line > last_line + 1) grid.end_row(last_line + 1);
    std::size_t added = 0;
    std::size_t column = 0;
    for (const pugi::xml_node cell : row.children()) {
      column = std::max(column + 1, column_of_reference(cell.attribute("r").value()));
      const std::string text = cell_text(cell, tables, archive.name());
      if (text.empty()) continue;
      archive.count_unpacked(text.size() + column - added);
      while (++added < column) grid.add_cell("");
      const auto number = std::string_view(cell.attribute("t").as_string("n")) == "n"
                              ? parse_number(text)
                              : std::nullopt;
      if (number) {
        grid.add_number(*number);
      } else {
        grid.add_cell(trim(text));
      }
    }
    grid.end_row(line);
    last_line = line;
  }
  return grid;
}

}  // namespace

std::vector<Worksheet> read_workbook(std::string_view bytes, std::string_view name) {
  ZipArchive archive(bytes, name);
  const XmlPart workbook(archive, "xl/workbook.xml");
  const XmlPart relations(archive, "xl/_rels/workbook.xml.rels");
  CellTables tables;
  std::map<std::string, std::string> part_of_id;
  for (const pugi::xml_node relation : relations.root().children()) {
    const std::string target = relation.attribute("Target").value();
    const std::string part = target.starts_with('/') ? target.substr(1) : "xl/" + target;
    const std::string_view type = relation.attribute("Type").value();
    part_of_id[relation.attribute("Id").value()] = part;
    if (!archive.has(part)) continue;
    if (type.ends_with("/styles")) tables.styles = number_styles(XmlPart(archive, part).root());
    if (type.ends_with("/sharedStrings")) {
      const XmlPart strings(archive, part);
      for (const pugi::xml_node item : strings.root().children())
        tables.strings.push_back(rich_text(item));
    }
  }
  std::vector<Worksheet> worksheets;
  for (const pugi::xml_node sheet : child_named(workbook.root(), "sheets").children()) {
    if (std::string_view(sheet.attribute("state").as_string("visible")) != "visible") continue;
    const auto id = sheet.find_attribute(
        [](pugi::xml_attribute each) { return local_name(each.name()) == "id"; });
    Grid grid = worksheet_cells(XmlPart(archive, part_of_id[id.value()]).root(), tables, archive);
    if (grid.rows() > 0) worksheets.push_back({sheet.attribute("name").value(), std::move(grid)});
  }
  return worksheets;
}

}  // namespace glassforge
