#include <algorithm>

#include "glassforge/commands/analysis/structure/results.hpp"
#include "glassforge/commands/structure_input.hpp"

namespace glassforge::commands {
namespace {

std::string series_name(const Arguments& arguments) {
  const std::vector<Value>& files = arguments.values("structure");
  const bool several = files.size() > 1 && files.front().frames.empty();
  return files.front().text + (several ? " and the other files" : "");
}

// The frames of one file, or of the numbered files that `dump ... dump.*.gz` writes.
class FrameSeries {
 public:
  explicit FrameSeries(const Arguments& arguments)
      : files_(arguments.values("structure")), types_(arguments.values("types")) {
    if (files_.front().frames.empty()) sort_by_number();
    open_next();
  }

  std::shared_ptr<const atoms::Frame> next() {
    auto frame = source_->next();
    if (frame || opened_ == files_.size()) return frame;
    earlier_notes_ = notes();
    open_next();
    return source_->next();
  }

  double fraction_read() const {
    return (static_cast<double>(opened_) - 1 + source_->fraction_read()) / files_.size();
  }

  std::vector<std::string> notes() const {
    std::vector<std::string> all = earlier_notes_;
    for (std::string& note : source_->notes()) {
      if (std::find(all.begin(), all.end(), note) == all.end()) all.push_back(std::move(note));
    }
    return all;
  }

 private:
  // A shell lists dump.1000 before dump.200.
  void sort_by_number() {
    const auto without_digits = [](std::string name) {
      std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
      return name;
    };
    for (const Value& file : files_) {
      if (without_digits(file.text) == without_digits(files_.front().text)) continue;
      refuse("{} and {} are not numbered files of one trajectory; measure them one at a time",
             files_.front().text, file.text);
    }
    std::sort(files_.begin(), files_.end(), [](const Value& a, const Value& b) {
      return a.text.size() != b.text.size() ? a.text.size() < b.text.size() : a.text < b.text;
    });
  }

  void open_next() {
    const Arguments one({structure_option(), types_option()},
                        {{"structure", {files_[opened_++]}}, {"types", types_}});
    source_ = std::make_unique<FrameSource>(one, "structure", false);
  }

  std::vector<Value> files_;
  std::vector<Value> types_;
  std::size_t opened_ = 0;
  std::unique_ptr<FrameSource> source_;
  std::vector<std::string> earlier_notes_;
};

// Takes each chosen frame through the survey and into the per-atom file.
class SurveyRun {
 public:
  SurveyRun(const Arguments& arguments, StructureSurvey& survey, const Context& context)
      : name_(series_name(arguments)), survey_(survey), context_(context) {
    if (!arguments.given("output")) return;
    format_ = atoms::format_for(arguments.path("output"));
    file_.emplace(arguments.path("output"));
  }

  void take(SurveyedFrame surveyed) {
    constexpr std::size_t kMostWaitingAtoms = 500'000;
    naming_frame(surveyed.number, [&] { survey_.sort_into_kinds(surveyed); });
    waiting_atoms_ += surveyed.frame->size();
    waiting_.push_back(std::move(surveyed));
    const std::size_t batch = context_.threads == 1 ? 1 : 4 * context_.threads;
    if (waiting_.size() == batch || waiting_atoms_ >= kMostWaitingAtoms) measure_waiting();
  }

  void measure_waiting() {
    // Threads share small frames between them, and a large frame's atoms.
    const bool by_frame = waiting_.size() >= 4 * static_cast<std::size_t>(context_.threads);
    Context inner = context_;
    if (by_frame) inner.threads = 1;
    parallel_for(waiting_.size(), by_frame ? context_.threads : 1, [&](std::size_t at) {
      naming_frame(waiting_[at].number, [&] { survey_.measure(waiting_[at], inner); });
    });
    for (SurveyedFrame& surveyed : waiting_) {
      if (file_) write_atoms(surveyed, *file_);
      naming_frame(surveyed.number, [&] { survey_.add(std::move(surveyed), context_); });
    }
    waiting_.clear();
    waiting_atoms_ = 0;
  }

  void commit() {
    if (file_) file_->commit();
  }

 private:
  template <typename Work>
  void naming_frame(std::size_t number, Work work) const {
    try {
      work();
    } catch (const InputError& error) {
      refuse("{}{}: {}", name_, number > 1 ? fmt::format(", frame {}", number) : "", error.what());
    }
  }

  void write_atoms(const SurveyedFrame& surveyed, OutputFile& file) const {
    const Table results = per_atom_results(surveyed);
    atoms::WriteOptions options{.digits = 10};
    for (const Column& column : results.columns) {
      options.columns.push_back({column.name, column.numbers});
    }
    atoms::write_frame(
        *surveyed.frame, format_, [&](std::string_view text) { file.write(text); }, options);
  }

  std::string name_;
  StructureSurvey& survey_;
  const Context& context_;
  atoms::FrameFormat format_ = atoms::FrameFormat::dump;
  std::optional<OutputFile> file_;
  std::vector<SurveyedFrame> waiting_;
  std::size_t waiting_atoms_ = 0;
};

void check_per_atom_output(const Arguments& arguments) {
  const Path path = arguments.path("output");
  if (atoms::format_for(path) == atoms::FrameFormat::data) {
    refuse("{}: a data file cannot hold per-atom results; end the name in .dump or .xyz",
           path.string());
  }
  for (const char* input : {"structure", "reference"}) {
    for (const std::string& file : arguments.texts(input)) {
      std::error_code absent;
      if (std::filesystem::equivalent(path, file, absent)) {
        refuse("{}: is being read; write the results to another file", path.string());
      }
    }
  }
}

void survey_frames(const Arguments& arguments, FrameSeries& source, StructureSurvey& survey,
                   const Context& context) {
  const FrameChoice choice(arguments.text("frames"));
  const bool only_final =
      choice.only_final ||
      (survey.settings.table == "atoms" && !arguments.wants_report() && !arguments.given("output"));
  SurveyRun run(arguments, survey, context);
  SurveyedFrame final;
  std::size_t number = 0;
  while (number < choice.last) {
    auto frame = source.next();
    if (!frame) break;
    context.monitor->progress("Frames", number > 0 ? source.fraction_read() : 0);
    if (!choice.takes(++number)) continue;
    final = {number, std::move(frame)};
    if (!only_final) run.take(final);
  }
  if (!final.frame) {
    refuse("--frames {}: {} has only {} complete frames", arguments.text("frames"),
           series_name(arguments), number);
  }
  if (only_final) run.take(final);
  run.measure_waiting();
  if (survey.settings.table == "dynamics" && survey.frames < 2) {
    refuse("{}: --table dynamics needs at least two frames", series_name(arguments));
  }
  run.commit();
}

Result run_structure(const Arguments& arguments, const Context& context) {
  if (arguments.given("output")) check_per_atom_output(arguments);
  std::shared_ptr<const atoms::Frame> reference;
  if (arguments.given("reference")) reference = FrameSource(arguments, "reference", false).next();
  StructureSurvey survey(StructureSettings(arguments), reference, context);
  FrameSeries source(arguments);
  survey_frames(arguments, source, survey, context);

  Result result{.tables = structure_tables(survey), .notes = source.notes()};
  for (std::string& note : structure_notes(survey)) result.notes.push_back(std::move(note));
  if (arguments.wants_report()) result.charts = structure_charts(survey, result.tables);
  return result;
}

std::vector<Option> structure_options() {
  using enum Option::Kind;
  const auto length = [](const char* name, const char* help, const char* fallback, double least,
                         double most) {
    return Option{.name = name,
                  .kind = number,
                  .help = help,
                  .fallback = fallback,
                  .minimum = least,
                  .maximum = most};
  };
  Option files = structure_option();
  files.help += ", or the numbered files of one trajectory";
  files.count = Option::Count::repeated;
  return {
      files,
      types_option(),
      {.name = "frames",
       .help = "Frames to use: all, first, last, a number or FIRST:LAST:EVERY, counted from 1",
       .fallback = "all"},
      length("cutoff", "Neighbours are nearer than this, in Å (default: the first minimum of g(r))",
             "", 0.01, 20),
      {.name = "radii",
       .help = "Radii in Å for radical Voronoi cells: Cu=1.35,Zr=1.55, atomic or metallic "
               "(default: plain cells)",
       .count = Option::Count::list},
      length("edge-threshold", "Shorter Voronoi edges are not counted, in Å", "0", 0, 10),
      length("face-threshold", "Smaller Voronoi faces are not counted, in Å²", "0", 0, 100),
      length("rdf-range", "Where g(r) ends, in Å (default: 10, or 20 for the structure factor)", "",
             0.01, 100),
      length("rdf-bin", "The width of the bins of g(r), in Å", "0.02", 1e-4, 10),
      {.name = "reference",
       .kind = structure,
       .help = "Measure each atom's strain against the first frame of this file"},
      {.name = "wavenumber",
       .kind = number,
       .help = "q of the self-intermediate scattering function, per Å (default: the main peak of "
               "the structure factor)",
       .positive = true},
      {.name = "timestep",
       .kind = number,
       .help = "The time step of the run in fs, to give lags in ps",
       .minimum = 0.02},
      {.name = "output",
       .kind = path,
       .help = "Write each atom's results to this .dump or .xyz file, which OVITO opens",
       .new_file = true}};
}

}  // namespace

Command structure_command() {
  return {.name = "structure",
          .summary = "Measure the structure of a sample or a trajectory",
          .example = "glassforge structure glass.data --radii Cu=1.35,Zr=1.55 --table voronoi",
          .options = structure_options(),
          .tables = {"summary", "elements", "coordination", "voronoi", "voronoi-by-element", "rdf",
                     "structure-factor", "dynamics", "frames", "atoms"},
          .run = run_structure};
}

}  // namespace glassforge::commands
