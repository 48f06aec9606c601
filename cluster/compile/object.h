#pragma once

#include <memory>

#include <plimsoll/cluster/dictionary.h>
#include <plimsoll/cluster/objects.h>

namespace plimsoll {

// `message` is of the kind's type, and its metadata has a namespace if the kind has them.
Object CompileObject(Kind kind, std::shared_ptr<const google::protobuf::Message> message,
                     Dictionary& dictionary);

// Its message, with the replicas that it has now. An HPA changes those so often that a new message
// for each change would take most of a simulation's time.
std::shared_ptr<const google::protobuf::Message> CurrentMessage(const Object& object);

// Field 1 of every kind's message.
const kube::ObjectMeta& MetadataOf(const google::protobuf::Message& message);
kube::ObjectMeta& MutableMetadataOf(google::protobuf::Message& message);

}  // namespace plimsoll
