#include <algorithm>
#include <limits>
#include <set>
#include <tuple>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/cluster_autoscaler/groups/spellings.h>
#include <plimsoll/engine/cluster_autoscaler/template_provider.h>
#include <plimsoll/processors/podlist/currently_drained_nodes.h>
#include <plimsoll/processors/podlist/filter_out_expendable.h>
#include <plimsoll/proto/workload.pb.h>

// Follows cluster-autoscaler/processors/nodeinfosprovider/mixed_nodeinfos_processor.go.
namespace plimsoll {
namespace {

constexpr std::size_t kNoLimit = std::numeric_limits<std::size_t>::max();

// The static pod that providers put on their templates, whether or not real nodes have one.
CohortId KubeProxyCohort(Dictionary& dictionary) {
  constexpr int kSystemCriticalPriority = 2'000'000'000;
  kube::ObjectMeta metadata;
  metadata.set_namespace_("kube-system");
  SetValue(*metadata.mutable_annotations(), "kubernetes.io/config.mirror", "template");
  SetValue(*metadata.mutable_labels(), "component", "kube-proxy");
  kube::PodSpec spec;
  spec.set_priority(kSystemCriticalPriority);
  SetAmount(*spec.add_containers()->mutable_resources()->mutable_requests(), "cpu", "100m");
  return InternCohort(dictionary, std::move(metadata), std::move(spec));
}

}  // namespace

TemplateProvider::TemplateProvider(Snapshot& snapshot, NodeInspector& inspector,
                                   const AutoscalerOptions& options, std::uint64_t seed)
    : snapshot_(snapshot), inspector_(inspector), options_(options), seed_(seed) {
  for (const NodeGroupId id : snapshot.groups()) {
    const NodeGroup& group = snapshot.group(id);
    if (!group.last_member) continue;
    NodeTemplate made{.node = Sanitised(*group.last_member)};
    made.node.group = id;
    for (const CohortId cohort : group.last_member_pods) made.pods.push_back(DaemonPod(cohort));
    remembered_->Reach(id) = std::move(made);
  }
}

void TemplateProvider::StoreMemory() {
  const ClusterState state =
      ClusterStateOf(snapshot_, inspector_, options_, Present().AfterAllWaits());
  Dictionary& dictionary = snapshot_.dictionary();
  for (const NodeGroupId id : snapshot_.groups()) {
    NodeGroup group = snapshot_.group(id);
    group.last_member.reset();
    group.last_member_pods.clear();
    const std::optional<NodeTemplate>& remembered = remembered_->Reach(id);
    if (remembered && state.groups[id].usable.empty()) {
      LabelSet labels = dictionary[remembered->node.labels];
      labels.Erase(symbols::kTemplateNode);
      group.last_member.emplace(remembered->node).labels = dictionary.Intern(std::move(labels));
      for (const Pod& pod : remembered->pods) group.last_member_pods.push_back(pod.cohort);
    }
    snapshot_.UpdateGroup(id, std::move(group));
  }
}

Pod TemplateProvider::DaemonPod(CohortId cohort) {
  Dictionary& dictionary = snapshot_.dictionary();
  const Symbol owner = dictionary[cohort].controller.name;
  return {.stem = owner ? dictionary[owner] : "static",
          .cohort = cohort,
          .status = RunningStatus(dictionary),
          .state = Pod::State::kBound};
}

std::vector<NodeId> TemplateProvider::TemplateCandidates(const GroupState& group, Present now,
                                                         std::size_t most) {
  const Dictionary& dictionary = snapshot_.dictionary();
  std::vector<NodeId> candidates;
  std::set<std::tuple<Symbol, Symbol, TaintsId>> kinds;
  for (std::size_t step = 0; step < group.usable.size(); ++step) {
    const NodeId member = group.usable[(seed_ + step) % group.usable.size()];
    const Node& node = snapshot_.node(member);
    if (!now.IsPast(TrustedFrom(node))) continue;
    if (options_.rules.avoids_draining_templates && IsBeingDrained(dictionary, node)) continue;
    const auto kind = std::tuple(ZoneOf(dictionary, node), InstanceTypeOf(dictionary, node),
                                 inspector_.LastingTaints(node.taints));
    if (kinds.insert(kind).second) candidates.push_back(member);
    if (candidates.size() == most) break;
  }
  return candidates;
}

std::size_t TemplateProvider::CountVariants(const ClusterState& state, Present now) {
  std::size_t variants = 1;
  for (const GroupState& group : state.groups) {
    variants = std::max(variants, TemplateCandidates(group, now, kNoLimit).size());
  }
  return variants;
}

Templates TemplateProvider::Make(const ClusterState& state, Present now, std::size_t variant) {
  Templates templates;
  for (const NodeGroupId id : snapshot_.groups()) {
    const GroupState& group = state.groups[id];
    std::optional<NodeTemplate>& remembered = remembered_->Reach(id);
    if (const std::vector<NodeId> kinds = TemplateCandidates(group, now, variant + 1);
        !kinds.empty()) {
      remembered = FromMember(kinds[variant % kinds.size()]);
    }
    templates.Add(remembered);
    if (remembered) continue;
    if (IsNodeGroup(snapshot_, id) && snapshot_.group(id).template_node) {
      templates.back() = FromSpec(id);
    } else if (!group.usable.empty()) {
      templates.back() = FromMember(group.usable.front());
    } else if (const NodeId member =
                   group.member_count > 0 ? MemberWithStartupTaint(id) : NodeId()) {
      // The real autoscaler asks its provider, whose answer this member is the best guess at.
      templates.back() = FromMember(member);
    }
  }
  return templates;
}

// A member that would be usable but for a startup taint. None if there is no such member.
NodeId TemplateProvider::MemberWithStartupTaint(NodeGroupId group) {
  for (const NodeId member : snapshot_.MembersOf(group)) {
    Node started = snapshot_.node(member);
    started.taints = inspector_.TaintsOnceStarted(started.taints);
    if (inspector_.HealthOf(started, Present()) == NodeHealth::kUsable) return member;
  }
  return {};
}

Node TemplateProvider::Sanitised(Node node) {
  node.name = node.hostname = {};
  node.deleted = kNoTime;
  node.taints = inspector_.LastingTaints(node.taints);
  node.images = ImagesId(0);
  node.drivers = DriversId(0);  // A node that does not exist has no CSINode, and so no limits.
  if (options_.rules.labels_templates) {
    Dictionary& dictionary = snapshot_.dictionary();
    LabelSet labels = dictionary[node.labels];
    labels.Set(symbols::kTemplateNode, symbols::Of("true"));
    node.labels = dictionary.Intern(std::move(labels));
  }
  return node;
}

NodeTemplate TemplateProvider::FromMember(NodeId member) {
  NodeTemplate made{.node = Sanitised(snapshot_.node(member)),
                    .member = snapshot_.node(member).name};
  const bool follows_snapshot = options_.rules.templates_follow_snapshot;
  for (const PodId pod : snapshot_.PodsOn(member)) {
    const Cohort& cohort = snapshot_.cohort(pod);
    const bool is_hidden =
        follows_snapshot && IsExpendable(*cohort.shape, options_.expendable_pods_priority_cutoff);
    if (cohort.IsItsNodesOwn() && !snapshot_.pod(pod).IsTerminating() && !is_hidden) {
      made.pods.push_back(snapshot_.pod(pod));
    }
  }
  if (options_.force_daemon_sets || options_.rules.expects_critical_daemons) {
    AddMissingDaemons(made, /*only_critical=*/!options_.force_daemon_sets);
  }
  return made;
}

NodeTemplate TemplateProvider::FromSpec(NodeGroupId group) {
  Dictionary& dictionary = snapshot_.dictionary();
  NodeTemplate made{.node = Sanitised(snapshot_.group(group).template_node.value_or(Node()))};
  made.node.group = group;
  if (snapshot_.group(group).expects_kube_proxy) {
    if (!kube_proxy_) kube_proxy_ = KubeProxyCohort(dictionary);
    made.imagined = kube_proxy_;
    made.pods.push_back(DaemonPod(kube_proxy_));
  }
  AddMissingDaemons(made, /*only_critical=*/false);

  LabelSet labels = dictionary[made.node.labels];
  for (const auto& [key, old_key] : {std::pair(symbols::kInstanceType, symbols::kBetaInstanceType),
                                     std::pair(symbols::kZone, symbols::kBetaZone),
                                     std::pair(symbols::kRegion, symbols::kBetaRegion)}) {
    if (const Symbol value = labels.Get(key)) labels.Set(old_key, value);
  }
  made.node.labels = dictionary.Intern(std::move(labels));
  return made;
}

void TemplateProvider::AddMissingDaemons(NodeTemplate& node_template, bool only_critical) {
  Dictionary& dictionary = snapshot_.dictionary();
  if (std::exchange(daemons_version_, snapshot_.object_version()) != snapshot_.object_version()) {
    daemons_.clear();
    for (const Object* daemon_set : snapshot_.objects().OfKind(Kind::kDaemonSet)) {
      if (!PodTemplateOf(*daemon_set).spec().node_name().empty()) continue;
      const CohortId id = TemplateCohort(snapshot_.cluster(), dictionary, *daemon_set);
      daemons_.push_back(
          {id, dictionary[id].priority_class == symbols::Of("system-node-critical") &&
                   dictionary[id].shape->may_preempt});
    }
  }

  Node named = node_template.node;
  named.name = named.hostname = symbols::Nameless(NodeId(0));
  for (const Daemon& daemon : daemons_) {
    const Cohort& wanted = dictionary[daemon.cohort];
    const auto is_its_pod = [&](const Pod& pod) {
      const Cohort& cohort = dictionary[pod.cohort];
      return cohort.controller.kind == Kind::kDaemonSet &&
             cohort.controller.name == wanted.controller.name &&
             cohort.namespace_name == wanted.namespace_name;
    };
    if ((only_critical && !daemon.is_critical) || !WantsDaemon(dictionary, *wanted.shape, named) ||
        std::ranges::any_of(node_template.pods, is_its_pod)) {
      continue;
    }
    node_template.pods.push_back(DaemonPod(daemon.cohort));
  }
}

}  // namespace plimsoll
