#pragma once

#include <algorithm>
#include <string>

#include "reference/checker.h"

// The parts of the reference checker. Each filter returns its reasons, or none.
namespace plimsoll::test::reference {

bool Lists(const auto& values, const std::string& value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

bool IsSidecar(const kube::Container& init_container);

// matching.cc
bool Satisfies(const Labels& labels, const kube::Requirement& requirement);
bool Selects(const kube::LabelSelector& selector, const Labels& labels);
bool Selects(const kube::NodeSelector& selector, const Host& host);
bool SuitsNodeAffinity(const kube::Pod& pod, const Host& host);
bool Tolerates(const kube::Pod& pod, const kube::Taint& taint);
bool ToleratesTaints(const kube::Pod& pod, const Host& host);

// topology.cc
Reasons PodTopologySpread(const World& world, const kube::Pod& pod, const Host& host);
Reasons InterPodAffinity(const World& world, const kube::Pod& pod, const Host& host);

// volumes.cc
Reasons RejectionForClaims(const World& world, const kube::Pod& pod, const Host& host);
Reasons VolumeRestrictions(const World& world, const kube::Pod& pod, const Host& host);
Reasons NodeVolumeLimits(const World& world, const kube::Pod& pod, const Host& host);
Reasons VolumeBinding(const World& world, const kube::Pod& pod, const Host& host);
Reasons VolumeZone(const World& world, const kube::Pod& pod, const Host& host);

}  // namespace plimsoll::test::reference
