#pragma once

#include <string_view>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/object_sink.h>

#include "plimsoll/base/stop.h"

namespace plimsoll {

// Makes a Cluster from objects in any order. Of two with one name, the later counts.
class ClusterBuilder final : public ObjectSink {
 public:
  // It adds to what `start` has.
  explicit ClusterBuilder(Cluster start = {}, std::stop_token stop = {});

  void AddPod(const PodRecord& record) override;
  void AddObject(Kind kind, std::shared_ptr<const google::protobuf::Message> message,
                 std::string_view file) override;
  void NoteListed(Kind kind) override { cluster_.listed_kinds.insert(kind); }
  void Warn(std::string sentence) override { cluster_.notes.Warn(std::move(sentence)); }

  Cluster Finish() &&;

 private:
  // Where the id of the pod with that name is kept: none, if it is the first.
  PodId& NamesakeOf(const Pod& pod);
  void AddNode(const Node& node);
  void PutPodsOnNodes();
  void SeeTime(Time time) { cluster_.newest_time = std::max(cluster_.newest_time, time); }

  Cluster cluster_;
  std::stop_token stop_;
  std::size_t object_count_ = 0;
  IdVector<Symbol, NodeId> nodes_by_name_;
  // By the hash of a pod's name: with names as keys, the table would be twice as large.
  absl::flat_hash_map<std::size_t, PodId> pods_by_hash_;
};

}  // namespace plimsoll
