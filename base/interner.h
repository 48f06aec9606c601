#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/hash/hash.h>

#include <plimsoll/base/id.h>

namespace plimsoll {

// A struct that ties its members in `Fields()` is compared and hashed by them.
template <typename T>
concept HasFields = requires(const T& value) { value.Fields(); };

template <HasFields T>
bool operator==(const T& left, const T& right) {
  return left.Fields() == right.Fields();
}

template <typename Hash, HasFields T>
Hash AbslHashValue(Hash hash, const T& value) {
  return Hash::combine(std::move(hash), value.Fields());
}

// Gives equal values one id, in order of first appearance. Values never move, and copies of an
// interner share them, so a reference stays good for as long as any copy lives.
template <typename Key, typename Value>
class Interner {
 public:
  Key Intern(Value value) {
    Handle handle(value);
    if (const auto known = keys_.find(handle); known != keys_.end()) return known->second;
    const Key key = values_.Add(std::make_shared<const Value>(std::move(value)));
    handle.value = values_[key].get();
    keys_.emplace(handle, key);
    return key;
  }

  // None if `value` was never interned.
  Key Find(const Value& value) const {
    const auto found = keys_.find(Handle(value));
    return found == keys_.end() ? Key() : found->second;
  }

  const Value& operator[](Key key) const { return *values_[key]; }
  std::size_t size() const { return values_.size(); }
  IdRange<Key> ids() const { return values_.ids(); }

 private:
  struct Handle {
    explicit Handle(const Value& whole) : hash(absl::HashOf(whole)), value(&whole) {}
    bool operator==(const Handle& other) const {
      return hash == other.hash && *value == *other.value;
    }
    template <typename Hash>
    friend Hash AbslHashValue(Hash state, const Handle& handle) {
      return Hash::combine(std::move(state), handle.hash);
    }

    std::size_t hash;
    const Value* value;
  };

  IdVector<Key, std::shared_ptr<const Value>> values_;
  absl::flat_hash_map<Handle, Key> keys_;
};

}  // namespace plimsoll
