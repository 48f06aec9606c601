#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <plimsoll/cluster/snapshot.h>

#include "support/property.h"

namespace plimsoll::test {

// A random small cluster in a Snapshot, and random changes to it: binds, unbinds, pods and nodes
// that come, change and go, objects that change, and nested trials that commit or revert.
// For use inside a property.
class RandomWalk {
 public:
  struct Listener {
    std::function<void()> before_trial;
    std::function<void(bool committed)> after_trial;
  };

  explicit RandomWalk(Listener listener = {});
  RandomWalk(const RandomWalk&) = delete;
  RandomWalk& operator=(const RandomWalk&) = delete;
  ~RandomWalk();

  Snapshot& snapshot() { return *snapshot_; }
  // The cluster at the start, and each step since.
  const std::string& story() const { return story_; }

  void Step(Dice& dice);

 private:
  void ChangePods(Dice& dice);
  void ChangeNodes(Dice& dice);
  void ChangeObjects(Dice& dice);
  void BeginOrEndTrial(Dice& dice);
  void Tell(const std::string& step) { story_ += step + "\n"; }

  Listener listener_;
  std::string story_;
  std::optional<Snapshot> snapshot_;
  std::vector<std::unique_ptr<Snapshot::Trial>> trials_;
  int serial_ = 0;  // For the names of new nodes and pods.
};

}  // namespace plimsoll::test
