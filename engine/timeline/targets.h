#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/cluster/snapshot.h>

// What the names that users type refer to. Each throws InputError, with the nearest name, if that
// is nothing.
namespace plimsoll {

// "KIND/[NAMESPACE/]NAME", with kubectl's spellings of kinds. The object need not exist.
ObjectKey ParseObjectKey(Dictionary& dictionary, std::string_view text,
                         std::string_view default_namespace);

// The same, of an Object that exists.
const Object& FindObject(Snapshot& snapshot, std::string_view text,
                         std::string_view default_namespace);

// "[pod/][NAMESPACE/]NAME".
PodId FindPod(const Snapshot& snapshot, std::string_view text, std::string_view default_namespace);

NodeGroupId FindGroup(const Snapshot& snapshot, std::string_view name);

struct NodeTargets {
  std::vector<NodeId> nodes;
  Selector selector;  // It matches them, and any new node that would be among them.
};

// A node's name, several with commas between, or a label selector.
NodeTargets FindNodes(Snapshot& snapshot, std::string_view text);
// The same where nodes come and go: there may be none, as long as the input knows the words.
NodeTargets FindNodesIfAny(Snapshot& snapshot, std::string_view text);

}  // namespace plimsoll
