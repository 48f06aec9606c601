#include <utility>

#include <absl/container/node_hash_map.h>

#include <plimsoll/cluster/objects.h>

namespace plimsoll {

namespace {

std::optional<std::pair<ObjectKey, Symbol>> ReferenceOf(const Object& object) {
  const ObjectKey& key = object.key;
  if (const auto* volume = std::get_if<Volume>(&object.model)) {
    const Symbol in = volume->claim_name ? volume->claim_namespace : Symbol();
    return {{{key.kind, in, volume->claim_name}, key.name}};
  }
  if (const auto* provider_id = std::get_if<Symbol>(&object.model))
    return {{{key.kind, symbols::kEmpty, *provider_id}, key.name}};
  return std::nullopt;
}

}  // namespace

struct Objects::Tables {
  absl::node_hash_map<ObjectKey, Object> objects;
};

Objects::Objects() = default;

const Object* Objects::Find(const ObjectKey& key) const {
  const auto found = tables_->objects.find(key);
  return found == tables_->objects.end() ? nullptr : &found->second;
}

int& Objects::ReplicasOf(const ObjectKey& key) {
  return std::get<Workload>(tables_->objects.at(key).model).replicas;
}

std::optional<Object> Objects::Exchange(const ObjectKey& key, std::optional<Object> object) {
  auto old = tables_->objects.extract(key);
  if (const auto reference = old ? ReferenceOf(old.mapped()) : std::nullopt)
    references_.erase(*reference);
  if (object) {
    if (const auto reference = ReferenceOf(*object)) references_.insert(*reference);
    tables_->objects.emplace(key, std::move(*object));
    order_.insert(key);
  } else {
    order_.erase(key);
  }
  return old ? std::optional(std::move(old.mapped())) : std::nullopt;
}

std::vector<const Object*> Objects::Between(const ObjectKey& first, const ObjectKey& last) const {
  std::vector<const Object*> found;
  for (auto at = order_.lower_bound(first); at != order_.end() && *at < last; ++at) {
    found.push_back(Find(*at));
  }
  return found;
}

std::vector<const Object*> Objects::Referring(const ObjectKey& reference) const {
  std::vector<const Object*> found;
  for (auto at = references_.lower_bound({reference, Symbol(0)});
       at != references_.end() && at->first == reference; ++at) {
    found.push_back(Find({reference.kind, symbols::kEmpty, at->second}));
  }
  return found;
}

}  // namespace plimsoll
