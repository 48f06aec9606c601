#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/engine/controllers/stateful_set.h>
#include <plimsoll/engine/controllers/volumes.h>
#include <plimsoll/proto/workload.pb.h>

// Follows kubernetes/pkg/controller/statefulset/stateful_set_control.go.

namespace plimsoll {
namespace {

class StatefulSetSync {
 public:
  StatefulSetSync(PodControl& control, const Object& set)
      : control_(control),
        snapshot_(control.snapshot()),
        set_(set),
        spec_(set.As<kube::Workload>().spec()),
        name_(snapshot_.cluster().NameOf(set.key)),
        first_(spec_.ordinals().start()),
        end_(first_ + set.Get<Workload>().replicas),
        in_order_(spec_.pod_management_policy() != "Parallel") {
    const auto ordinal_of = [&](PodId pod) {
      const std::string_view name = snapshot_.pod(pod).stem;
      return ParseInteger<int>(name.substr(name.rfind('-') + 1));
    };
    for (const PodId pod : control.ownership().ActivePodsOf(set.key)) {
      if (const auto ordinal = ordinal_of(pod)) pods_[*ordinal] = pod;
    }
    for (const PodId pod : control.ownership().TerminatingPodsOf(set.key)) {
      if (const auto ordinal = ordinal_of(pod)) pods_[*ordinal] = pod;
    }
  }

  // Invalidates the set's Object.
  void Run() {
    control_.ClearStall(set_.key);
    control_.Satisfy(set_);
    control_.revisions().StoreHistory(set_);
    if (!CreateMissing() || !DeleteSurplus() || !ReplaceOutdated()) NoteStall();
    UpdateStatus();
  }

  void ReleaseClaims() {
    if (spec_.persistent_volume_claim_retention_policy().when_deleted() != "Delete") return;
    for (const auto& [ordinal, pod] : pods_) DeleteClaims(ordinal);
  }

 private:
  std::string PodName(std::int64_t ordinal) const {
    return fmt::format("{}-{}", set_.metadata->name(), ordinal);
  }

  std::string ClaimName(const kube::PersistentVolumeClaim& source, std::int64_t ordinal) const {
    return source.metadata().name() + "-" + PodName(ordinal);
  }

  bool IsAvailable(PodId pod) { return control_.IsAvailable(pod, set_); }
  bool IsWanted(std::int64_t ordinal) const { return ordinal >= first_ && ordinal < end_; }
  bool RollsByItself() const { return spec_.update_strategy().type() != "OnDelete"; }
  std::int64_t Partition() const {
    return first_ + spec_.update_strategy().rolling_update().partition();
  }

  // Creates the missing ordinals. Returns false if scale-down and updates have to wait.
  bool CreateMissing() {
    std::vector<std::int64_t> missing;
    bool all_available = true;
    for (std::int64_t ordinal = first_; ordinal < end_ && (all_available || !in_order_);
         ++ordinal) {
      const auto pod = pods_.find(ordinal);
      if (pod == pods_.end()) missing.push_back(ordinal);
      all_available &= pod != pods_.end() && IsAvailable(pod->second);
      if (!in_order_ || all_available) continue;
      const auto held_back =
          end_ - ordinal - 1 - std::distance(pods_.upper_bound(ordinal), pods_.lower_bound(end_));
      if (held_back > 0) {
        control_.NoteStall(set_.key,
                           fmt::format("{} does not create {} while {} is not ready.", name_,
                                       Counted(held_back, "more pod"), PodName(ordinal)));
      }
    }
    const auto updated = std::ranges::lower_bound(missing, Partition());
    Revisions& revisions = control_.revisions();
    if (updated != missing.begin())
      Create({missing.begin(), updated}, revisions.CurrentRevisionOf(set_));
    if (updated != missing.end() && !control_.IsRefused(set_.key))
      Create({updated, missing.end()}, revisions.UpdateRevisionOf(set_));
    return in_order_ ? all_available : !control_.IsRefused(set_.key);
  }

  void Create(std::span<const std::int64_t> ordinals, const std::string& revision) {
    const PodList created = control_.CreateOfRevision(
        set_, revision, static_cast<int>(ordinals.size()),
        [&](int index, kube::Pod& pod) { Personalise(ordinals[index], pod); });
    for (std::size_t i = 0; i < created.size(); ++i) pods_[ordinals[i]] = created[i];
  }

  void Personalise(std::int64_t ordinal, kube::Pod& pod) {
    kube::ObjectMeta& metadata = *pod.mutable_metadata();
    metadata.set_name(PodName(ordinal));
    SetValue(*metadata.mutable_labels(), "statefulset.kubernetes.io/pod-name", metadata.name());
    SetValue(*metadata.mutable_labels(), "apps.kubernetes.io/pod-index", std::to_string(ordinal));
    for (kube::PersistentVolumeClaim claim : spec_.volume_claim_templates()) {
      const std::string volume_name = claim.metadata().name();
      const std::string claim_name = ClaimName(claim, ordinal);
      Repeated<kube::Volume>& volumes = *pod.mutable_spec()->mutable_volumes();
      EraseIf(volumes, [&](const kube::Volume& each) { return each.name() == volume_name; });
      kube::Volume& volume = *volumes.Add();
      volume.set_name(volume_name);
      volume.mutable_persistent_volume_claim()->set_claim_name(claim_name);

      claim.mutable_metadata()->set_name(claim_name);
      claim.mutable_metadata()->set_namespace_(metadata.namespace_());
      claim.mutable_metadata()->mutable_labels()->MergeFrom(spec_.selector().match_labels());
      CreateClaim(snapshot_, std::move(claim));
    }
  }

  void DeleteClaims(std::int64_t ordinal) {
    for (const kube::PersistentVolumeClaim& claim : spec_.volume_claim_templates()) {
      DeleteClaim(snapshot_, {Kind::kPersistentVolumeClaim, set_.key.namespace_name,
                              snapshot_.dictionary().Intern(ClaimName(claim, ordinal))});
    }
  }

  // Deletes the ordinals that are out of range, highest first. Under OrderedReady each waits for
  // the one before to end. Returns false if updates have to wait.
  bool DeleteSurplus() {
    std::vector<std::pair<std::int64_t, PodId>> surplus;
    std::ranges::copy_if(pods_, std::back_inserter(surplus),
                         [&](const auto& entry) { return !IsWanted(entry.first); });
    const auto first_unavailable = std::ranges::find_if(
        surplus, [&](const auto& entry) { return !IsAvailable(entry.second); });
    for (auto at = surplus.end(); at != surplus.begin();) {
      const auto [ordinal, pod] = *--at;
      if (!snapshot_.pod(pod).IsTerminating()) {
        if (in_order_ && at != first_unavailable && !IsAvailable(pod)) return false;
        control_.Delete(pod);
        if (spec_.persistent_volume_claim_retention_policy().when_scaled() == "Delete")
          DeleteClaims(ordinal);
      }
      if (snapshot_.pod(pod).state == Pod::State::kGone) {
        pods_.erase(ordinal);
      } else if (in_order_) {
        return false;
      }
    }
    return true;
  }

  // Deletes the outdated pod with the highest ordinal, provided that all pods above it are
  // available. Returns false if it has to wait for one.
  bool ReplaceOutdated() {
    for (auto at = pods_.lower_bound(end_); at != pods_.begin();) {
      const auto [ordinal, pod] = *--at;
      if (!RollsByItself() || ordinal < Partition()) break;
      if (snapshot_.pod(pod).IsActive() && control_.revisions().IsOutdated(pod, set_)) {
        control_.Delete(pod);
        return true;
      }
      if (!IsAvailable(pod)) return false;
    }
    return !std::ranges::any_of(pods_, [&](const auto& entry) { return IsStuck(entry); });
  }

  bool IsStuck(const std::pair<const std::int64_t, PodId>& entry) const {
    return IsWanted(entry.first) && control_.IsStuck(entry.second);
  }

  void NoteStall() {
    const auto stuck =
        std::ranges::find_if(pods_, [&](const auto& entry) { return IsStuck(entry); });
    if (stuck != pods_.end()) {
      control_.NoteStall(set_.key,
                         fmt::format("{} does not replace {}, which stays terminating until its "
                                     "unreachable node is deleted.",
                                     name_, PodName(stuck->first)));
      return;
    }
    const auto left = std::ranges::count_if(pods_, [&](const auto& entry) {
      return RollsByItself() && entry.first >= Partition() &&
             snapshot_.pod(entry.second).IsActive() &&
             control_.revisions().IsOutdated(entry.second, set_);
    });
    if (left == 0) return;
    control_.NoteStall(set_.key, fmt::format("The rollout of {} stalls with {} left.", name_,
                                             Counted(left, "old pod")));
  }

  // The present template becomes the current revision once every replica has it and is ready.
  void UpdateStatus() {
    Revisions& revisions = control_.revisions();
    const std::string update = revisions.UpdateRevisionOf(set_);
    std::string current = revisions.CurrentRevisionOf(set_);
    const kube::Workload::Status& status = set_.As<kube::Workload>().status();
    if (current == update &&
        (current == status.current_revision() || revisions.NewRevisionOf(set_).empty())) {
      if (!status.has_update_revision() || status.update_revision() == update) return;
    }
    const auto is_updated = [&](const auto& entry) {
      return snapshot_.IsAvailable(entry.second) && !revisions.IsOutdated(entry.second, set_);
    };
    if (RollsByItself() && std::ssize(pods_) == end_ - first_ &&
        std::ranges::all_of(pods_, is_updated)) {
      current = update;
    }
    if (current == status.current_revision() && update == status.update_revision()) return;
    Edit<kube::Workload>(snapshot_, set_, [&](kube::Workload& edited) {
      edited.mutable_status()->set_current_revision(current);
      edited.mutable_status()->set_update_revision(update);
    });
  }

  PodControl& control_;
  Snapshot& snapshot_;
  const Object& set_;
  const kube::Workload::Spec& spec_;
  std::string name_;
  std::int64_t first_;
  std::int64_t end_;
  bool in_order_;
  // By ordinal. Terminating pods are included, since their names are still taken.
  std::map<std::int64_t, PodId> pods_;
};

}  // namespace

void SyncStatefulSet(PodControl& control, const Object& stateful_set) {
  StatefulSetSync(control, stateful_set).Run();
}

void ReleaseClaims(PodControl& control, const Object& stateful_set) {
  StatefulSetSync(control, stateful_set).ReleaseClaims();
}

}  // namespace plimsoll
