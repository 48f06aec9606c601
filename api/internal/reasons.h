#pragma once

#include <span>
#include <string>
#include <vector>

#include <plimsoll/config/options.h>
#include <plimsoll/engine/scaleup/loop_report.h>

// The engine's reasons as sentences.
namespace plimsoll {

// "needs 4 CPU; node-1 offers 7.91, less 6.2 in use".
std::string MisfitOnNodeText(const Snapshot& snapshot, NodeId node, const Misfit& misfit);

// "is at its maximum of 10".
std::string ObstacleText(const NodeGroup& group, Obstacle obstacle);

// "needs 16 CPU; a new m6i.4xlarge offers 15.89, less 0.35 for DaemonSets".
std::string ProspectText(const Snapshot& snapshot, const Prospect& prospect);

// "general, spot: ..." for every group, those with one reason together.
std::vector<std::string> ProspectTexts(const Snapshot& snapshot,
                                       std::span<const Prospect> prospects);

// Warns of each group whose template has room for the pod, where its real nodes have none.
void WarnOfBrokenPromises(Snapshot& snapshot, std::span<const Prospect> prospects);

// Why the autoscaler never looks at the pod; empty if it does.
std::string WhyOverlooked(const Snapshot& snapshot, PodId pod, const AutoscalerOptions& options);

// Which groups would help the pod, or else what stands in the way of the one that comes nearest.
std::string BestProspectText(const Snapshot& snapshot, std::span<const Prospect> prospects);

}  // namespace plimsoll
