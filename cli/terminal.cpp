#include "terminal.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>

#include "glassforge/core/table_output.hpp"
#include "glassforge/core/text.hpp"

namespace glassforge::cli {
namespace {

Monitor* signalled_monitor = nullptr;
volatile std::sig_atomic_t last_signal = 0;

void handle_signal(int number) {
  last_signal = number;
  signalled_monitor->request_stop();
}

void write_out(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

}  // namespace

void print_result(const commands::Result& result, std::string_view format) {
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
  for (const Table& table : result.tables) {
    if (format != "table") {
      (format == "csv" ? write_csv : write_json)(table, write_out);
      break;
    }
    if (&table != &result.tables.front()) write_out(fmt::format("\n{}\n", table.name));
    write_aligned(table, write_out);
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    fail("cannot write the result: {}", std::strerror(errno));
  }
  for (const std::string& note : result.notes) fmt::print(stderr, "{}\n", note);
}

void stop_on_signals(Monitor& monitor) {
  signalled_monitor = &monitor;
  struct sigaction action {};
  action.sa_handler = handle_signal;
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A file-size limit then fails the write, like a full disk, instead of killing the process.
  std::signal(SIGXFSZ, SIG_IGN);
}

int received_signal() { return last_signal; }

}  // namespace glassforge::cli
