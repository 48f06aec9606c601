#pragma once

#include <plimsoll/cluster/dictionary.h>
#include <plimsoll/cluster/node_group.h>
#include <plimsoll/proto/node.pb.h>

namespace plimsoll {

// What the object says. Its size is 0 unless it has a target: members are counted later.
NodeGroup CompileNodeGroup(const kube::NodeGroup& source, Dictionary& dictionary);

}  // namespace plimsoll
