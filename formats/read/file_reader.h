#pragma once

#include <cstddef>
#include <string>

#include <plimsoll/formats/read/byte_source.h>
#include <plimsoll/formats/reader.h>

namespace plimsoll {

// What to do about a document that is no Kubernetes object.
enum class Strays : std::uint8_t { kRefuse, kWarn };

// One thread cuts the bytes into batches, all of them decode those, and one at a time hands the
// objects to the sink in the file's order. Returns how many objects there were.
std::size_t ReadFile(ByteSource bytes, const std::string& name, Strays strays, ObjectSink& sink,
                     const ReadOptions& options);

}  // namespace plimsoll
