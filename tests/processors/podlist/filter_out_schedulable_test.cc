#include <gmock/gmock.h>

#include <plimsoll/processors/podlist/filter_out_schedulable.h>

#include "support/test_cluster.h"

namespace plimsoll::test {
namespace {

using testing::ElementsAre;

TEST(FilterOutSchedulable, GivesTheLastRoomToTheHigherPriority) {
  TestCluster cluster{ANode("a").Cpu("1"), APod("batch").Cpu("1").Priority(0),
                      APod("web").Cpu("1").Priority(100)};
  PredicateChecker checker(cluster.snapshot());
  EXPECT_THAT(cluster.PendingAfter(FilterOutSchedulable(cluster.snapshot(), checker)),
              ElementsAre("batch"));
  EXPECT_THAT(cluster.PodsOn("a"), ElementsAre("web"));
}

}  // namespace
}  // namespace plimsoll::test
