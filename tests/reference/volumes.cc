#include <algorithm>
#include <set>

#include <plimsoll/base/quantity.h>
#include <plimsoll/base/text.h>

#include "reference/rules.h"

namespace plimsoll::test::reference {
namespace {

using Pvc = kube::PersistentVolumeClaim;
using Pv = kube::PersistentVolume;

struct Mount {
  std::string name;
  bool ephemeral = false;
  const Pvc* claim = nullptr;
  const Pv* volume = nullptr;
  const kube::StorageClass* storage_class = nullptr;
};

std::vector<Mount> MountsOf(const World& world, const kube::Pod& pod) {
  std::vector<Mount> mounts;
  for (const kube::Volume& each : pod.spec().volumes()) {
    if (!each.has_persistent_volume_claim() && !each.has_ephemeral()) continue;
    Mount& mount = mounts.emplace_back();
    mount.ephemeral = each.has_ephemeral();
    mount.name = mount.ephemeral ? pod.metadata().name() + "-" + each.name()
                                 : each.persistent_volume_claim().claim_name();
    mount.claim = Find(world.claims, pod.metadata().namespace_() + "/" + mount.name);
    if (mount.claim == nullptr) continue;
    mount.volume = Find(world.volumes, mount.claim->spec().volume_name());
    mount.storage_class = Find(world.storage_classes, mount.claim->spec().storage_class_name());
  }
  return mounts;
}

bool IsBound(const Mount& mount) {
  return !mount.claim->spec().volume_name().empty() &&
         LabelsOf(mount.claim->metadata().annotations())
             .contains("pv.kubernetes.io/bind-completed");
}

bool IsDelayed(const Mount& mount) {
  return mount.claim->spec().volume_name().empty() && mount.storage_class != nullptr &&
         mount.storage_class->volume_binding_mode() == "WaitForFirstConsumer";
}

std::string ProblemWith(const Mount& mount) {
  const std::string claim = "persistentvolumeclaim \"" + mount.name + "\"";
  if (mount.claim == nullptr)
    return "waiting for ephemeral volume controller to create the " + claim;
  if (mount.claim->status().phase() == "Lost") {
    return claim + " bound to non-existent persistentvolume \"" +
           mount.claim->spec().volume_name() + "\"";
  }
  return mount.claim->metadata().has_deletion_timestamp() ? claim + " is being deleted" : "";
}

bool AreOneUnsharedDisk(const kube::Volume& first, const kube::Volume& second) {
  const kube::Volume::Disk& one = first.gce_persistent_disk();
  const kube::Volume::Disk& other = second.gce_persistent_disk();
  const std::string& ebs = first.aws_elastic_block_store().volume_id();
  return (!ebs.empty() && ebs == second.aws_elastic_block_store().volume_id()) ||
         (one.has_pd_name() && one.pd_name() == other.pd_name() &&
          !(one.read_only() && other.read_only()));
}

bool IsMounted(const World& world, const Pvc* claim) {
  for (const auto& [name, host] : world.hosts) {
    for (const kube::Pod& pod : host.pods) {
      for (const Mount& mount : MountsOf(world, pod)) {
        if (mount.claim == claim) return true;
      }
    }
  }
  return false;
}

std::set<std::string> AttachmentsOf(const World& world, const kube::Pod& pod,
                                    const std::string& driver) {
  std::set<std::string> handles;
  for (const Mount& mount : MountsOf(world, pod)) {
    if (mount.volume != nullptr) {
      const Pv::Csi& csi = mount.volume->spec().csi();
      if (csi.driver() == driver) handles.insert(csi.volume_handle());
    } else if (mount.storage_class != nullptr && mount.storage_class->provisioner() == driver) {
      handles.insert("the volume of " + pod.metadata().namespace_() + "/" + mount.name);
    }
  }
  return handles;
}

// Claims and volumes name no resource but storage.
Quantity SizeOf(const Pvc& claim) {
  return Quantity::Parse(claim.spec().resources().requests(0).value().text());
}
Quantity SizeOf(const Pv& volume) {
  return Quantity::Parse(volume.spec().capacity(0).value().text());
}

bool Reaches(const Host& host, const Pv& volume) {
  const Pv::Affinity& affinity = volume.spec().node_affinity();
  return !affinity.has_required() || Selects(affinity.required(), host);
}

const Pv* SmallestVolumeFor(const World& world, const Pvc& claim, const Host& host,
                            const std::set<const Pv*>& taken) {
  const auto& modes = claim.spec().access_modes();
  const Pv* smallest = nullptr;
  for (const auto& [name, volume] : world.volumes) {
    const Pv::Spec& spec = volume.spec();
    if (taken.contains(&volume) || spec.storage_class_name() != claim.spec().storage_class_name() ||
        spec.volume_mode() != claim.spec().volume_mode() || SizeOf(volume) < SizeOf(claim)) {
      continue;
    }
    if (spec.claim_ref().name() == claim.metadata().name() &&
        spec.claim_ref().namespace_() == claim.metadata().namespace_()) {
      return Reaches(host, volume) ? &volume : nullptr;
    }
    const auto offers = [&](const std::string& mode) { return Lists(spec.access_modes(), mode); };
    if (!spec.has_claim_ref() && volume.status().phase() == "Available" && Reaches(host, volume) &&
        std::all_of(modes.begin(), modes.end(), offers) &&
        Selects(claim.spec().selector(), LabelsOf(volume.metadata().labels())) &&
        (smallest == nullptr || SizeOf(volume) < SizeOf(*smallest))) {
      smallest = &volume;
    }
  }
  return smallest;
}

bool CanProvision(const kube::StorageClass& storage_class, const Host& host) {
  if (storage_class.provisioner() == "kubernetes.io/no-provisioner") return false;
  for (const kube::StorageClass::Topology& topology : storage_class.allowed_topologies()) {
    bool met = true;
    for (kube::Requirement each : topology.match_label_expressions()) {
      each.set_operator_("In");
      met &= Satisfies(host.labels, each);
    }
    if (met) return true;
  }
  return storage_class.allowed_topologies().empty();
}

bool CanServeDelayedClaims(const World& world, std::vector<Mount> mounts, const Host& host) {
  std::erase_if(mounts, IsBound);
  std::ranges::stable_sort(mounts, {}, [](const Mount& mount) { return SizeOf(*mount.claim); });
  std::set<const Pv*> taken;
  for (const Mount& mount : mounts) {
    const Labels annotations = LabelsOf(mount.claim->metadata().annotations());
    const std::string* selected = Find(annotations, "volume.kubernetes.io/selected-node");
    if (selected != nullptr && *selected != host.node.metadata().name()) return false;
    const Pv* volume =
        selected != nullptr ? nullptr : SmallestVolumeFor(world, *mount.claim, host, taken);
    if (volume == nullptr && !CanProvision(*mount.storage_class, host)) return false;
    taken.insert(volume);
  }
  return true;
}

}  // namespace

Reasons RejectionForClaims(const World& world, const kube::Pod& pod, const Host& /*host*/) {
  const std::vector<Mount> mounts = MountsOf(world, pod);
  for (const Mount& mount : mounts) {
    if (mount.claim == nullptr && !mount.ephemeral) {
      return {"persistentvolumeclaim \"" + mount.name + "\" not found"};
    }
  }
  for (const Mount& mount : mounts) {
    if (!ProblemWith(mount).empty()) return {ProblemWith(mount)};
  }
  for (const Mount& mount : mounts) {
    if (!IsBound(mount) && !IsDelayed(mount)) {
      return {"pod has unbound immediate PersistentVolumeClaims"};
    }
  }
  for (const Mount& mount : mounts) {
    if (IsBound(mount) && mount.volume == nullptr) {
      return {"persistentvolume \"" + mount.claim->spec().volume_name() + "\" not found"};
    }
  }
  return {};
}

Reasons VolumeRestrictions(const World& world, const kube::Pod& pod, const Host& host) {
  for (const kube::Volume& wanted : pod.spec().volumes()) {
    for (const kube::Pod& other : host.pods) {
      for (const kube::Volume& used : other.spec().volumes()) {
        if (AreOneUnsharedDisk(wanted, used)) return {"node(s) had no available disk"};
      }
    }
  }
  for (const Mount& mount : MountsOf(world, pod)) {
    if (Lists(mount.claim->spec().access_modes(), "ReadWriteOncePod") &&
        IsMounted(world, mount.claim)) {
      return {
          "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode "
          "already in-use by another pod"};
    }
  }
  return {};
}

Reasons NodeVolumeLimits(const World& world, const kube::Pod& pod, const Host& host) {
  for (const kube::CSINode::Driver& driver : host.csi_node.spec().drivers()) {
    if (!driver.allocatable().has_count()) continue;
    std::set<std::string> attached;
    for (const kube::Pod& other : host.pods) {
      attached.merge(AttachmentsOf(world, other, driver.name()));
    }
    const auto old = std::ssize(attached);
    attached.merge(AttachmentsOf(world, pod, driver.name()));
    if (std::ssize(attached) > old && std::ssize(attached) > driver.allocatable().count()) {
      return {"node(s) exceed max volume count"};
    }
  }
  return {};
}

Reasons VolumeBinding(const World& world, const kube::Pod& pod, const Host& host) {
  const std::vector<Mount> mounts = MountsOf(world, pod);
  Reasons reasons;
  if (std::ranges::any_of(mounts, [&](const Mount& mount) {
        return IsBound(mount) && !Reaches(host, *mount.volume);
      })) {
    reasons.emplace_back("node(s) didn't match PersistentVolume's node affinity");
  }
  if (!CanServeDelayedClaims(world, mounts, host)) {
    reasons.emplace_back("node(s) didn't find available persistent volumes to bind");
  }
  return reasons;
}

Reasons VolumeZone(const World& world, const kube::Pod& pod, const Host& host) {
  Labels place;  // What the node answers for each of the four keys.
  std::set<std::string> keys;
  for (const std::string level : {"zone", "region"}) {
    const std::string key = "topology.kubernetes.io/" + level;
    const std::string beta_key = "failure-domain.beta.kubernetes.io/" + level;
    keys.insert({key, beta_key});
    if (const std::string* value = Find(host.labels, key)) place[key] = place[beta_key] = *value;
    if (const std::string* value = Find(host.labels, beta_key)) place[beta_key] = *value;
  }
  if (place.empty()) return {};
  for (const Mount& mount : MountsOf(world, pod)) {
    if (!IsBound(mount)) continue;
    for (const kube::Entry& label : mount.volume->metadata().labels()) {
      if (keys.contains(label.key()) && !Lists(Split(label.value(), "__"), place[label.key()])) {
        return {"node(s) had no available volume zone"};
      }
    }
  }
  return {};
}

}  // namespace plimsoll::test::reference
