// Runs commands for Python.

#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <future>
#include <mutex>
#include <utility>

#include "bindings.hpp"
#include "glassforge/atoms/frame.hpp"
#include "glassforge/commands/command.hpp"
#include "glassforge/core/progress_display.hpp"

namespace glassforge::python {
namespace {

using commands::Command;
using commands::Option;
using commands::Value;

// A command on a thread of its own. The calling thread stays in Python, where it can show progress
// and take a Ctrl-C.
class Job {
 public:
  Job(const Command& command, commands::Values values, bool progress_in_place)
      : display_([this](std::string_view text) { keep_output(text); }, progress_in_place),
        result_(
            std::async(std::launch::async, [this, &command, given = std::move(values)]() mutable {
              return execute(command, std::move(given), display_);
            })) {}
  ~Job() { stop(); }

  bool wait(double seconds) {
    if (result_.wait_for(std::chrono::duration<double>(seconds)) != std::future_status::ready) {
      return false;
    }
    display_.clear();
    return true;
  }
  void stop() { display_.request_stop(); }
  commands::Result take_result() { return result_.get(); }

  nb::object take_output() {
    const std::scoped_lock lock(output_mutex_);
    return to_str(std::exchange(output_, {}));
  }

 private:
  void keep_output(std::string_view text) {
    const std::scoped_lock lock(output_mutex_);
    output_ += text;
  }

  std::mutex output_mutex_;
  std::string output_;
  ProgressDisplay display_;
  std::future<commands::Result> result_;  // Last, so that it is waited for before the rest goes.
};

// A value is text, a dict of columns, or a list of frames.
Value to_value(const std::string& option, nb::handle given) {
  if (nb::isinstance<nb::str>(given)) return {nb::cast<std::string>(given)};
  if (nb::isinstance<nb::list>(given)) {
    return {.text = fmt::format("<{}>", option),
            .frames = nb::cast<std::vector<std::shared_ptr<const atoms::Frame>>>(given)};
  }
  auto table = std::make_shared<Table>();
  for (const auto& [name, cells] : nb::cast<nb::dict>(given)) {
    if (nb::isinstance<nb::list>(cells)) {
      table->add_texts(nb::cast<std::string>(name), nb::cast<std::vector<std::string>>(cells));
    } else {
      const auto array = nb::cast<nb::ndarray<const double, nb::ndim<1>, nb::c_contig>>(cells);
      table->add_numbers(nb::cast<std::string>(name), {array.data(), array.data() + array.size()});
    }
  }
  return {.text = fmt::format("<{}>", option), .table = table};
}

commands::Values to_values(const nb::dict& given) {
  commands::Values values;
  for (const auto& [key, items] : given) {
    const auto option = nb::cast<std::string>(key);
    std::vector<Value>& converted = values[option];
    for (const nb::handle item : items) converted.push_back(to_value(option, item));
  }
  return values;
}

nb::list to_list(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(to_str(text));
  return list;
}

nb::tuple finish(Job& job) {
  commands::Result result = job.take_result();
  nb::list columns;
  if (!result.tables.empty()) {
    for (Column& column : result.tables.front().columns) {
      const nb::object cells = column.kind == Column::Kind::text
                                   ? nb::object(to_list(column.texts))
                                   : to_array(std::move(column.numbers));
      columns.append(
          nb::make_tuple(to_str(column.name), cells, column.kind == Column::Kind::integer));
    }
  }
  return nb::make_tuple(columns, to_list(result.notes), result.structure);
}

void bind_declarations(nb::module_& module) {
  nb::enum_<Option::Kind>(module, "Kind")
      .value("flag", Option::Kind::flag)
      .value("integer", Option::Kind::integer)
      .value("number", Option::Kind::number)
      .value("text", Option::Kind::text)
      .value("formula", Option::Kind::formula)
      .value("path", Option::Kind::path)
      .value("table", Option::Kind::table)
      .value("structure", Option::Kind::structure);
  nb::class_<Option>(module, "Option")
      .def_ro("name", &Option::name)
      .def_ro("kind", &Option::kind)
      .def_ro("help", &Option::help)
      .def_ro("fallback", &Option::fallback)
      .def_ro("choices", &Option::choices)
      .def_ro("positional", &Option::positional)
      .def_ro("required", &Option::required)
      .def_prop_ro("many", [](const Option& option) { return option.count != Option::Count::one; });
  nb::class_<Command>(module, "Command")
      .def_ro("name", &Command::name)
      .def_ro("summary", &Command::summary)
      .def_ro("example", &Command::example)
      .def_prop_ro("options", &commands::all_options, nb::rv_policy::move);
  module.def("commands", &commands::all_commands, nb::rv_policy::reference);
}

}  // namespace

void bind_commands(nb::module_& module) {
  bind_declarations(module);
  nb::class_<Job>(module, "Job")
      .def(
          "__init__",
          [](Job* job, const Command& command, const nb::dict& values, bool progress_in_place) {
            new (job) Job(command, to_values(values), progress_in_place);
          },
          nb::keep_alive<1, 2>())
      .def("wait", &Job::wait, nb::call_guard<nb::gil_scoped_release>())
      .def("stop", &Job::stop)
      .def("take_output", &Job::take_output)
      .def("finish", &finish);
}

}  // namespace glassforge::python
