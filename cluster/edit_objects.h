#pragma once

#include <concepts>
#include <memory>
#include <utility>

#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// Creates or replaces an object of a cluster that is in no snapshot.
inline void StoreObject(Cluster& cluster, Kind kind,
                        std::shared_ptr<const google::protobuf::Message> message,
                        Symbol file = {}) {
  Object object = CompileObject(kind, std::move(message), cluster.dictionary);
  object.file = file;
  const ObjectKey key = object.key;
  cluster.objects.Exchange(key, std::move(object));
}
template <std::derived_from<google::protobuf::Message> Message>
void StoreObject(Cluster& cluster, Kind kind, Message message) {
  StoreObject(cluster, kind, std::make_shared<const Message>(std::move(message)));
}

// Creates or replaces an object, and returns it.
template <typename Message>
const Object& Put(Snapshot& snapshot, Kind kind, Message message) {
  Object object = CompileObject(kind, std::make_shared<const Message>(std::move(message)),
                                snapshot.dictionary());
  const ObjectKey key = object.key;
  if (const Object* old = snapshot.objects().Find(key)) object.file = old->file;
  snapshot.PutObject(std::move(object));
  return *snapshot.objects().Find(key);
}

// Applies `edit` to a copy of the object's message and stores the result. Invalidates `object`.
template <typename Message>
const Object& Edit(Snapshot& snapshot, const Object& object, auto edit) {
  Message message = static_cast<const Message&>(*CurrentMessage(object));
  edit(message);
  return Put(snapshot, object.key.kind, std::move(message));
}

}  // namespace plimsoll
