#pragma once

#include <string>

#include <plimsoll/api/internal/nodes/remedy.h>

namespace plimsoll {

// Why it keeps the node, as words that follow the name of its pod, or else of the node.
std::string BlockerText(const RemedyContext& context, NodeId node, const Blocker& blocker);

}  // namespace plimsoll
