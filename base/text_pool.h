#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/base/id.h>

namespace plimsoll {

// Keeps many short texts in few allocations. Copies share what has been kept so far, so a view
// stays good for as long as any copy lives.
class TextPool {
 public:
  TextPool() = default;
  TextPool(const TextPool& other) : blocks_(other.blocks_) {}
  TextPool(TextPool&& other) noexcept;
  TextPool& operator=(TextPool other) noexcept;
  ~TextPool() = default;

  std::string_view Keep(std::string_view text);

 private:
  std::vector<std::shared_ptr<char[]>> blocks_;
  std::span<char> spare_;  // The end of the last block, which only this copy may write to.
};

// Several times as quick as std::hash, which Abseil uses for a std::string_view.
inline std::size_t HashOfText(std::string_view text) {
  return absl::HashOf(absl::string_view(text.data(), text.size()));
}

// Gives equal texts one id, in order of first appearance.
template <typename Key>
class TextInterner {
 public:
  Key Intern(std::string_view text) {
    // In a dump, a workload's pods follow one another.
    if (last_ && texts_[last_] == text) return last_;
    Entry entry(text);
    if (const auto known = keys_.find(entry); known != keys_.end()) return last_ = known->second;
    entry.text = pool_.Keep(text);
    last_ = texts_.Add(entry.text);
    keys_.emplace(entry, last_);
    return last_;
  }

  // None if `text` was never interned.
  Key Find(std::string_view text) const {
    const auto found = keys_.find(Entry(text));
    return found == keys_.end() ? Key() : found->second;
  }

  std::string_view operator[](Key key) const { return texts_[key]; }
  std::size_t size() const { return texts_.size(); }

 private:
  // It has its hash, so that a table that grows or is copied need not read its texts again.
  struct Entry {
    explicit Entry(std::string_view whole) : hash(HashOfText(whole)), text(whole) {}
    bool operator==(const Entry&) const = default;
    template <typename Hash>
    friend Hash AbslHashValue(Hash state, const Entry& entry) {
      return Hash::combine(std::move(state), entry.hash);
    }

    std::size_t hash;
    std::string_view text;
  };

  TextPool pool_;
  IdVector<Key, std::string_view> texts_;
  absl::flat_hash_map<Entry, Key> keys_;
  Key last_;
};

}  // namespace plimsoll
