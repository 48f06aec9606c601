#include <plimsoll/base/text.h>
#include <plimsoll/formats/read/json_stream.h>
#include <plimsoll/formats/scenario/time_column.h>
#include <plimsoll/formats/traces/batch_pod.h>
#include <plimsoll/formats/traces/readers.h>

namespace plimsoll {

namespace {

// Absent if the log has no such time.
std::optional<Duration> PhillyTime(Json holder, std::string_view key) {
  const std::string text(TextAt(holder, key));
  if (text.empty() || text == "None") return std::nullopt;
  const std::optional<Duration> time = ParseUnambiguousDate(text);
  if (!time)
    throw InputError(std::string(key), Quoted(text) + " is not a time such as 2017-10-07 01:11:39");
  return time;
}

// A job runs for as long as all its attempts did, on the machines of the last. Absent if no attempt
// has both its times.
std::optional<kube::TraceEntry> PhillyJob(Json job, const TraceOptions& options) {
  const std::string_view name = TextAt(job, "jobid");
  const std::optional<Duration> submitted = PhillyTime(job, "submitted_time");
  if (name.empty())
    throw InputError("jobid", "is missing, so this is not Philly's cluster_job_log");
  if (!submitted) return std::nullopt;

  kube::TraceEntry entry;
  entry.set_at(submitted->count());
  kube::TraceEntry::Arrival& arrival = *entry.mutable_arrival();
  std::string pod_name = Lowercase(name);
  std::ranges::replace(pod_name, '_', '-');
  ForEachAt(job, "attempts", [&](Json attempt) {
    const std::optional<Duration> start = PhillyTime(attempt, "start_time");
    const std::optional<Duration> end = PhillyTime(attempt, "end_time");
    if (!start || !end || *end < *start) return;
    constexpr Duration kLongest = std::chrono::days(limits::kSimulatedDays);
    arrival.set_run_time(std::min(Duration(arrival.run_time()) + *end - *start, kLongest).count());
    arrival.clear_pods();
    ForEachAt(attempt, "detail", [&](Json machine) {
      const auto gpus = static_cast<std::int64_t>(AsArray(MemberOf(machine, "gpus")).size());
      *arrival.add_pods()->mutable_pod() =
          BatchPod(pod_name, {options.cpu.value_or(Quantity()), options.memory.value_or(Quantity()),
                              Quantity::FromUnits(gpus)});
    });
  });
  return arrival.pods().empty() ? std::nullopt : std::optional(std::move(entry));
}

}  // namespace

void ReadPhilly(ByteSource& bytes, TraceDraft& draft) {
  JsonStream stream(bytes);
  std::int64_t left_out = 0;
  try {
    stream.ForEachItem([&] {
      if (const auto entry = PhillyJob(stream.Read(), draft.options)) {
        draft.Add(*entry);
      } else {
        ++left_out;
      }
    });
    if (stream.Peek() != 0) throw InputError("has more after its list of jobs");
  } catch (InputError& error) {
    error.AtLine(stream.line());
    if (!stream.is_cut_short() || draft.sorter.count() == 0) throw;
    draft.notes.Warn(CutShortText(draft.name, stream.line()));
  }
  if (draft.sorter.count() == 0) return;
  draft.LeaveOut(left_out, "job", "has no attempt with a start and an end");
  draft.trace.origin = draft.earliest;
  draft.first_date = Time(draft.earliest);
}

}  // namespace plimsoll
