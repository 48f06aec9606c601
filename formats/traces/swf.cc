#include <array>
#include <cmath>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/traces/batch_pod.h>
#include <plimsoll/formats/traces/readers.h>

namespace plimsoll {

namespace {

// The places of the fields that are read.
enum SwfField : std::uint8_t {
  kJobNumber = 0,
  kSubmitTime = 1,
  kRunTime = 3,
  kProcessorsAllocated = 4,
  kMemoryUsed = 6,
  kProcessorsRequested = 7,
  kMemoryRequested = 9,
  kSwfFieldCount = 18,
};

// Empty for a blank line or a comment.
std::vector<std::string_view> SwfFieldsOf(std::string_view line) {
  line = line.substr(0, line.find_first_of(";#"));
  std::vector<std::string_view> fields;
  for (const absl::string_view each : absl::StrSplit(absl::string_view(line.data(), line.size()),
                                                     absl::ByAnyChar(" \t\r"), absl::SkipEmpty()))
    fields.emplace_back(each.data(), each.size());
  return fields;
}

// Returns false at the end.
bool ReadSwfLine(ByteSource& bytes, std::string& line) {
  for (std::size_t size = 256; size <= limits::kRowBytes; size *= 2) {
    const std::string_view ahead = bytes.Peek(size);
    const std::size_t end = ahead.find('\n');
    if (end == std::string_view::npos && ahead.size() == size) continue;
    line = ahead.substr(0, end);
    bytes.Skip(std::min(line.size() + 1, ahead.size()));
    return !ahead.empty();
  }
  throw InputError(fmt::format("a row is past the limit of {} MiB", limits::kRowBytes >> 20));
}

// A job is a pod for each processor. Absent if its time or size is unknown.
std::optional<kube::TraceEntry> SwfJob(std::span<const std::string_view> fields,
                                       const TraceOptions& options) {
  if (fields.size() != kSwfFieldCount)
    throw InputError(fmt::format("the row has {} numbers, and a job of SWF has 18", fields.size()));
  const auto number = [&](SwfField field, double most) {
    const std::optional<double> value = ParseNumber(fields[field]);
    if (!value || *value > most)
      throw InputError(fmt::format("field {}", field + 1),
                       fmt::format("{} is not a number up to {:g}", Quoted(fields[field]), most));
    return *value;
  };
  const auto requested_or = [&](SwfField requested, SwfField otherwise, double most) {
    return number(requested, most) > 0 ? number(requested, most) : number(otherwise, most);
  };
  const double submitted = number(kSubmitTime, 1e10);
  const double run_time = number(kRunTime, 1e10);
  const double processors = requested_or(kProcessorsRequested, kProcessorsAllocated, limits::kPods);
  const double kibibytes = requested_or(kMemoryRequested, kMemoryUsed, 1e12);
  if (submitted < 0 || run_time < 0 || processors < 1) return std::nullopt;

  kube::TraceEntry entry;
  entry.set_at(std::llround(submitted * 1e6));
  entry.mutable_arrival()->set_run_time(std::llround(run_time * 1e6));
  kube::TraceEntry::Pods& pods = *entry.mutable_arrival()->add_pods();
  pods.set_count(static_cast<int>(processors));
  // Measured memory differs for every job. Whole MiB let jobs share the work on their shape.
  const Quantity memory = kibibytes > 0
                              ? Quantity::FromUnits(std::llround(std::ceil(kibibytes / 1024)) << 20)
                              : options.memory.value_or(Quantity());
  *pods.mutable_pod() = BatchPod(fmt::format("job-{:.0f}", number(kJobNumber, 1e15)),
                                 {options.cpu.value_or(Quantity::FromUnits(1)), memory});
  return entry;
}

}  // namespace

bool IsSwf(std::string_view start) {
  for (const std::string_view line : Split(start, "\n")) {
    const std::vector<std::string_view> fields = SwfFieldsOf(line);
    if (fields.size() > kProcessorsRequested &&
        std::ranges::all_of(fields,
                            [](std::string_view each) { return ParseNumber(each).has_value(); }))
      return true;
  }
  return false;
}

void ReadSwf(ByteSource& bytes, TraceDraft& draft) {
  std::int64_t left_out = 0;
  long number = 1;
  try {
    for (std::string line; ReadSwfLine(bytes, line); ++number) {
      const std::vector<std::string_view> fields = SwfFieldsOf(line);
      // A title has words where a job has its number.
      if (fields.empty() || (draft.sorter.count() == 0 && !ParseNumber(fields.front()))) continue;
      if (fields.size() < kSwfFieldCount && bytes.Peek(1).empty() && draft.sorter.count() > 0) {
        draft.notes.Warn(CutShortText(draft.name, number));
      } else if (const auto entry = SwfJob(fields, draft.options)) {
        draft.Add(*entry, number);
      } else {
        ++left_out;
      }
    }
  } catch (InputError& error) {
    error.AtLine(number);
    throw;
  }
  if (draft.first_early_line > 0)
    draft.notes.Warn(DisorderText(draft.name, draft.first_early_line));
  draft.LeaveOut(left_out, "job", "has no known run time or number of processors");
  if (draft.earliest > std::chrono::days(limits::kSimulatedDays))
    draft.trace.origin = draft.earliest;
}

}  // namespace plimsoll
