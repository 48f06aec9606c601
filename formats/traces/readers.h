#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include <plimsoll/engine/apiserver/manifest.h>
#include <plimsoll/formats/csv.h>
#include <plimsoll/formats/traces/trace_file.h>
#include <plimsoll/formats/traces/trace_sorter.h>
#include <plimsoll/proto/trace.pb.h>

namespace plimsoll {

// The readers of the single formats, and what they share. Each throws InputError.

// A trace that is being read.
struct TraceDraft {
  // Notes that the trace lasts at least until `time`, on its own clock.
  void Reach(Duration time) { latest = std::max(latest, time); }
  // `line` is for a format whose rows should be in order of time.
  void Add(const kube::TraceEntry& entry, long line = 0);
  // Notes that so many jobs or rows of the file are left out, unless `count` is 0.
  void LeaveOut(std::int64_t count, std::string_view noun, std::string_view why) const;

  const TraceOptions& options;
  Notes& notes;
  std::string name;  // Of the file that is being read.
  TraceSorter sorter;
  Trace trace;
  std::optional<Time> first_date;
  Duration earliest = Duration::max();
  Duration latest = Duration::min();
  Duration last_added = Duration::min();
  long first_early_line = 0;  // Of the first row that is out of order; 0 if none is.
};

std::string CutShortText(const std::string& file, long line);
std::string DisorderText(const std::string& file, long line);

// A row for each pod: Plimsoll's own columns, and Alibaba's openb.
void ReadPodTable(CsvReader& csv, TraceDraft& draft);
void ReadAzureFunctions(CsvReader& csv, TraceDraft& draft);
void ReadPhilly(ByteSource& bytes, TraceDraft& draft);

// The Standard Workload Format.
bool IsSwf(std::string_view start);
void ReadSwf(ByteSource& bytes, TraceDraft& draft);

void ReadSimKube(ByteSource bytes, TraceDraft& draft);

// The output of `kubectl get --watch -o json`.
void ReadWatches(std::span<NamedBytes> files, TraceDraft& draft);

// The entries for an object of a recording.
void AddObjectEntries(const Manifests& manifests, Time at, bool is_deleted, TraceDraft& draft);

}  // namespace plimsoll
