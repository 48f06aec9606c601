#pragma once

#include <cstddef>
#include <string_view>

#include <plimsoll/cluster/object_sink.h>
#include <plimsoll/formats/read/json_values.h>
#include <plimsoll/formats/read/wire_writer.h>

namespace plimsoll {

// A PodRecord whose texts are in a WireWriter that may still grow.
struct DecodedPod {
  struct Span {
    std::size_t start = 0;
    std::size_t end = 0;
  };

  PodRecord ToRecord(const WireWriter& bytes) const;

  Span namespace_name, name, uid, node_name, pinned_node, metadata, spec, status;
  Time created = kNoTime;
  Time deleted = kNoTime;
  SpecDigest digest;
};

// Throws InputError.
DecodedPod DecodePod(JsonObject pod, std::string_view default_namespace, WireWriter& out);

}  // namespace plimsoll
