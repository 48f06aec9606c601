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
    if (const Key known = Find(value)) return known;
    const Key key = values_.Add(std::make_shared<const Value>(std::move(value)));
    keys_.emplace(Handle{values_[key].get()}, key);
    return key;
  }

  // None if `value` was never interned.
  Key Find(const Value& value) const {
    const auto found = keys_.find(Handle{&value});
    return found == keys_.end() ? Key() : found->second;
  }

  const Value& operator[](Key key) const { return *values_[key]; }
  std::size_t size() const { return values_.size(); }
  IdRange<Key> ids() const { return values_.ids(); }

 private:
  struct Handle {
    const Value* value;
    bool operator==(const Handle& other) const { return *value == *other.value; }
    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const Handle& handle) {
      return Hash::combine(std::move(hash), *handle.value);
    }
  };

  IdVector<Key, std::shared_ptr<const Value>> values_;
  absl::flat_hash_map<Handle, Key> keys_;
};

}  // namespace plimsoll
