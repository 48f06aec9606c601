#pragma once

#include <memory>

#include <plimsoll/formats/read/batch.h>
#include <plimsoll/formats/read/yaml_events.h>

namespace plimsoll {

// Reads YAML front to back on one thread. Its anchors and aliases may copy `alias_bytes` in all.
std::unique_ptr<BatchSource> ConvertYaml(ByteSource bytes, YamlOrigin origin = {},
                                         std::size_t alias_bytes = limits::kAliasBytes);

}  // namespace plimsoll
