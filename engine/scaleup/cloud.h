#pragma once

#include <plimsoll/cluster/node.h>

namespace plimsoll {

// Where the autoscaler gets nodes.
class Cloud {
 public:
  virtual ~Cloud() = default;

  // False for a group that is known to yield no node, which the autoscaler then passes over, as
  // it does once it has backed off from one.
  virtual bool CanBoot(NodeGroupId group) const = 0;

  // False for a node that it cannot take away now.
  virtual bool CanDelete(NodeId node) const = 0;

  // Raises the group's size. `expected` is the template that the autoscaler planned with.
  virtual void IncreaseSize(NodeGroupId group, int count, const Node& expected) = 0;
};

}  // namespace plimsoll
