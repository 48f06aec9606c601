#include <utility>

#include <plimsoll/cluster/objects.h>

namespace plimsoll {

const Object* Objects::Find(const ObjectKey& key) const {
  const auto found = objects_.find(key);
  return found == objects_.end() ? nullptr : &found->second;
}

int& Objects::ReplicasOf(const ObjectKey& key) {
  return std::get<Workload>(objects_.at(key).model).replicas;
}

std::optional<Object> Objects::Exchange(const ObjectKey& key, std::optional<Object> object) {
  auto old = objects_.extract(key);
  if (object) {
    objects_.emplace(key, std::move(*object));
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

}  // namespace plimsoll
