#pragma once

#include <memory>
#include <string>
#include <vector>

#include <plimsoll/cluster/kinds.h>
#include <plimsoll/config/change.h>

namespace plimsoll {

// An object that is to be applied: as it was written, and not yet judged in any way.
struct Manifest {
  Kind kind;
  std::shared_ptr<const google::protobuf::Message> message;  // Of the kind's type.
  std::string file;
};

struct Manifests {
  std::vector<Manifest> objects;  // In the order given.
  std::vector<std::string> warnings;
};

// A change with all that it needs from outside.
struct LoadedChange {
  Change change;
  std::string default_namespace;
  Manifests manifests;  // For --apply.
};

}  // namespace plimsoll
