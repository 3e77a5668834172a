#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "glassforge/core/files.hpp"
#include "glassforge/lab/study/study.hpp"

namespace glassforge::lab {

/// Reads the table that `formulas = "FILE"` names.
using FormulaReader = std::function<std::vector<Composition>(const Path&)>;

/// Files that the text names are looked for beside `path`, which also stands for it in messages.
Study parse_study(std::string_view text, const Path& path, const FormulaReader& read_formulas = {});

Study read_study(const Path& path, const FormulaReader& read_formulas = {});

/// A commented study file that reads back as the same study.
std::string to_toml(const Study& study);

/// The wanted study as a continuation of the earlier one: its samples come first, unchanged.
/// Throws an InputError that says what differs if it is another study.
Study extend_study(const Study& earlier, Study wanted);

}  // namespace glassforge::lab
