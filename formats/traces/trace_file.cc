#include <fmt/format.h>
#include <re2/re2.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/traces/readers.h>
#include <plimsoll/formats/traces/trace_file.h>

namespace plimsoll {

namespace {

enum class TraceFormat : std::uint8_t {
  kWatch,
  kPhilly,
  kSimKube,
  kSwf,
  kAzureFunctions,
  kPodTable
};

TraceFormat TraceFormatOf(ByteSource& bytes) {
  const RE2::Options any_bytes(RE2::Latin1);
  bytes.FollowByteOrderMark();
  const std::string_view start = bytes.Peek(std::size_t{64} << 10);
  const auto starts_with = [&](const char* pattern) {
    return RE2::PartialMatch({start.data(), start.size()}, RE2(pattern, any_bytes));
  };
  if (starts_with(R"(^\s*\{\s*")")) return TraceFormat::kWatch;
  if (starts_with(R"(^\s*\[\s*[{\]])")) return TraceFormat::kPhilly;
  // A MessagePack map, and the text that is its first key.
  if (starts_with(R"(^([\x81-\x8f]|\xde\x00.)[\xa1-\xbf][a-z])")) return TraceFormat::kSimKube;
  if (starts_with("(?m)^apiVersion: "))
    throw InputError("is YAML; record a cluster with -o json, and put other objects in spec.files");
  if (IsSwf(start)) return TraceFormat::kSwf;
  return starts_with(R"((?i)\bfunc\b.*end.?timestamp|end.?timestamp.*\bfunc\b)")
             ? TraceFormat::kAzureFunctions
             : TraceFormat::kPodTable;
}

void ReadTable(NamedBytes& file, TraceFormat format, TraceDraft& draft) {
  CsvReader csv(std::move(file.bytes), file.name);
  if (format == TraceFormat::kAzureFunctions) return ReadAzureFunctions(csv, draft);
  try {
    csv.FindHeader(std::to_array<std::string_view>({"name"}));
  } catch (const InputError& error) {
    if (!error.problem().starts_with("has no column")) throw;
    throw InputError(error.problem() +
                     ", and is not a trace of Azure Functions 2021, Philly, SWF, SimKube or "
                     "kubectl's --watch either");
  }
  ReadPodTable(csv, draft);
}

}  // namespace

void TraceDraft::Add(const kube::TraceEntry& entry, long line) {
  sorter.Add(entry);
  if (Duration(entry.at()) < std::exchange(last_added, Duration(entry.at())) &&
      first_early_line == 0)
    first_early_line = line;
  earliest = std::min(earliest, Duration(entry.at()));
  Reach(Duration(entry.at() + entry.arrival().run_time()));
}

void TraceDraft::LeaveOut(std::int64_t count, std::string_view noun, std::string_view why) const {
  if (count > 0)
    notes.Assume(fmt::format("In {}, each {} that {} is left out: {}.", name, noun, why,
                             Counted(count, noun)));
}

std::string CutShortText(const std::string& file, long line) {
  return fmt::format("{} is cut short after line {}, and is read as far as it is whole.", file,
                     line);
}

std::string DisorderText(const std::string& file, long line) {
  return fmt::format("{} is out of order, first on line {}. It is played in order of arrival.",
                     file, line);
}

TraceFile ReadTrace(std::span<NamedBytes> files, const TraceOptions& options, Notes& notes) {
  TraceDraft draft{options, notes};
  try {
    auto format = TraceFormat::kWatch;
    for (NamedBytes& file : files) {
      draft.name = file.name;
      // A watch of a kind that has no objects prints nothing.
      if (files.size() > 1 && file.bytes.Peek(1).empty()) continue;
      format = TraceFormatOf(file.bytes);
      if (files.size() > 1 && format != TraceFormat::kWatch)
        throw InputError("is not a recording by kubectl, and only those may be several files");
    }
    switch (NamedBytes& file = files.front(); format) {
      case TraceFormat::kWatch:
        ReadWatches(files, draft);
        break;
      case TraceFormat::kPhilly:
        ReadPhilly(file.bytes, draft);
        break;
      case TraceFormat::kSimKube:
        ReadSimKube(std::move(file.bytes), draft);
        break;
      case TraceFormat::kSwf:
        ReadSwf(file.bytes, draft);
        break;
      default:
        ReadTable(file, format, draft);
    }
    if (draft.sorter.count() == 0) throw InputError("lists no pod");
  } catch (InputError& error) {
    error.InFile(draft.name);
    throw;
  }
  draft.trace.length = std::max(draft.latest - draft.trace.origin, Duration());
  draft.trace.play = std::move(draft.sorter).Finish();
  return {files.front().name, std::move(draft.trace), draft.first_date};
}

void AddObjectEntries(const Manifests& manifests, Time at, bool is_deleted, TraceDraft& draft) {
  for (const std::string& warning : manifests.warnings) draft.notes.Warn(warning);
  for (const Manifest& manifest : manifests.objects) {
    kube::TraceEntry entry;
    entry.set_at(at.time_since_epoch().count());
    entry.mutable_object()->set_kind(static_cast<int>(manifest.kind));
    entry.mutable_object()->set_message(manifest.message->SerializeAsString());
    entry.mutable_object()->set_is_deleted(is_deleted);
    draft.Add(entry);
  }
}

}  // namespace plimsoll
