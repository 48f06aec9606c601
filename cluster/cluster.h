#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/notes.h>
#include <plimsoll/cluster/dictionary.h>
#include <plimsoll/cluster/node_group.h>
#include <plimsoll/cluster/objects.h>

namespace plimsoll {

class Catalog;

// A cluster as plain data. A copy is independent of the original, and cheap for its size: the two
// share every text, message and interned value. To ask or change anything, give one to a Snapshot.
struct Cluster {
  Dictionary dictionary;
  IdVector<NodeId, Node> nodes;
  IdVector<PodId, Pod> pods;
  Objects objects;
  // Empty until DiscoverNodeGroups, since flags have a say in them.
  IdVector<NodeGroupId, NodeGroup> groups;
  std::shared_ptr<const Catalog> catalog;  // May be null.
  // The input has every object of these kinds, so where it has none, neither has the cluster.
  std::set<Kind> listed_kinds;

  // The latest creation or condition time in the input.
  Time newest_time = kNoTime;
  Notes notes;

  // Whether a pod serves: a rollout and a disruption budget count on it.
  bool IsAvailable(const Pod& pod) const {
    return pod.IsActive() && pod.status && dictionary[pod.status].ready;
  }

  // "namespace/name".
  std::string NameOf(PodId pod) const;
  std::string NameOf(NodeId node) const { return std::string(dictionary[nodes[node].name]); }
  // "Kind/namespace/name", or "Kind/name".
  std::string NameOf(const ObjectKey& key) const;

  // Calls `work`, and places any InputError from it in `object` and its file.
  decltype(auto) WithinObject(const Object& object, auto work) const {
    try {
      return work();
    } catch (InputError& error) {
      error.InObject(NameOf(object.key)).InFile(dictionary[object.file]);
      throw;
    }
  }
};

// "Kind/namespace/name", less whichever parts are empty.
std::string ObjectName(std::string_view kind, std::string_view namespace_name,
                       std::string_view name);

}  // namespace plimsoll
