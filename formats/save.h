#pragma once

#include <string>

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/formats/write/emitter.h>

namespace plimsoll {

// Writes all that Plimsoll keeps of a cluster, node groups included, as a Kubernetes List that
// reads back as the same cluster.
void WriteCluster(const Cluster& cluster, TextFormat format, ByteSink sink);

// One object, whose message is of the kind's type.
std::string JsonOfObject(Kind kind, const google::protobuf::Message& message);

// Throws InputError unless the name's ending, before any .gz, is that of a format.
void CheckSavePath(const std::string& path);

// The same into a file, atomically; for a name in .plim, as a binary snapshot. Throws InputError.
void SaveCluster(const Cluster& cluster, const std::string& path);

}  // namespace plimsoll
