#include "reference/world.h"

#include <plimsoll/cluster/export.h>

namespace plimsoll::test::reference {

kube::Pod PodOf(const Cluster& cluster, PodId id) {
  return ExportPod(cluster.dictionary, cluster.pods[id], Symbol());
}

World WorldOf(const Cluster& cluster, PodId without) {
  World world;
  for (const NodeId id : cluster.nodes.ids()) {
    if (cluster.nodes[id].removed) continue;
    Host& host = world.hosts[cluster.NameOf(id)];
    host.node = ExportNode(cluster.dictionary, cluster.nodes[id]);
    host.labels = LabelsOf(host.node.metadata().labels());
    host.csi_node = ExportCsiNode(cluster.dictionary, cluster.nodes[id]);
  }
  for (const PodId id : cluster.pods.ids()) {
    if (id == without || cluster.pods[id].state != Pod::State::kBound) continue;
    world.hosts.at(cluster.NameOf(cluster.pods[id].node)).pods.push_back(PodOf(cluster, id));
  }
  for (const Object* each : cluster.objects.OfKind(Kind::kNamespace)) {
    world.namespaces[each->metadata->name()] = LabelsOf(each->metadata->labels());
  }
  for (const Object* each : cluster.objects.OfKind(Kind::kPersistentVolumeClaim)) {
    world.claims[each->metadata->namespace_() + "/" + each->metadata->name()] =
        each->As<kube::PersistentVolumeClaim>();
  }
  for (const Object* each : cluster.objects.OfKind(Kind::kPersistentVolume)) {
    world.volumes[each->metadata->name()] = each->As<kube::PersistentVolume>();
  }
  for (const Object* each : cluster.objects.OfKind(Kind::kStorageClass)) {
    world.storage_classes[each->metadata->name()] = each->As<kube::StorageClass>();
  }
  return world;
}

}  // namespace plimsoll::test::reference
