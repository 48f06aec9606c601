#pragma once

#include <string_view>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/proto/component_config.pb.h>

namespace plimsoll::admission {

using Settings = kube::AdmissionConfiguration::Settings;

// What the AdmissionConfiguration has for a plugin; empty if nothing. Warns of settings that are in
// a file of their own, which is a path on the API server's machine.
const Settings& SettingsOf(Snapshot& snapshot, std::string_view plugin);

}  // namespace plimsoll::admission
