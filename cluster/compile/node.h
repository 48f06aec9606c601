#pragma once

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/dictionary.h>
#include <plimsoll/proto/node.pb.h>
#include <plimsoll/proto/storage.pb.h>

namespace plimsoll {

Node CompileNode(const kube::Node& source, Dictionary& dictionary);

// A node without a name, which has only what `source` gives.
Node CompileNodeTemplate(const kube::NodeGroup::Template& source, Dictionary& dictionary);

DriversId CompileDrivers(const kube::CSINode& source, Dictionary& dictionary);

}  // namespace plimsoll
