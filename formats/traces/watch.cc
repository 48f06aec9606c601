#include <map>

#include <fmt/format.h>
#include <re2/re2.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/engine/simulation/stand_ins.h>
#include <plimsoll/formats/manifests.h>
#include <plimsoll/formats/read/json_stream.h>
#include <plimsoll/formats/traces/readers.h>
#include <plimsoll/formats/traces/sighting.h>

namespace plimsoll {

namespace {

// Lets Jobs whose names differ only in a number or a random suffix, such as those of a CronJob,
// share one cohort and one row.
void GeneraliseJobPod(kube::Pod& pod) {
  static const RE2 kGeneratedSuffix(R"(-(\d+|[bcdfghjklmnpqrstvwxz2456789]{5})$)");
  for (kube::OwnerReference& owner : *pod.mutable_metadata()->mutable_owner_references()) {
    owner.clear_uid();
    if (owner.kind() != "Job") continue;
    RE2::Replace(owner.mutable_name(), kGeneratedSuffix, "");
    if (pod.spec().has_affinity() || !pod.spec().topology_spread_constraints().empty()) continue;
    EraseIf(*pod.mutable_metadata()->mutable_labels(), [](const kube::Entry& label) {
      const std::string& key = label.key();
      return key == "job-name" || key == "controller-uid" ||
             key.starts_with("batch.kubernetes.io/");
    });
  }
}

// Follows each object from its first event to its last, and then writes its entry. It holds only
// the objects that exist at one time.
class WatchReader {
 public:
  explicit WatchReader(TraceDraft& draft) : draft_(draft) {}

  void Read(NamedBytes& file) {
    draft_.name = file.name;
    JsonStream stream(file.bytes);
    try {
      while (stream.Peek() != 0) ReadEvent(stream.Read());
    } catch (InputError& error) {
      error.AtLine(stream.line());
      if (!stream.is_cut_short() || watches_.empty()) throw;
      draft_.notes.Warn(CutShortText(file.name, stream.line()));
    }
  }

  // The recording began after all that its first list names, and before the first change. Only
  // with pods is it clear where that list ends.
  void Finish() {
    Time start = first_change_ == kNever ? kNoTime : first_change_;
    for (auto& [kind, watch] : watches_) {
      if (kind == "Pod" || !watches_.contains("Pod"))
        start = std::max(start, watch.newest_at_start);
      if (watch.is_relisting) EndThoseNotRelisted(watch);
      for (const auto& [key, life] : watch.lives)
        Write(life, kind == "Node" ? std::nullopt : life.last.ended);
    }
    if (start == kNoTime) start = Time(draft_.latest);
    draft_.trace.origin = start.time_since_epoch();
    draft_.trace.is_recording = true;
    draft_.first_date = start;
  }

 private:
  struct Life {
    Sighting last;
    Manifests manifests;
    Time arrival;
    bool was_there = false;  // Before the recording began.
    bool was_placed_at_first = false;
    std::int64_t added_after = -1;  // The watch's `change_count` at its last ADDED event.
    std::string spec;               // Of an object that is neither a pod nor a node.
  };

  // The events of one kind.
  struct Watch {
    std::map<std::string, Life> lives;  // By uid.
    Time clock = kNoTime;               // The latest time that an event has named.
    Time newest_at_start = kNoTime;
    bool has_listed = false;  // A watch first lists everything that exists.
    bool is_relisting = false;
    std::string last_name;
    std::int64_t change_count = 0;  // Of the events that cannot continue a list.
    Time last_change = kNoTime;     // The clock at the last of those.
  };

  void ReadEvent(Json event) {
    const std::string_view type = TextAt(event, "type");
    const bool is_wrapped = TextAt(event, "kind").empty() && !type.empty();
    if (is_wrapped && type == "ERROR")
      draft_.notes.Warn(
          draft_.name +
          " has an ERROR event, at which a watch ends. Changes after it may be missing.");
    if (is_wrapped && (type == "BOOKMARK" || type == "ERROR")) return;
    const Json object = is_wrapped ? MemberOf(event, "object") : event;
    const std::string kind(TextAt(object, "kind"));
    if (kind.empty())
      throw InputError(
          "is JSON, but neither a recording by kubectl's --watch nor Philly's list of jobs");
    if (kind.ends_with("List"))
      throw InputError("is a dump, which goes in spec.files; a recording needs --watch");
    const auto metadata = object["metadata"];
    const std::string name =
        ObjectName(kind, TextAt(metadata, "namespace"), TextAt(metadata, "name"));
    try {
      const std::string_view uid = TextAt(metadata, "uid");
      Follow(watches_[kind], uid.empty() ? name : std::string(uid), name, object,
             is_wrapped ? type : "");
    } catch (InputError& error) {
      error.InObject(name);
      throw;
    }
  }

  void Follow(Watch& watch, const std::string& key, const std::string& name, Json object,
              std::string_view type) {
    const Sighting seen(object);
    const std::string_view kind = TextAt(object, "kind");
    // It may end lives, so look this one up afterwards.
    NoteRelisting(watch, type, !watch.lives.contains(key), name);
    auto known = watch.lives.find(key);
    const bool is_new = known == watch.lives.end();

    // A pod that has just been created has no conditions yet, unlike one that was there.
    const bool is_listed = is_new && type != "MODIFIED" && type != "DELETED";
    const bool was_there =
        is_listed && !watch.has_listed && (kind != "Pod" || seen.has_conditions || seen.is_over);
    watch.has_listed |= !is_listed;
    const bool is_news = seen.newest >= watch.clock;
    watch.clock = std::max(watch.clock, seen.newest);
    if (type != "ADDED") watch.last_change = watch.clock;
    draft_.Reach(watch.clock.time_since_epoch());
    if (was_there) {
      watch.newest_at_start = std::max(watch.newest_at_start, seen.newest);
    } else if (is_news) {
      first_change_ = std::min(first_change_, seen.newest);
    }

    // A Node that is being deleted stays, and is billed, until its finalizer is done.
    const bool is_over = type == "DELETED" || (seen.is_over && (kind != "Node" || type.empty()));
    if (is_new) {
      if (is_over) return;
      known = watch.lives
                  .emplace(key, Life{seen,
                                     {},
                                     seen.created,
                                     was_there,
                                     !TextAt(object["spec"], "nodeName").empty()})
                  .first;
    }
    Life& life = known->second;
    if (life.last.is_gated && !seen.is_gated) life.arrival = watch.clock;
    life.last = seen;
    if (type == "ADDED") life.added_after = watch.change_count;
    // A node that was there is kept as it was, since the run may start with it.
    if (kind != "Node" || !life.was_there || is_new)
      life.manifests = decoder_.Decode(simdjson::minify(object));
    if (kind != "Pod" && kind != "Node" && !is_over)
      ApplyIfChanged(life, object, is_new ? seen.created : watch.clock);
    if (!is_over) return;
    Write(life, kind == "Node" ? watch.clock : seen.ended.value_or(watch.clock));
    watch.lives.erase(known);
  }

  // A watch that is started again lists everything once more. What it leaves out has gone
  // meanwhile.
  void NoteRelisting(Watch& watch, std::string_view type, bool is_new, const std::string& name) {
    // A list is in order of name, so a step back may be the start of another.
    if (name <= std::exchange(watch.last_name, name) && type == "ADDED" && !watch.is_relisting) {
      ++watch.change_count;
      watch.last_change = watch.clock;
    }
    if (type == "ADDED" && !is_new && !watch.is_relisting) {
      draft_.notes.Assume(
          "Where a watch was started again, the objects that it no longer lists end.");
      watch.is_relisting = watch.has_listed = true;
    } else if (type != "ADDED") {
      if (watch.is_relisting) EndThoseNotRelisted(watch);
      ++watch.change_count;
    }
  }

  void EndThoseNotRelisted(Watch& watch) {
    watch.is_relisting = false;
    std::erase_if(watch.lives, [&](const auto& entry) {
      const bool has_gone = entry.second.added_after != watch.change_count;
      if (has_gone) Write(entry.second, watch.last_change);
      return has_gone;
    });
  }

  void ApplyIfChanged(Life& life, Json object, Time at) {
    Json spec;
    std::string text =
        object["spec"].get(spec) == simdjson::SUCCESS ? simdjson::minify(spec) : "none";
    if (text != life.spec) AddObjectEntries(life.manifests, at, /*is_deleted=*/false, draft_);
    life.spec = std::move(text);
  }

  void Write(const Life& life, std::optional<Time> end) {
    if (life.manifests.objects.empty()) return;
    const Manifest& manifest = life.manifests.objects.front();
    kube::TraceEntry entry;
    entry.set_at(life.arrival.time_since_epoch().count());
    if (end) end = std::max(*end, life.arrival);
    if (manifest.kind == Kind::kNode) {
      *entry.mutable_node()->mutable_node() = static_cast<const kube::Node&>(*manifest.message);
      if (end) entry.mutable_node()->set_end(end->time_since_epoch().count());
      draft_.trace.has_recorded_nodes = true;
      draft_.Add(entry);
    } else if (manifest.kind == Kind::kPod) {
      WritePod(life, static_cast<const kube::Pod&>(*manifest.message), end, entry);
    } else if (end) {
      AddObjectEntries(life.manifests, *end, /*is_deleted=*/true, draft_);
    }
  }

  void WritePod(const Life& life, kube::Pod pod, std::optional<Time> end, kube::TraceEntry& entry) {
    if (IsItsNodesOwn(pod) && !life.was_there) return;
    if (!life.was_there || !life.was_placed_at_first) pod.mutable_spec()->clear_node_name();
    if (!IsItsNodesOwn(pod)) GeneraliseJobPod(pod);
    kube::TraceEntry::Arrival& arrival = *entry.mutable_arrival();
    arrival.set_is_recorded(true);
    // A batch pod takes its time wherever it starts. A service's pod ends when its controller says.
    const kube::OwnerReference* owner = ControllerReferenceOf(pod.metadata());
    const bool is_batch = owner == nullptr || owner->kind() == "Job";
    if (end && is_batch && life.last.placed && !pod.spec().has_node_name()) {
      arrival.set_run_time(std::max(*end - *life.last.placed, Duration()).count());
    } else if (end) {
      arrival.set_end(end->time_since_epoch().count());
    }
    *arrival.add_pods()->mutable_pod() = std::move(pod);
    draft_.trace.has_recorded_pods = true;
    draft_.Add(entry);
  }

  TraceDraft& draft_;
  ManifestDecoder decoder_{draft_.options.reading};
  std::map<std::string, Watch> watches_;  // By kind.
  Time first_change_ = kNever;
};

}  // namespace

void ReadWatches(std::span<NamedBytes> files, TraceDraft& draft) {
  WatchReader reader(draft);
  for (NamedBytes& file : files) reader.Read(file);
  reader.Finish();
}

}  // namespace plimsoll
