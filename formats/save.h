#pragma once

#include <string>

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/formats/write/emitter.h>

namespace plimsoll {

// Writes all that Plimsoll keeps of a cluster, node groups included, as a Kubernetes List that
// reads back as the same cluster.
void WriteCluster(const Cluster& cluster, TextFormat format, ByteSink sink);

// By the name's ending, before any .gz. Throws InputError.
TextFormat FormatOfPath(const std::string& path);

// The same into a file, atomically. Throws InputError.
void SaveCluster(const Cluster& cluster, const std::string& path);

}  // namespace plimsoll
