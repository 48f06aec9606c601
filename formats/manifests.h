#pragma once

#include <string>

#include <plimsoll/cluster/manifest.h>
#include <plimsoll/formats/reader.h>

namespace plimsoll {

// Reads what ReadPath does, for --apply. Throws InputError.
Manifests ReadManifests(const Change& change, const ReadOptions& options = {});

}  // namespace plimsoll
