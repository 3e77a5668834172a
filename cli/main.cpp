// The command line: turns the commands' declarations into a parser, and results into text.

#include <unistd.h>

#include <CLI/CLI.hpp>

#include "glassforge/commands/command.hpp"
#include "glassforge/core/progress_display.hpp"
#include "glassforge/core/text.hpp"
#include "glassforge/core/version.hpp"
#include "terminal.hpp"

namespace glassforge::cli {
namespace {

using commands::Command;
using commands::Option;

constexpr int kFailure = 1;
constexpr int kBadInput = 2;
constexpr int kSignalBase = 128;

std::string placeholder(const Option& option) {
  if (!option.choices.empty()) return join(option.choices, "|");
  switch (option.kind) {
    case Option::Kind::integer:
      return "N";
    case Option::Kind::number:
      return "X";
    case Option::Kind::formula:
      return "FORMULA";
    case Option::Kind::path:
      return "PATH";
    case Option::Kind::table:
    case Option::Kind::structure:
      return "FILE";
    default:
      return "TEXT";
  }
}

// Values stay text here: commands::Arguments checks them, so Python gets the same messages.
void declare(CLI::App& app, const Option& option, commands::Values& values) {
  const auto store = [&values, name = option.name](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) values[name].push_back({text});
    return true;
  };
  if (option.kind == Option::Kind::flag) {
    app.add_flag_callback(
        "--" + option.name, [store] { store({"on"}); }, option.help);
    return;
  }
  std::string help = option.help;
  if (!option.fallback.empty()) help += fmt::format(" (default: {})", option.fallback);
  if (option.required) help += " (required)";
  CLI::Option* added =
      app.add_option(option.positional ? option.name : "--" + option.name, store, help)
          ->type_name(placeholder(option) + (option.count == Option::Count::list ? ",..." : ""));
  if (!option.positional) {
    added->take_all();
  } else if (option.count != Option::Count::one) {
    added->expected(1, -1)->allow_extra_args();
  }
}

// "study run" is the subcommand "run" of the group "study".
CLI::App* add_command(CLI::App& root, const Command& command) {
  const auto words = split_words(command.name);
  CLI::App* parent = &root;
  if (words.size() == 2) {
    const std::string group(words.front());
    const auto found = root.get_subcommands([&](CLI::App* app) { return app->check_name(group); });
    parent = found.empty() ? root.add_subcommand(group)->require_subcommand(1) : found.front();
    parent->description((found.empty() ? "" : parent->get_description() + " | ") +
                        std::string(words.back()));
  }
  return parent->add_subcommand(std::string(words.back()), command.summary)
      ->footer("Example:\n  " + command.example);
}

int run(int argc, char** argv, ProgressDisplay& display) {
  CLI::App root("Design metallic glasses, and simulate how they deform.", "glassforge");
  root.set_version_flag("--version", fmt::format("glassforge {}", version()));
  root.require_subcommand(0, 1);
  root.get_formatter()->column_width(32);

  const Command* chosen = nullptr;
  commands::Values values;
  std::string format = "table";
  for (const Command& command : commands::all_commands()) {
    CLI::App* app = add_command(root, command);
    for (const Option& option : all_options(command)) declare(*app, option, values);
    app->add_option("--format", format, "How to print the result (default: table)")
        ->transform(CLI::IsMember({"table", "csv", "json"}, CLI::ignore_case).description(""))
        ->type_name("table|csv|json");
    app->callback([&chosen, &command] { chosen = &command; });
  }
  root.footer("`glassforge COMMAND --help` gives a command's options and an example.");

  try {
    root.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    return root.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    refuse("{}; see --help", error.what());
  }
  if (chosen == nullptr) {
    fmt::print(stderr, "{}", root.help());
    return kBadInput;
  }

  stop_on_signals(display);
  const commands::Result result = execute(*chosen, std::move(values), display);
  display.clear();
  print_result(result, format);
  return 0;
}

}  // namespace
}  // namespace glassforge::cli

int main(int argc, char** argv) {
  using namespace glassforge;
  ProgressDisplay display([](std::string_view text) { fmt::print(stderr, "{}", text); },
                          isatty(STDERR_FILENO) != 0);
  const auto report = [&](std::string_view cause, int status) {
    display.message(fmt::format("glassforge: {}", cause));
    return status;
  };
  try {
    return cli::run(argc, argv, display);
  } catch (const InputError& error) {
    return report(error.what(), cli::kBadInput);
  } catch (const Interrupted& error) {
    return report(error.what(), cli::kSignalBase + cli::received_signal());
  } catch (const std::bad_alloc&) {
    return report("out of memory", cli::kFailure);
  } catch (const std::exception& error) {
    return report(error.what(), cli::kFailure);
  }
}
