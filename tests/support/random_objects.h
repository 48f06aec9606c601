#pragma once

#include <string>

#include "support/builders.h"
#include "support/property.h"

// Random objects from a vocabulary so small that their rules often meet: the nodes n0 to n5, the
// zones a to c, the namespaces red and blue, the apps web and db, the claims c0 to c3, the volumes
// v0 to v3 and the storage classes cloud and local.
namespace plimsoll::test {

std::string RandomZone(Dice& dice);
std::string RandomNamespace(Dice& dice);
std::string RandomNodeName(Dice& dice);

ANode RandomNode(Dice& dice, const std::string& name);
AnObject RandomCsiNode(Dice& dice, const std::string& name);

// What may keep a pod off a node. Each rule is there with a chance of one in `rarity`.
struct PodRules {
  int rarity = 4;
  bool volumes = true;
};

// Fills in the pod spec at `path` of `object`.
void SetRandomSpec(Dice& dice, const PodRules& rules, const std::string& path, AnObject& object);
// It is pending.
AnObject RandomPod(Dice& dice, const std::string& name, const PodRules& rules = {});

// All the namespaces, classes, claims and volumes.
Yaml RandomSurroundings(Dice& dice);

}  // namespace plimsoll::test
