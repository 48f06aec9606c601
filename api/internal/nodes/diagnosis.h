#pragma once

#include <vector>

#include <plimsoll/api/internal/nodes/remedy.h>

namespace plimsoll {

// What keeps one node, and what has been found to help.
struct Diagnosis {
  struct Finding {
    Blocker blocker;
    std::vector<Remedy> remedies;  // The first, if there is any, lifted it.
  };

  NodeId node;
  std::vector<Finding> findings;
  bool is_curable = false;  // With the first remedy of each finding, nothing keeps it.
};

// Judges the node alone, and again with remedies, the smallest first.
Diagnosis Diagnose(const RemedyContext& context, NodeId node);

}  // namespace plimsoll
