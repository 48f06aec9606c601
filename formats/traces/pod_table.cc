#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/simulation/scenario.h>
#include <plimsoll/formats/scalars.h>
#include <plimsoll/formats/scenario/time_column.h>
#include <plimsoll/formats/traces/batch_pod.h>
#include <plimsoll/formats/traces/readers.h>

namespace plimsoll {

namespace {

// A request, in a column of quantities ("500m", "1.5") or of numbers in one unit.
class RequestColumn {
 public:
  RequestColumn(const CsvReader& csv, std::initializer_list<std::string_view> names,
                std::initializer_list<std::string_view> names_in_unit, std::string_view unit)
      : csv_(csv), column_(csv.FindAny(names)) {
    if (column_) return;
    column_ = csv.FindAny(names_in_unit);
    unit_ = unit;
  }

  CsvReader::Column column() const { return column_; }

  Quantity Read(std::optional<Quantity> fallback = {}) const {
    if (csv_.Text(column_).empty()) return fallback.value_or(Quantity());
    const std::string text = csv_.IsNumber(column_)
                                 ? fmt::format("{:.6f}{}", csv_.Number(column_).value_or(0), unit_)
                                 : std::string(csv_.Text(column_));
    const Quantity quantity = csv_.Within(column_, [&] { return Quantity::Parse(text); });
    if (quantity < Quantity()) csv_.Fail(column_, "must not be negative");
    return quantity;
  }

 private:
  const CsvReader& csv_;
  CsvReader::Column column_;
  std::string_view unit_;
};

Duration SpanInCell(const CsvReader& csv, CsvReader::Column column) {
  const std::string text = csv.IsNumber(column)
                               ? fmt::format("{:.6f}s", csv.Number(column).value_or(0))
                               : std::string(csv.Text(column));
  return csv.Within(column, [&] { return ParseSpan(text); });
}

void RequireGpuModel(std::string_view models, kube::PodSpec& spec) {
  kube::Requirement& requirement = *spec.mutable_affinity()
                                        ->mutable_node_affinity()
                                        ->mutable_required()
                                        ->add_node_selector_terms()
                                        ->add_match_expressions();
  requirement.set_key("nvidia.com/gpu.product");
  requirement.set_operator_("In");
  for (const std::string_view model : Split(models, "|"))
    requirement.add_values(std::string(model));
}

class PodTableReader {
 public:
  PodTableReader(CsvReader& csv, TraceDraft& draft) : csv_(csv), draft_(draft) {
    if (!arrival_) arrival_ = std::exchange(start_, {});
    if (!arrival_) csv.Fail({}, "there is no column arrival");
    if (!cpu_.column() && !memory_.column() && !gpus_.column() && !draft.options.cpu &&
        !draft.options.memory)
      csv.Fail({}, "there is no column cpu, memory or gpu");
    if (run_time_) end_ = {};
    if (!end_) start_ = {};
  }

  void Read() {
    while (csv_.Next()) {
      undecided_.push_back(ReadRow());
      const Row& row = undecided_.back();
      const bool is_clear = undecided_.size() == 1 && row.arrival[0] == row.arrival[1] &&
                            row.Length(0) == row.Length(1);
      if (is_clear || times_.SureReading()) AddRows(times_.SureReading().value_or(0));
    }
    if (undecided_.empty() && draft_.sorter.count() == 0) return;
    const TimeColumn::Meaning meaning = csv_.Within(arrival_, [&] { return times_.Finish(); });
    AddRows(meaning.reading);
    draft_.trace.origin = meaning.origin;
    draft_.first_date = meaning.first_date;
    NoteWhatIsMissing();
  }

 private:
  using Column = CsvReader::Column;

  struct Row {
    // The wait that the trace recorded is no part of the run time: the simulation makes its own.
    std::optional<Duration> Length(std::size_t reading) const {
      return end ? std::optional(end->at(reading) - start.at(reading)) : std::nullopt;
    }

    kube::TraceEntry entry;
    TimeColumn::Readings arrival{};
    TimeColumn::Readings start{};
    std::optional<TimeColumn::Readings> end;
    long line = 0;
  };

  kube::Pod ReadPod() const {
    if (csv_.Text(name_).empty()) csv_.Fail(name_, "is missing");
    if (csv_.Text(name_) == "Total" || csv_.Text(name_) == "TOTAL")
      csv_.Fail(name_, "is a sum and no pod; remove the row");
    kube::Pod pod = BatchPod(
        std::string(csv_.Text(name_)),
        {cpu_.Read(draft_.options.cpu), memory_.Read(draft_.options.memory), gpus_.Read()});
    if (!csv_.Text(namespace_).empty())
      pod.mutable_metadata()->set_namespace_(std::string(csv_.Text(namespace_)));
    if (!csv_.Text(priority_class_).empty())
      pod.mutable_spec()->set_priority_class_name(std::string(csv_.Text(priority_class_)));
    if (!csv_.Text(gpu_models_).empty())
      RequireGpuModel(csv_.Text(gpu_models_), *pod.mutable_spec());
    return pod;
  }

  Row ReadRow() {
    Row row{.line = csv_.line()};
    kube::TraceEntry::Arrival& arrival = *row.entry.mutable_arrival();
    *arrival.add_pods()->mutable_pod() = ReadPod();
    row.arrival = times_.Read(csv_, arrival_);
    row.start = csv_.Text(start_).empty() ? row.arrival : times_.Read(csv_, start_);
    if (is_openb_ && row.start < row.arrival)
      csv_.Fail(start_, "is before the pod's arrival; is the file cut short?");
    if (!csv_.Text(end_).empty()) row.end = times_.Read(csv_, end_);
    if (!csv_.Text(run_time_).empty()) arrival.set_run_time(SpanInCell(csv_, run_time_).count());

    const double share = csv_.Number(gpu_share_).value_or(0);
    if (share < 0 || share > 1000) csv_.Fail(gpu_share_, "must be from 0 to 1000");
    if (share > 0 && share < 1000 && gpus_.Read() == Quantity::FromUnits(1))
      arrival.set_gpu_share(static_cast<int>(std::ceil(share)));
    return row;
  }

  void AddRows(std::size_t reading) {
    for (Row& row : std::exchange(undecided_, {})) {
      row.entry.set_at(row.arrival.at(reading).count());
      if (const std::optional<Duration> length = row.Length(reading)) {
        if (*length < Duration())
          throw InputError(csv_.header()[end_.index], "is before the pod's start").AtLine(row.line);
        row.entry.mutable_arrival()->set_run_time(length->count());
      }
      if (!row.entry.arrival().has_run_time() && endless_count_++ == 0)
        first_endless_line_ = row.line;
      draft_.Add(row.entry, row.line);
    }
  }

  void NoteWhatIsMissing() const {
    Notes& notes = draft_.notes;
    if (!run_time_ && !end_) {
      notes.Warn(csv_.name() + " has no column run_time or end_time, so its pods run for ever.");
    } else if (endless_count_ > 0 && is_openb_) {
      notes.Warn(
          fmt::format("Line {} of {} has no end, so its pod runs for ever. Is the file cut short?",
                      first_endless_line_, csv_.name()));
    } else if (endless_count_ > 0) {
      notes.Assume(fmt::format("Pods of {} with no end run for ever: {}.", csv_.name(),
                               WithCommas(endless_count_)));
    }
    if (draft_.first_early_line > 0)
      is_openb_ ? notes.Warn(DisorderText(csv_.name(), draft_.first_early_line))
                : notes.Assume(DisorderText(csv_.name(), draft_.first_early_line));

    const std::array read = {
        name_,     namespace_,    priority_class_,  arrival_,       start_,     end_,
        run_time_, cpu_.column(), memory_.column(), gpus_.column(), gpu_share_, gpu_models_};
    std::vector<std::string> unread;
    for (std::size_t i = 0; i < csv_.header().size(); ++i) {
      if (!csv_.header()[i].empty() && std::ranges::count(read, i, &Column::index) == 0)
        unread.push_back(csv_.header()[i]);
    }
    if (unread.empty()) return;
    notes.Assume(
        fmt::format("Columns of {} that are not read: {}.", csv_.name(), ListOf(unread, 10)));
  }

  CsvReader& csv_;
  TraceDraft& draft_;
  Column name_ = csv_.Find("name");
  Column namespace_ = csv_.Find("namespace");
  Column priority_class_ = csv_.FindAny({"priority_class", "priority_class_name"});
  Column arrival_ =
      csv_.FindAny({"arrival", "arrival_time", "arrival_seconds", "at", "creation_time",
                    "creation_timestamp", "submit_time", "submitted_time"});
  Column start_ = csv_.FindAny({"scheduled_time", "start_time", "start"});
  Column end_ = csv_.FindAny(
      {"end_time", "end", "finish_time", "completion_time", "deletion_time", "deletion_timestamp"});
  Column run_time_ =
      csv_.FindAny({"run_time", "run_time_seconds", "run_seconds", "duration", "for"});
  RequestColumn cpu_{csv_, {"cpu"}, {"cpu_milli", "cpu_millis"}, "m"};
  RequestColumn memory_{csv_, {"memory"}, {"memory_mib"}, "Mi"};
  RequestColumn gpus_{csv_, {"gpu", "gpus", "num_gpu", "nvidia.com/gpu"}, {}, ""};
  Column gpu_share_ = csv_.Find("gpu_milli");
  Column gpu_models_ = csv_.Find("gpu_spec");
  // As published, openb is in order and every pod has an end.
  bool is_openb_ = gpu_share_ && csv_.Find("pod_phase");
  TimeColumn times_;            // All the columns share it, since they spell dates alike.
  std::vector<Row> undecided_;  // They wait until the file shows whether the day comes first.
  std::int64_t endless_count_ = 0;
  long first_endless_line_ = 0;
};

}  // namespace

void ReadPodTable(CsvReader& csv, TraceDraft& draft) { PodTableReader(csv, draft).Read(); }

// The trace has no sizes. The defaults are those of a small function.
void ReadAzureFunctions(CsvReader& csv, TraceDraft& draft) {
  csv.FindHeader(std::to_array<std::string_view>({"app", "func", "end_timestamp", "duration"}));
  const BatchPodSize size{draft.options.cpu.value_or(Quantity::Parse("100m")),
                          draft.options.memory.value_or(Quantity::Parse("128Mi"))};
  const CsvReader::Column app = csv.Find("app");
  const CsvReader::Column function = csv.Find("func");
  const CsvReader::Column end = csv.Find("end_timestamp");
  const CsvReader::Column duration = csv.Find("duration");
  while (csv.Next()) {
    for (const CsvReader::Column column : {function, end, duration}) {
      if (csv.Text(column).empty()) csv.Fail(column, "is missing; is the file cut short?");
    }
    const Duration length = SpanInCell(csv, duration);
    kube::TraceEntry entry;
    entry.set_at((SpanInCell(csv, end) - length).count());
    entry.mutable_arrival()->set_run_time(length.count());
    *entry.mutable_arrival()->add_pods()->mutable_pod() =
        BatchPod(AsUtf8(fmt::format("{}-{}-{}", csv.Text(app).substr(0, 8),
                                    csv.Text(function).substr(0, 8), draft.sorter.count() + 1)),
                 size);
    draft.Add(entry);
  }
  draft.trace.origin = std::min(draft.earliest, Duration());
  if (!draft.options.cpu || !draft.options.memory) {
    draft.notes.Assume(fmt::format(
        "Each invocation in {} is a pod that requests {} of CPU and {} (traceRequests).",
        csv.name(), size.cpu.ToString(), size.memory.ToString()));
  }
}

}  // namespace plimsoll
