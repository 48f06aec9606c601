#pragma once

#include <filesystem>

#include <plimsoll/engine/simulation/scenario.h>
#include <plimsoll/formats/read/byte_source.h>
#include <plimsoll/formats/reader.h>

namespace plimsoll {

// Reads a Scenario object, and its loads, trace and manifests, whose paths start from `folder`.
// `name` stands for the file in messages. Throws InputError.
Scenario ReadScenario(ByteSource bytes, const std::string& name,
                      const std::filesystem::path& folder, const ReadOptions& options);

// Reads the scenario's loads and trace again, with another `file`. That is {"trace", PATH}, or
// {"load", PATH} in place of every load's file. Throws InputError.
void ReplaceTimedFile(Scenario& scenario, const Setting& file, const ReadOptions& options);

// Whether a name that a sweep varies decides what work there is, so that combinations that differ
// in it do not compete.
inline bool NamesWork(std::string_view name) {
  return name == "scenario" || name == "trace" || name == "load";
}

}  // namespace plimsoll
