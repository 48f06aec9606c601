#include "support/random_walk.h"

#include <plimsoll/cluster/compile/node.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/export.h>
#include <plimsoll/cluster/kept_pod.h>

#include "support/random_objects.h"
#include "support/test_cluster.h"

namespace plimsoll::test {
namespace {

std::string RandomStart() {
  Dice dice = DrawDice(1, 1).front();
  std::string text = RandomSurroundings(dice).text;
  const auto add = [&](const Yaml& object) { text += object.text; };
  int node_count = 0;
  for (Dice& each : DrawDice(2, 6)) {
    const std::string name = "n" + std::to_string(node_count++);
    add(RandomNode(each, name));
    add(RandomCsiNode(each, name));
  }
  int serial = 0;
  for (Dice& each : DrawDice(1, 10)) {
    const std::string name = "p" + std::to_string(serial++);
    AnObject pod = RandomPod(each, name);
    for (int replica = each.Between(1, 3); replica > 0; --replica) {
      AnObject copy = pod;
      copy.Named(name + "-" + std::to_string(replica));
      if (each.OneIn(3)) {
        copy.Put("spec", "nodeName", "n" + std::to_string(each.Between(0, node_count - 1)));
        if (each.OneIn(6)) copy.Terminating();
      }
      add(copy);
    }
  }
  return text;
}

// Nodes are judged 64 at a time, so these few are put on both sides of such a boundary.
Cluster Straddling(Cluster cluster) {
  constexpr std::size_t kGap = kWordBits - 2;
  IdVector<NodeId, Node> nodes;
  for (std::size_t i = 0; i < kGap; ++i) nodes.Add({.removed = true});
  for (const Node& node : cluster.nodes) nodes.Add(node);
  cluster.nodes = std::move(nodes);
  for (Pod& pod : cluster.pods) {
    if (pod.node) pod.node = NodeId(pod.node.index() + kGap);
  }
  return cluster;
}

Node CompiledInto(Dictionary& dictionary, const Yaml& yaml) {
  const Cluster other = ReadCluster(yaml.text);
  return CompileNode(ExportNode(other.dictionary, other.nodes[NodeId(0)]), dictionary);
}

CohortId CohortIn(Dictionary& dictionary, const Yaml& yaml) {
  const Cluster other = ReadCluster(yaml.text);
  const kube::Pod pod = ExportPod(other.dictionary, other.pods[PodId(0)], Symbol());
  return InternCohort(dictionary, pod.metadata(), pod.spec());
}

}  // namespace

RandomWalk::RandomWalk(Listener listener) : listener_(std::move(listener)), story_(RandomStart()) {
  snapshot_.emplace(Straddling(ReadCluster(story_)));
}

RandomWalk::~RandomWalk() {
  while (!trials_.empty()) trials_.pop_back();
}

void RandomWalk::Step(Dice& dice) {
  const int roll = dice.Between(1, 20);
  if (roll <= 10) {
    ChangePods(dice);
  } else if (roll <= 14) {
    ChangeNodes(dice);
  } else if (roll <= 15) {
    ChangeObjects(dice);
  } else {
    BeginOrEndTrial(dice);
  }
}

void RandomWalk::ChangePods(Dice& dice) {
  const Cluster& cluster = snapshot_->cluster();
  const PodId id(
      static_cast<std::size_t>(dice.Between(0, static_cast<int>(cluster.pods.size()) - 1)));
  Pod pod = snapshot_->pod(id);
  if (pod.state == Pod::State::kGone || dice.OneIn(6)) {
    const std::string name = "new" + std::to_string(++serial_);
    const Yaml yaml = RandomPod(dice, name);
    Tell("add the pod " + yaml.text);
    snapshot_->AddPod({.stem = snapshot_->dictionary().Keep(name),
                       .cohort = CohortIn(snapshot_->dictionary(), yaml),
                       .status = NewPodStatus(snapshot_->dictionary())});
  } else if (dice.OneIn(8)) {
    Tell("remove " + pod.Name());
    snapshot_->RemovePod(id);
  } else if (!pod.node) {
    const NodeId node = dice.From(snapshot_->nodes().ToVector());
    Tell("bind " + pod.Name() + " to " + cluster.NameOf(node));
    snapshot_->Bind(id, node);
  } else if (dice.OneIn(4)) {
    Tell("terminate " + pod.Name());
    pod.deleted = Time();
    snapshot_->UpdatePod(id, pod);
  } else {
    Tell("unbind " + pod.Name());
    snapshot_->Unbind(id);
  }
}

void RandomWalk::ChangeNodes(Dice& dice) {
  const NodeId id = dice.From(snapshot_->nodes().ToVector());
  const std::string name = snapshot_->cluster().NameOf(id);
  if (snapshot_->nodes().Count() > 1 && dice.OneIn(3)) {
    Tell("remove " + name);
    snapshot_->RemoveNode(id);
  } else if (dice.OneIn(2)) {
    const Yaml yaml = RandomNode(dice, name);
    Tell("update the node " + yaml.text);
    snapshot_->UpdateNode(id, CompiledInto(snapshot_->dictionary(), yaml));
  } else {
    const Yaml yaml = RandomNode(dice, "new" + std::to_string(++serial_));
    Tell("add the node " + yaml.text);
    snapshot_->AddNode(CompiledInto(snapshot_->dictionary(), yaml));
  }
}

void RandomWalk::ChangeObjects(Dice& dice) {
  const Cluster other = ReadCluster(RandomSurroundings(dice).text);
  const Kind kind = dice.From(std::vector{Kind::kNamespace, Kind::kNamespace, Kind::kStorageClass,
                                          Kind::kPersistentVolumeClaim, Kind::kPersistentVolume});
  for (const Object* each : other.objects.OfKind(kind)) {
    const Object object = CompileObject(kind, each->message, snapshot_->dictionary());
    if (kind != Kind::kNamespace && dice.OneIn(8)) {
      Tell("erase " + other.NameOf(each->key));
      snapshot_->EraseObject(object.key);
    } else {
      Tell("put " + each->message->ShortDebugString());
      snapshot_->PutObject(object);
    }
  }
}

void RandomWalk::BeginOrEndTrial(Dice& dice) {
  if (trials_.empty() || dice.OneIn(3)) {
    Tell("begin a trial");
    if (listener_.before_trial) listener_.before_trial();
    trials_.push_back(std::make_unique<Snapshot::Trial>(*snapshot_));
    return;
  }
  const bool commits = dice.OneIn(4);
  Tell(commits ? "commit" : "revert");
  if (commits) trials_.back()->Commit();
  trials_.pop_back();
  if (listener_.after_trial) listener_.after_trial(commits);
}

}  // namespace plimsoll::test
