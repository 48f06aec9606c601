#include <chrono>
#include <cmath>

#include <fmt/format.h>

#include <plimsoll/cli/arguments.h>
#include <plimsoll/cli/files.h>
#include <plimsoll/cli/outputs.h>
#include <plimsoll/cli/progress_bar.h>
#include <plimsoll/cli/run.h>
#include <plimsoll/formats/printable.h>
#include <plimsoll/formats/write/message_writer.h>

namespace plimsoll {
namespace {

class Stopwatch {
 public:
  // The seconds since the last lap.
  double Lap() {
    const auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now - std::exchange(last_, now)).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

void Print(const Outcome& outcome, const Invocation& call, const Console& console) {
  for (const std::string& warning : outcome.cluster.notes.warnings()) {
    console.err << "warning: " << Printable(warning) << '\n';
  }
  const ByteSink out = [&](std::string_view bytes) { console.out << bytes; };
  if (call.PrintsMessage()) {
    WriteMessage(*outcome.result,
                 call.output == Output::kJson ? TextFormat::kJson : TextFormat::kYaml, out);
  } else if (call.output == Output::kCsv) {
    outcome.write_csv(out);
  } else if (call.output == Output::kLatex) {
    outcome.write_latex(out);
  } else if (call.output == Output::kMarkdown) {
    out(MarkdownOf(outcome));
  } else {
    out(TableOf(outcome, console.colour));
  }
  if (!console.out.flush()) throw InputError("standard output cannot be written");
}

int CheckConditions(const Outcome& outcome, const Invocation& call, const Console& console) {
  int status = kExitAnswered;
  for (const FailCondition& condition : call.conditions) {
    const double value = outcome.measures.at(condition.measure);
    if (value <= condition.limit) continue;
    console.err << fmt::format("plimsoll: failing because of {} (found {})\n",
                               Printable(condition.spelling), std::round(value * 100) / 100);
    status = kExitConditionHolds;
  }
  return status;
}

int Run(Invocation call, const Console& console) {
  CheckOutputs(call);
  call.sources.progress = ProgressBar(console);
  Stopwatch stopwatch;
  results::Timings timings;
  Cluster cluster = LoadCluster(call.sources, call.request.reading);
  if (!call.config_note.empty()) cluster.notes.Assume(call.config_note);
  timings.set_read_seconds(stopwatch.Lap());
  // The files are written first, so that the result is printed only if that succeeded.
  const Outcome outcome = RunAndSave(call, std::move(cluster), [&](Cluster given) {
    Outcome made = call.command.run(std::move(given), call);
    timings.set_decide_seconds(stopwatch.Lap());
    return made;
  });
  if (call.timings) outcome.set_timings(timings);
  Print(outcome, call, console);
  if (call.timings && !call.PrintsMessage()) {
    console.err << fmt::format("Read in {:.3f} s, decided in {:.3f} s.\n", timings.read_seconds(),
                               timings.decide_seconds());
  }
  const int status = CheckConditions(outcome, call, console);
  if (console.exit != nullptr) console.exit(status);
  return status;
}

}  // namespace

int RunCommandLine(std::vector<std::string> words, const Console& console) {
  try {
    const std::optional<Invocation> call = ParseArguments(std::move(words), console.out);
    return call ? Run(*call, console) : kExitAnswered;
  } catch (const InputError& error) {
    if (console.err_is_terminal) console.err << kClearLine;
    console.err << "plimsoll: " << Printable(error.what()) << '\n';
  } catch (const std::bad_alloc&) {
    console.err << "plimsoll: out of memory\n";
  }
  return kExitBadInput;
}

}  // namespace plimsoll
