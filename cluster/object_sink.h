#pragma once

#include <memory>
#include <string_view>

#include <plimsoll/base/time.h>
#include <plimsoll/cluster/kinds.h>
#include <plimsoll/cluster/pod.h>

namespace plimsoll {

// A pod as a reader hands it over: what is its own, and apart from that the three parts that it
// probably shares with others, serialised. Most of a dump is pods, and this way all that a pod
// costs is three hash look-ups. The views are good only during the call.
struct PodRecord {
  std::string_view namespace_name;
  std::string_view name;
  std::string_view uid;
  std::string_view node_name;
  std::string_view pinned_node;
  Time created = kNoTime;
  Time deleted = kNoTime;
  SpecDigest digest;

  std::string_view metadata;  // A kube::ObjectMeta with the namespace, but none of the rest above.
  std::string_view spec;      // A kube::PodSpec without `node_name` or the affinity that pins it.
  std::string_view status;    // A kube::PodStatus.
};

// Takes objects from a reader, in the input's order and on one thread at a time. May throw
// InputError, to which the reader adds the file and the object.
class ObjectSink {
 public:
  virtual ~ObjectSink() = default;

  virtual void AddPod(const PodRecord& pod) = 0;
  // Any kind but Pod. `message` is of the kind's type.
  virtual void AddObject(Kind kind, std::shared_ptr<const google::protobuf::Message> message,
                         std::string_view file) = 0;
  // The input has a whole list of the kind, even if an empty one.
  virtual void NoteListed(Kind /*kind*/) {}
  virtual void Warn(std::string sentence) = 0;
};

}  // namespace plimsoll
