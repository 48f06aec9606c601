#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/processors/podlist/pod_list_processor.h>

#include "support/builders.h"

namespace plimsoll::test {

using Names = std::vector<std::string>;

// Reads JSON or YAML as if from the file "test.yaml". Throws InputError.
Cluster ReadCluster(std::string text);

// For the functions of api.h:
//
//   Plan(ClusterOf({AGroup("general"), APod("web").Cpu("1").Times(5), Yaml{"kind: ..."}}))
Cluster ClusterOf(std::initializer_list<Yaml> objects);

// What the InputError from `work` says, or "no error".
std::string ErrorOf(const std::function<void()>& work);

// A small world in a Snapshot, with its node groups found. Pods go by their names alone.
class TestCluster {
 public:
  TestCluster(std::initializer_list<Yaml> objects) : TestCluster(ClusterOf(objects)) {}
  explicit TestCluster(Cluster cluster);

  Snapshot& snapshot() { return snapshot_; }

  // These throw std::out_of_range if there is none.
  PodId pod(std::string_view name) const;
  NodeId node(std::string_view name) const;

  Names NamesOf(const PodList& pods) const;
  Names PodsOn(std::string_view node_name) const {
    return NamesOf(snapshot_.PodsOn(node(node_name)));
  }
  PodList Pending() const { return snapshot_.pending_pods().ToVector(); }
  // What `processor` leaves of the pending pods. Its changes to the snapshot stay.
  Names PendingAfter(PodListProcessor&& processor);

 private:
  Snapshot snapshot_;
};

}  // namespace plimsoll::test
