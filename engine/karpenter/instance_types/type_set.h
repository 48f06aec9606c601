#pragma once

#include <algorithm>
#include <vector>

#include <absl/container/inlined_vector.h>

#include <plimsoll/base/id.h>
#include <plimsoll/base/id_set.h>

namespace plimsoll::karpenter {

// The place of an instance type among those that a NodePool is offered.
using TypeId = Id<struct TypeTag>;

// A set of instance types, with a bit for each. AWS's 1,300 take 21 words, and no allocation.
class TypeSet {
 public:
  TypeSet() = default;
  // An empty set, for `count` types.
  explicit TypeSet(std::size_t count) : words_(WordCount(count)) {}

  void Insert(TypeId type) { words_[WordOf(type)] |= BitOf(type); }
  bool Contains(TypeId type) const { return (words_[WordOf(type)] & BitOf(type)) != 0; }
  bool empty() const {
    return std::ranges::all_of(words_, [](Word word) { return word == 0; });
  }

  bool Meets(const TypeSet& other) const {
    for (std::size_t i = 0; i < words_.size(); ++i) {
      if ((words_[i] & other.words_[i]) != 0) return true;
    }
    return false;
  }

  TypeSet& operator&=(const TypeSet& other) {
    return Combine(other, [](Word one, Word two) { return one & two; });
  }
  TypeSet& operator|=(const TypeSet& other) {
    return Combine(other, [](Word one, Word two) { return one | two; });
  }
  TypeSet& operator-=(const TypeSet& other) {
    return Combine(other, [](Word one, Word two) { return one & ~two; });
  }
  friend TypeSet operator&(TypeSet one, const TypeSet& other) {
    one &= other;
    return one;
  }

  void KeepIf(auto keep) {
    for (std::size_t i = 0; i < words_.size(); ++i)
      words_[i] = plimsoll::KeepIf<TypeId>(i, words_[i], keep);
  }

  // Visits the members in ascending order.
  void ForEach(auto visit) const {
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (Word bits = words_[i]; bits != 0; bits &= bits - 1) visit(FirstOf<TypeId>(i, bits));
    }
  }

  std::vector<TypeId> ToVector() const {
    std::vector<TypeId> types;
    ForEach([&](TypeId type) { types.push_back(type); });
    return types;
  }

 private:
  TypeSet& Combine(const TypeSet& other, auto combine) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] = combine(words_[i], other.words_[i]);
    return *this;
  }

  absl::InlinedVector<Word, 24> words_;
};

}  // namespace plimsoll::karpenter
