#include <algorithm>
#include <optional>
#include <set>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/catalog.h>
#include <plimsoll/cloud/location.h>
#include <plimsoll/cloud/machines.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/compile/node_group.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/kubernetes_rules.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/node_group_update.h>
#include <plimsoll/engine/cluster_autoscaler/groups/found_group.h>
#include <plimsoll/engine/cluster_autoscaler/groups/spellings.h>

// Follows cluster-autoscaler/cloudprovider/aws/aws_manager.go, azure/azure_template.go and
// gce/templates.go.
namespace plimsoll {
namespace {

using Template = kube::NodeGroup::Template;

void EraseKey(auto& entries, std::string_view key) {
  EraseIf(entries, [&](const auto& each) { return each.key() == key; });
}

bool HasLabel(const Template& node, std::string_view key, std::string_view value) {
  const std::string* found = FindValue(node.labels(), key);
  return found != nullptr && *found == value;
}

// Works out a group's `spec.template` and `spec.boots` from its instance type.
class TemplateMaker {
 public:
  TemplateMaker(Cluster& cluster, Platform platform, FoundGroup& found)
      : cluster_(cluster),
        dictionary_(cluster.dictionary),
        platform_(platform),
        found_(found),
        description_(found.description),
        spec_(*description_.group.mutable_spec()),
        machine_(description_.machine) {
    machine_.spot = Lowercase(spec_.capacity_type()) == "spot";
    machine_.kubernetes_minor = MinorOfNewestKubelet(cluster).value_or(0);
    machine_.is_eks_managed =
        static_cast<bool>(found.group.member_labels.Get(dictionary_.Find(kEksGroupLabel)));
  }

  void Make() {
    // A saved group has the figures of the type that it had then.
    if (HasSize(spec_.template_()) && NamesAnotherType(spec_.template_()))
      ForgetInstanceType(spec_);
    const Node* old = NodeOfAnotherType();
    const bool has_size = HasSize(spec_.template_());
    const bool needs_boots = old != nullptr || (found_.members.empty() && !has_size);
    const std::optional<InstanceType> type = FindType(needs_boots);
    if (type && !has_size) MakeTemplate(*type);
    if (old != nullptr) {
      ChangeTypeFrom(*old, type);
    } else if (type && needs_boots) {
      MakeBoots(BootedTemplate(*type, machine_));
    }
    if (type && needs_boots) NoteGuessedPodLimit(*type);
    // A group with several instance types uses the first only while it is empty. Clear the type, so
    // that a saved cluster does not force it on the members.
    if (description_.may_launch_other_types && !found_.members.empty()) spec_.set_instance_type("");
  }

 private:
  const std::string& name() const { return found_.group.name; }
  bool IsItsType(std::string_view type) const {
    return Lowercase(type) == Lowercase(spec_.instance_type());
  }
  bool NamesAnotherType(const Template& node) const {
    const std::string* type = FindValue(node.labels(), kTypeLabel);
    return type != nullptr && !IsItsType(*type);
  }

  // Returns a present or remembered member that a new node must not be a copy of, or null.
  const Node* NodeOfAnotherType() const {
    if (description_.may_launch_other_types || NamesAnotherType(spec_.boots())) return nullptr;
    // A node without the label is of the group's type, unless `boots` says that this is new.
    const bool is_new = FindValue(spec_.boots().labels(), kTypeLabel) != nullptr;
    const auto differs = [&](const Node& node) {
      const Symbol type = InstanceTypeOf(dictionary_, node);
      return type ? !IsItsType(dictionary_[type]) : is_new;
    };
    for (const NodeId member : found_.members) {
      if (differs(cluster_.nodes[member])) return &cluster_.nodes[member];
    }
    const std::optional<Node>& last = found_.group.last_member;
    return last && differs(*last) ? &*last : nullptr;
  }

  std::optional<InstanceType> FindType(bool may_copy_a_node) {
    if (cluster_.catalog) {
      if (const InstanceType* type = cluster_.catalog->Find(spec_.instance_type())) return *type;
    }
    if (!may_copy_a_node) return std::nullopt;
    for (const Node& node : cluster_.nodes) {
      if (!IsItsType(dictionary_[InstanceTypeOf(dictionary_, node)])) continue;
      cluster_.notes.Assume(fmt::format("No catalog has {}, so it has the size of the node {}.",
                                        spec_.instance_type(), dictionary_[node.name]));
      return InstanceTypeLike(dictionary_, node);
    }
    return std::nullopt;
  }

  void MakeTemplate(const InstanceType& type) {
    Template expected = ExpectedTemplate(type, machine_);
    if (description_.is_self_managed) {
      EraseKey(*expected.mutable_labels(), "eks.amazonaws.com/capacityType");
    } else {
      for (const kube::Entry& label : spec_.node_selector()) {
        SetValue(*expected.mutable_labels(), label.key(), label.value());
      }
    }
    if (HasLabel(spec_.template_(), kGkePreemptibleLabel, "true")) {
      EraseKey(*expected.mutable_labels(), "cloud.google.com/gke-spot");
      SetValue(*expected.mutable_labels(), "cloud.google.com/gke-provisioning", "preemptible");
    }
    AddTopology(type.provider(), expected);
    if (ExpectsNoReservation(type.provider())) {
      for (const kube::Amount& amount : spec_.template_().capacity()) {
        SetAmount(*expected.mutable_allocatable(), amount.key(), amount.value().text());
      }
    }
    *spec_.mutable_template_() = Overlaid(std::move(expected), spec_.template_());
    if (platform_ == Platform::kGke && found_.members.empty()) AddGkeTaints();
  }

  // A cloud's node always has a region and a zone, whether or not a file names them.
  void AddTopology(CloudProvider provider, Template& node) {
    std::string region =
        description_.region.empty() ? RegionOfNodes(cluster_) : description_.region;
    if (spec_.zones().empty() && found_.members.empty() && provider != CloudProvider::kUnknown) {
      GuessZones(provider, region);
    }
    if (!spec_.zones().empty()) {
      for (const std::string_view key :
           {dictionary_[symbols::kZone], VolumeZoneLabelOf(provider)}) {
        if (!key.empty()) SetValue(*node.mutable_labels(), key, spec_.zones(0));
      }
      if (region.empty()) region = RegionOfZone(spec_.zones(0));
    }
    if (!region.empty()) SetValue(*node.mutable_labels(), dictionary_[symbols::kRegion], region);
  }

  void GuessZones(CloudProvider provider, const std::string& region) {
    const std::string_view key = dictionary_[symbols::kZone];
    if (FindValue(spec_.template_().labels(), key) != nullptr ||
        FindValue(spec_.node_selector(), key) != nullptr) {
      return;
    }
    if (description_.has_no_zones) {
      spec_.add_zones("0");
      return;
    }
    std::set<std::string> zones;
    for (const Node& node : cluster_.nodes) {
      if (const Symbol zone = ZoneOf(dictionary_, node)) zones.emplace(dictionary_[zone]);
    }
    if (zones.empty() && !region.empty() && provider == CloudProvider::kAws) {
      zones = {region + "a", region + "b", region + "c"};
    }
    if (zones.empty()) return;
    spec_.mutable_zones()->Assign(zones.begin(), zones.end());
    cluster_.notes.Assume(fmt::format("The input names no zones for {}, so it is taken to span {}.",
                                      name(), ListOf(zones)));
  }

  // GKE keeps pods off the nodes that most images cannot use, or should not take up.
  void AddGkeTaints() {
    Template added;
    const auto add = [&](std::string_view key, std::string_view value) {
      *added.add_taints() = TaintFromText(key, fmt::format("{}:NoSchedule", value));
    };
    const Template& node = spec_.template_();
    const auto lacks_gpus = [&](const Node& each) {
      return AmountOf(dictionary_[each.capacity], kGpu) == 0;
    };
    if (HasLabel(node, kArchLabel, "arm64") && !description_.lacks_arm_taint) {
      add(kArchLabel, "arm64");
    }
    if (machine_.windows) add("node.kubernetes.io/os", "windows");
    if (FindValue(node.capacity(), "nvidia.com/gpu") != nullptr &&
        std::ranges::any_of(cluster_.nodes, lacks_gpus)) {
      add("nvidia.com/gpu", "present");
    }
    *spec_.mutable_template_() = Overlaid(node, added);
    if (!spec_.boots().taints().empty()) *spec_.mutable_boots() = Overlaid(spec_.boots(), added);
  }

  void MakeBoots(Template booted) {
    booted.clear_labels();
    if (machine_.windows) SetValue(*booted.mutable_labels(), "kubernetes.io/os", "windows");
    if (spec_.boots().taints().empty()) booted.clear_taints();
    *spec_.mutable_boots() = Overlaid(std::move(booted), spec_.boots());
  }

  // The autoscaler goes on copying `old`, so `boots` must undo all that comes with its type.
  void ChangeTypeFrom(const Node& old, const std::optional<InstanceType>& type) {
    const Amounts& size = dictionary_[old.allocatable];
    Template booted = spec_.template_();
    if (type) {
      // The disk is a setting of the group. So is the pod limit, except on AWS.
      if (type->provider() != CloudProvider::kAws && !machine_.max_pods) {
        machine_.max_pods = static_cast<int>(AmountOf(size, kPodSlots));
      }
      booted = BootedTemplate(*type, machine_);
    } else if (!HasSize(booted) && !HasSize(spec_.boots())) {
      cluster_.notes.Warn(
          fmt::format("No --catalog says what {} is, so the new nodes of {} keep the old size.",
                      spec_.instance_type(), name()));
    }
    if (booted.capacity().empty()) *booted.mutable_capacity() = booted.allocatable();
    if (booted.allocatable().empty()) *booted.mutable_allocatable() = booted.capacity();
    for (auto* amounts : {booted.mutable_capacity(), booted.mutable_allocatable()}) {
      if (!found_.members.empty()) EraseKey(*amounts, "ephemeral-storage");
      if (HasSize(booted) && AmountOf(size, kGpu) > 0 &&
          FindValue(spec_.template_().capacity(), "nvidia.com/gpu") == nullptr &&
          FindValue(*amounts, "nvidia.com/gpu") == nullptr) {
        SetAmount(*amounts, "nvidia.com/gpu", "0");
      }
    }
    MakeBoots(std::move(booted));

    const auto relabel = [&](std::string_view key, std::string_view beta_key,
                             const std::string& value) {
      SetValue(*spec_.mutable_boots()->mutable_labels(), key, value);
      if (LabelOf(dictionary_, old, dictionary_.Find(beta_key))) {
        SetValue(*spec_.mutable_boots()->mutable_labels(), beta_key, value);
      }
    };
    relabel(kTypeLabel, kBetaTypeLabel, spec_.instance_type());
    if (const std::string* arch = FindValue(spec_.template_().labels(), kArchLabel)) {
      relabel(kArchLabel, kBetaArchLabel, *arch);
    }
  }

  void NoteGuessedPodLimit(const InstanceType& type) {
    if (type.provider() != CloudProvider::kAws || type.max_pods || machine_.max_pods) return;
    cluster_.notes.Assume(fmt::format(
        "The catalog has no max_pods for {}, so it is taken to hold 110 pods. On EKS a small type "
        "holds far fewer.",
        type.name));
  }

  Cluster& cluster_;
  const Dictionary& dictionary_;
  Platform platform_;
  const FoundGroup& found_;
  GroupDescription& description_;
  kube::NodeGroup::Spec& spec_;
  MachineOptions machine_;
};

}  // namespace

void CompleteFromInstanceType(Cluster& cluster, Platform platform, FoundGroup& found) {
  TemplateMaker(cluster, platform, found).Make();
}

}  // namespace plimsoll
