#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/engine/assembly/options.h>
#include <plimsoll/formats/manifests.h>
#include <plimsoll/formats/read/batch.h>
#include <plimsoll/formats/read/json_faults.h>
#include <plimsoll/formats/read/transcoder.h>
#include <plimsoll/formats/scenario/calendar.h>
#include <plimsoll/formats/scenario/load_file.h>
#include <plimsoll/formats/scenario/scenario_file.h>
#include <plimsoll/formats/traces/trace_file.h>
#include <plimsoll/proto/scenario.pb.h>

namespace plimsoll {
namespace {

kube::Scenario DecodeScenario(ByteSource bytes) {
  const std::unique_ptr<BatchSource> source = OpenBatches(std::move(bytes));
  std::optional<kube::Scenario> found;
  simdjson::dom::parser parser;
  for (Batch batch; source->Next(batch); batch = {}) {
    JsonArray documents;
    if (const auto error = parser.parse(batch.json).get(documents))
      ThrowMalformedJson(batch.json, batch.first_line, error);
    for (const Json document : documents) {
      if (document.is_null()) continue;
      if (const std::string_view kind = TextAt(document, "kind"); found || kind != "Scenario") {
        throw InputError(
            fmt::format("must hold one object of kind Scenario, and has {}; other objects go in "
                        "spec.files, or after -f",
                        kind.empty() ? "one with no kind"
                        : found      ? "a second object"
                                     : "a " + Quoted(kind)));
      }
      if (TextAt(document, "apiVersion") != "plimsoll/v1")
        throw InputError("apiVersion", "must be plimsoll/v1");
      found = Transcode<kube::Scenario>(AsObject(document), /*strict=*/true);
    }
  }
  if (!found) throw InputError("holds no Scenario");
  return *found;
}

Duration SpanIn(std::string_view field, const kube::Span& span) {
  if (!span.has_text()) throw InputError(std::string(field), "is missing");
  return WithinField(field, [&] { return ParseSpan(span.text()); });
}

class ScenarioCompiler {
 public:
  ScenarioCompiler(Scenario& scenario, std::filesystem::path folder, const ReadOptions& options)
      : scenario_(scenario), folder_(std::move(folder)), options_(options) {}

  void Compile(const kube::Scenario::Spec& spec) {
    if (spec.has_duration() || !spec.has_trace())
      scenario_.duration = SpanIn("duration", spec.duration());
    for (const auto& [field, span] : {std::pair("nodeStartup", spec.node_startup()),
                                      {"podStartup", spec.pod_startup()},
                                      {"podShutdown", spec.pod_shutdown()},
                                      {"stockOutNotice", spec.stock_out_notice()},
                                      {"sampleEvery", spec.sample_every()}}) {
      if (span.has_text()) SetScenarioTime(scenario_, field, span.text());
    }
    scenario_.is_node_startup_assumed = !spec.has_node_startup();
    for (const std::string& file : spec.files()) scenario_.files.push_back(PathOf(file));
    WithinField("flags", [&] { AddFlags(spec.flags()); });
    ForEachIn("load", spec.load(), [&](const auto& load) { AddLoad(load); });
    ForEachIn("runTimes", spec.run_times(), [&](const auto& each) {
      scenario_.run_times.push_back({each.workload(), SpanIn("for", each.for_())});
    });
    ForEachIn("interruptions", spec.interruptions(), [&](const auto& each) {
      if (!each.has_per_node_month() || each.per_node_month() < 0)
        throw InputError("perNodeMonth", "must be a number from 0 up");
      scenario_.interruptions.push_back({each.node_group(), each.per_node_month()});
    });
    ForEachIn("events", spec.events(), [&](const auto& event) { AddEvent(event); });
    if (spec.has_trace()) AddTrace(spec);
    PlaceFilesInTime();
  }

 private:
  // A load's series stays empty until every file's dates are known.
  struct UnplacedLoad {
    LoadFile file;
    Duration skip;
    std::shared_ptr<LoadSeries> series;
  };

  void PlaceFilesInTime() {
    std::vector<TimedFile> files;
    for (const UnplacedLoad& each : unplaced_)
      files.push_back({each.file.name, each.file.first_date, each.skip});
    if (trace_) files.push_back({trace_->name, trace_->first_date});
    const std::vector<Duration> delays = DelaysOf(files, scenario_.duration, scenario_.notes);

    for (std::size_t i = 0; i < unplaced_.size(); ++i) {
      *unplaced_[i].series = SeriesOf(std::move(unplaced_[i].file), delays[i], scenario_.notes);
    }
    if (!trace_) return;
    scenario_.trace = std::move(trace_->trace);
    scenario_.trace->origin -= delays.back();
    scenario_.trace->length += delays.back();
  }

  void AddTrace(const kube::Scenario::Spec& spec) {
    if (spec.trace().items().empty()) throw InputError("trace", "names no file");
    TraceOptions options{options_};
    const kube::Scenario::Requests& requests = spec.trace_requests();
    if (requests.has_cpu()) options.cpu = Quantity::Parse(requests.cpu().text());
    if (requests.has_memory()) options.memory = Quantity::Parse(requests.memory().text());
    if (std::min(options.cpu.value_or(Quantity()), options.memory.value_or(Quantity())) <
        Quantity())
      throw InputError("traceRequests", "must not be negative");

    std::vector<NamedBytes> files;
    for (const std::string& item : spec.trace().items()) {
      const std::string path = PathOf(item);
      WithinFile(path, [&] { files.push_back({NameOfInput(path), ByteSource::Open(path)}); });
    }
    trace_ = ReadTrace(files, options, scenario_.notes);
    if (spec.has_duration()) return;
    scenario_.duration = std::chrono::ceil<std::chrono::seconds>(trace_->trace.length);
    if (scenario_.duration > std::chrono::days(limits::kSimulatedDays))
      throw InputError("duration", "is missing, and the trace is past the limit of " +
                                       Counted(limits::kSimulatedDays, "day"));
  }

  // Resolves a path against the scenario's folder, and records it as an input.
  std::string PathOf(const std::string& path) {
    return scenario_.input_paths.emplace_back(path == "-" ? path : (folder_ / path).string());
  }

  // "--flag=value", "--flag value" or "--switch", in one item or two.
  void AddFlags(const Repeated<std::string>& items) {
    for (auto item = items.begin(); item != items.end(); ++item) {
      const std::string_view text = Trim(*item).substr(Trim(*item).starts_with("--") ? 2 : 0);
      const std::size_t end = std::min(text.find_first_of("= "), text.size());
      const std::string name(text.substr(0, end));
      const std::optional<Change::Type> change = FindChangeType(name);
      const bool is_switch = !change && FlagNamed(name).use == Flag::Use::kSwitch;
      std::string value = "true";
      if (end < text.size()) {
        value = Trim(text.substr(end + 1));
      } else if (!is_switch) {
        if (++item == items.end()) throw InputError("--" + name + " needs a value");
        value = *item;
      }
      if (change) {
        scenario_.events.push_back({.change = Loaded({*change, value})});
        continue;
      }
      CheckSetting(scenario_.settings.emplace_back(
          Setting{name, name == "catalog" ? PathOf(value) : value}));
    }
  }

  void AddReplay(const kube::Scenario::Load& load) {
    if (load.has_csv() || load.has_column() || load.has_window())
      throw InputError("usage", "cannot stand beside csv, column or window");
    scenario_.loads.push_back(
        {.workload = load.workload(),
         .cpu_millis_per_unit = load.has_cpu_millis_per_unit() ? load.cpu_millis_per_unit() : 1,
         .replays_usage = true,
         .skip = load.has_skip() ? SpanIn("skip", load.skip()) : Duration()});
  }

  void AddLoad(const kube::Scenario::Load& load) {
    if (load.cpu_millis_per_unit() < 0)
      throw InputError("cpuMillisPerUnit", "must not be negative");
    if (load.usage()) return AddReplay(load);
    if (load.csv().empty()) throw InputError("csv", "is missing");
    LoadFileOptions options{load.column()};
    if (load.has_window()) options.window = SpanIn("window", load.window());
    if (options.window == Duration()) throw InputError("window", "must be above 0");
    if (load.has_skip()) options.skip = SpanIn("skip", load.skip());
    auto& series = series_[{load.csv(), options.column, options.window, options.skip}];
    if (!series) {
      series = std::make_shared<LoadSeries>();
      unplaced_.push_back({ReadLoad(CsvReader(PathOf(load.csv())), options, scenario_.notes),
                           options.skip, series});
    }
    scenario_.loads.push_back({load.workload(), series,
                               load.has_cpu_millis_per_unit()
                                   ? std::optional(load.cpu_millis_per_unit())
                                   : std::nullopt});
  }

  LoadedChange Loaded(const Change& change) {
    LoadedChange loaded{change, options_.default_namespace};
    if (change.type == Change::Type::kApply)
      loaded.manifests = ReadManifests({change.type, PathOf(change.argument)}, options_);
    return loaded;
  }

  void AddEvent(const kube::Scenario::Event& event) {
    using enum Change::Type;
    std::vector<Change> changes = {{kApply, event.apply()},        {kDelete, event.delete_()},
                                   {kScale, event.scale()},        {kRequests, event.requests()},
                                   {kRestart, event.restart()},    {kDrain, event.drain()},
                                   {kFail, event.fail()},          {kReclaim, event.reclaim()},
                                   {kStockOut, event.stock_out()}, {kUpgrade, event.upgrade()}};
    std::erase_if(changes, [](const Change& each) { return each.argument.empty(); });
    if (changes.size() != 1) throw InputError("must have one change, such as scale or fail");
    scenario_.events.push_back({.at = SpanIn("at", event.at()), .change = Loaded(changes.front())});
    if (!event.has_for_()) return;
    const Change::Type type = changes.front().type;
    if (type != kDrain && type != kFail && type != kStockOut) {
      throw InputError(
          "for", "goes only with drain, fail and stockOut; a later event can undo another change");
    }
    scenario_.events.back().length = SpanIn("for", event.for_());
  }

  Scenario& scenario_;
  std::filesystem::path folder_;
  const ReadOptions& options_;
  std::map<std::tuple<std::string, std::string, std::optional<Duration>, Duration>,
           std::shared_ptr<LoadSeries>>
      series_;
  std::vector<UnplacedLoad> unplaced_;
  std::optional<TraceFile> trace_;
};

}  // namespace

Scenario ReadScenario(ByteSource bytes, const std::string& name,
                      const std::filesystem::path& folder, const ReadOptions& options) {
  return WithinFile(name, [&] {
    const kube::Scenario source = DecodeScenario(std::move(bytes));
    Scenario scenario{.name = source.metadata().name(),
                      .file = name,
                      .source = source.SerializeAsString(),
                      .folder = folder};
    scenario.input_paths.push_back(name == NameOfInput("-") ? "-" : name);
    WithinField("spec",
                [&] { ScenarioCompiler(scenario, folder, options).Compile(source.spec()); });
    return scenario;
  });
}

void ReplaceTimedFile(Scenario& scenario, const Setting& file, const ReadOptions& options) {
  auto source = FromWire<kube::Scenario>(scenario.source);
  kube::Scenario::Spec& spec = *source.mutable_spec();
  if (file.value.empty()) throw InputError(file.flag + " needs a file");
  const std::string path = std::filesystem::absolute(file.value);
  if (file.flag == "trace") {
    spec.mutable_trace()->clear_items();
    spec.mutable_trace()->add_items(path);
  } else {
    if (std::ranges::none_of(spec.load(), &kube::Scenario::Load::has_csv))
      throw InputError("load needs a scenario that reads a load from a file");
    for (kube::Scenario::Load& load : *spec.mutable_load()) {
      if (load.has_csv()) load.set_csv(path);
    }
  }
  Scenario fresh;
  ScenarioCompiler(fresh, scenario.folder, options).Compile(spec);
  scenario.source = source.SerializeAsString();
  scenario.duration = fresh.duration;
  scenario.loads = std::move(fresh.loads);
  scenario.trace = std::move(fresh.trace);
  scenario.notes = std::move(fresh.notes);
}

}  // namespace plimsoll
