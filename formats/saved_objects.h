#pragma once

#include <functional>

#include <plimsoll/cluster/cluster.h>

namespace plimsoll {

// All that a saved cluster holds, in any format, kind by kind.
void ForEachSavedObject(
    const Cluster& cluster,
    const std::function<void(Kind, const google::protobuf::Message&)>& visit_object,
    const std::function<void(const Pod&, Symbol node_name)>& visit_pod);

}  // namespace plimsoll
