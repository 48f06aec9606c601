#include <set>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/engine/controllers/stateful_set.h>
#include <plimsoll/engine/controllers/volumes.h>
#include <plimsoll/proto/workload.pb.h>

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
      if (const auto ordinal = ordinal_of(pod)) leaving_.insert(*ordinal);
    }
  }

  void Run() {
    control_.ClearStall(set_.key);
    control_.Satisfy(set_);
    if (CreateMissing()) {
      DeleteSurplus();
      if (leaving_.empty() && ReplaceOutdated()) return;
    }
    NoteStalledRollout();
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

  // Returns false if the rest has to wait.
  bool CreateMissing() {
    std::vector<std::int64_t> missing;
    bool all_available = true;
    for (std::int64_t ordinal = first_; ordinal < end_ && (all_available || !in_order_);
         ++ordinal) {
      const auto pod = pods_.find(ordinal);
      if (pod == pods_.end() && !leaving_.contains(ordinal)) missing.push_back(ordinal);
      all_available &= pod != pods_.end() && snapshot_.IsAvailable(pod->second);
      const auto held_back = end_ - first_ - std::ssize(pods_) - std::ssize(missing);
      if (in_order_ && !all_available && held_back > 0) {
        control_.NoteStall(set_.key,
                           fmt::format("{} does not create {} while {} is not ready.", name_,
                                       Counted(held_back, "more pod"), PodName(ordinal)));
      }
    }
    if (!missing.empty()) {
      control_.Create(set_, static_cast<int>(missing.size()),
                      [&](int index, kube::Pod& pod) { Personalise(missing[index], pod); });
    }
    return missing.empty() && (all_available || !in_order_);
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
      snapshot_.EraseObject({Kind::kPersistentVolumeClaim, set_.key.namespace_name,
                             snapshot_.dictionary().Intern(ClaimName(claim, ordinal))});
    }
  }

  void DeleteSurplus() {
    std::erase_if(pods_, [&](const auto& entry) {
      if (entry.first >= first_ && entry.first < end_) return false;
      control_.Delete(entry.second);
      if (spec_.persistent_volume_claim_retention_policy().when_scaled() == "Delete") {
        DeleteClaims(entry.first);
      }
      return true;
    });
  }

  // One at a time, from the highest ordinal down, each waiting for the one before to be ready.
  // Returns whether it deleted one.
  bool ReplaceOutdated() {
    const auto partition = FirstToUpdate();
    for (auto at = pods_.end(); at != partition;) {
      const PodId pod = (--at)->second;
      if (control_.revisions().IsOutdated(pod, set_)) {
        control_.Delete(pod);
        return true;
      }
      if (!snapshot_.IsAvailable(pod)) break;
    }
    return false;
  }

  std::map<std::int64_t, PodId>::iterator FirstToUpdate() {
    if (spec_.update_strategy().type() == "OnDelete") return pods_.end();
    return pods_.lower_bound(first_ + spec_.update_strategy().rolling_update().partition());
  }

  void NoteStalledRollout() {
    const auto left = std::count_if(FirstToUpdate(), pods_.end(), [&](const auto& entry) {
      return control_.revisions().IsOutdated(entry.second, set_);
    });
    if (left == 0) return;
    control_.NoteStall(set_.key, fmt::format("The rollout of {} stalls with {} left.", name_,
                                             Counted(left, "old pod")));
  }

  PodControl& control_;
  Snapshot& snapshot_;
  const Object& set_;
  const kube::Workload::Spec& spec_;
  std::string name_;
  std::int64_t first_;
  std::int64_t end_;
  bool in_order_;
  std::map<std::int64_t, PodId> pods_;
  std::set<std::int64_t> leaving_;  // Their names are taken until they are gone.
};

}  // namespace

void SyncStatefulSet(PodControl& control, const Object& stateful_set) {
  StatefulSetSync(control, stateful_set).Run();
}

void ReleaseClaims(PodControl& control, const Object& stateful_set) {
  StatefulSetSync(control, stateful_set).ReleaseClaims();
}

}  // namespace plimsoll
