#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// Remembers which nodes pass a test that looks at nothing but the node, once for each distinct
// `Key` (a selector, a list of tolerations).
//
// A node is tested when it is first asked about. When one changes, only its word is forgotten, so
// the estimator's stream of new nodes costs a memo nothing until it is used.
template <typename Key>
class NodeMemos {
 public:
  explicit NodeMemos(const Snapshot& snapshot) : snapshot_(snapshot) {}

  // A Check's `keep`. `passes(const Node&)` is the same test for the same `key`.
  auto Remembering(Key key, auto passes) {
    if (memos_.size() == kMostMemos) memos_.clear();
    std::shared_ptr<Memo>& memo = memos_[key];
    if (!memo) memo = std::make_shared<Memo>();
    return [&snapshot = snapshot_, memo, passes](std::size_t word, Word nodes) mutable {
      if (word >= memo->size()) memo->resize(word + 1);
      Verdicts& verdicts = (*memo)[word];
      if (verdicts.version != snapshot.NodeVersion(word)) verdicts = {snapshot.NodeVersion(word)};
      verdicts.passing |= KeepIf<NodeId>(word, nodes & ~verdicts.known,
                                         [&](NodeId node) { return passes(snapshot.node(node)); });
      verdicts.known |= nodes;
      return nodes & verdicts.passing;
    };
  }

 private:
  struct Verdicts {
    std::uint64_t version = 0;
    Word known = 0;
    Word passing = 0;
  };
  using Memo = std::vector<Verdicts>;

  // At 3 bits a node, 8 MB on 5,000 nodes.
  static constexpr std::size_t kMostMemos = 4096;

  const Snapshot& snapshot_;
  absl::flat_hash_map<Key, std::shared_ptr<Memo>> memos_;
};

}  // namespace plimsoll
