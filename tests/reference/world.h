#pragma once

#include <map>
#include <string>
#include <vector>

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/proto/node.pb.h>
#include <plimsoll/proto/pod.pb.h>

// kube-scheduler's filters as plainly as they can be put: objects, strings and loops, with no
// index and no cache. Property tests hold the real PredicateChecker to them.
namespace plimsoll::test::reference {

using Labels = std::map<std::string, std::string>;

// A node, and the pods that hold room on it.
struct Host {
  kube::Node node;
  Labels labels;
  kube::CSINode csi_node;
  std::vector<kube::Pod> pods;
};

// Claims go by "namespace/name", and the rest by name.
struct World {
  std::map<std::string, Host> hosts;
  std::map<std::string, Labels> namespaces;
  std::map<std::string, kube::PersistentVolumeClaim> claims;
  std::map<std::string, kube::PersistentVolume> volumes;
  std::map<std::string, kube::StorageClass> storage_classes;
};

// It reads only the cluster's plain data, and none of a Snapshot's indexes.
World WorldOf(const Cluster& cluster, PodId without = {});
// As it would be while pending.
kube::Pod PodOf(const Cluster& cluster, PodId id);

// `entries` are kube::Entry or kube::Annotation.
Labels LabelsOf(const auto& entries) {
  Labels labels;
  for (const auto& entry : entries) labels[entry.key()] = entry.value();
  return labels;
}

// Null if there is none.
template <typename Value>
const Value* Find(const std::map<std::string, Value>& map, const std::string& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace plimsoll::test::reference
