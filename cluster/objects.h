#pragma once

#include <compare>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <tuple>
#include <variant>
#include <vector>

#include <plimsoll/base/hidden.h>
#include <plimsoll/cluster/cohort.h>
#include <plimsoll/cluster/kinds.h>
#include <plimsoll/cluster/storage.h>
#include <plimsoll/cluster/symbols.h>

namespace plimsoll {

namespace kube {
class ObjectMeta;
}

struct DeviceClaim;

struct ObjectKey {
  Kind kind = Kind::kNamespace;
  Symbol namespace_name = symbols::kEmpty;
  Symbol name = symbols::kEmpty;

  friend auto operator<=>(const ObjectKey&, const ObjectKey&) = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const ObjectKey& key) {
    // One word hashes three times as fast as three fields.
    return Hash::combine(std::move(hash), (static_cast<std::uint64_t>(key.kind) << 56) ^
                                              (std::uint64_t{key.namespace_name.index()} << 32) ^
                                              key.name.index());
  }
};

struct Workload {
  Controller owner;
  SelectorId selector;
  int replicas = 1;  // The message's count may be older: see CurrentMessage.
};

// A stored object other than a node or a pod: its message, and the model compiled from it.
struct Object {
  // The model of a Namespace or PodMetrics is its labels, of a Service or PodDisruptionBudget its
  // selector, of a CSINode its drivers, of a NodeClaim its provider ID, and of a
  // ResourceClaimTemplate its spec.
  using Model = std::variant<std::monostate, Symbol, LabelSetId, SelectorId, DriversId, Workload,
                             Claim, Volume, StorageClass, StorageCapacity, ClaimSpecId,
                             std::shared_ptr<const DeviceClaim>>;

  ObjectKey key;
  std::shared_ptr<const google::protobuf::Message> message;
  const kube::ObjectMeta* metadata = nullptr;  // Inside `message`.
  Model model;
  Symbol file;  // The source file, for errors found later. May be none.

  template <typename Message>
  const Message& As() const {
    return static_cast<const Message&>(*message);
  }
  template <typename Part>
  const Part& Get() const {
    return std::get<Part>(model);
  }
};

// Objects by key. They refer to each other by name, as in Kubernetes, so any of them can come, go
// or change alone. Lists are in an order that depends only on the input.
class Objects {
 public:
  Objects();

  // Returns null if there is none. The pointer is valid until the object is replaced or erased.
  const Object* Find(const ObjectKey& key) const;

  template <typename Part>
  const Part* FindModel(const ObjectKey& key) const {
    const Object* object = Find(key);
    return object != nullptr ? &object->Get<Part>() : nullptr;
  }

  std::vector<const Object*> OfKind(Kind kind) const {
    return Between({kind, Symbol(0), Symbol(0)}, {kind, Symbol(), Symbol()});
  }

  std::vector<const Object*> InNamespace(Kind kind, Symbol namespace_name) const {
    return Between({kind, namespace_name, Symbol(0)}, {kind, namespace_name, Symbol()});
  }

  // The PersistentVolumes whose `claimRef` names this claim. If both are none, those that have
  // none.
  std::vector<const Object*> VolumesOf(Symbol claim_namespace, Symbol claim_name) const {
    return Referring({Kind::kPersistentVolume, claim_namespace, claim_name});
  }
  std::vector<const Object*> NodeClaimsOf(Symbol provider_id) const {
    return Referring({Kind::kNodeClaim, symbols::kEmpty, provider_id});
  }

  int& ReplicasOf(const ObjectKey& key);

  // Sets the object under `key`, or erases it, and returns what was there.
  std::optional<Object> Exchange(const ObjectKey& key, std::optional<Object> object);

 private:
  std::vector<const Object*> Between(const ObjectKey& first, const ObjectKey& last) const;
  std::vector<const Object*> Referring(const ObjectKey& reference) const;

  struct Tables;
  Hidden<Tables> tables_;
  std::set<ObjectKey> order_;
  // For each PersistentVolume and NodeClaim: its kind with the name that it refers to, and its own
  // name.
  std::set<std::pair<ObjectKey, Symbol>> references_;
};

}  // namespace plimsoll
