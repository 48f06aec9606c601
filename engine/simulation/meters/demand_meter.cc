#include <algorithm>
#include <cmath>

#include <plimsoll/cluster/compile/node.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/simulation/meters/demand_meter.h>
#include <plimsoll/proto/karpenter.pb.h>
#include <plimsoll/proto/node.pb.h>

namespace plimsoll {

namespace {

bool IsInService(const Dictionary& dictionary, const Node& node) {
  return !node.removed && !IsNotReady(dictionary, node);
}

}  // namespace

DemandMeter::DemandMeter(ControlPlane& plane, WorkloadIndex& workload_index,
                         const UnrunnablePods& unrunnable)
    : plane_(plane),
      snapshot_(plane.snapshot()),
      workload_index_(workload_index),
      unrunnable_(unrunnable) {
  for (const Pod& pod : snapshot_.cluster().pods) Count(pod, +1);
  for (const NodeId node : snapshot_.nodes()) Count(snapshot_.node(node), +1);
  for (const NodeGroupId group : snapshot_.groups()) {
    const std::optional<Node>& expected = plane.groups().ExpectedOf(group);
    if (expected && room_of_node_ == Sizes{})
      ServedWork::Add(room_of_node_, snapshot_.dictionary()[expected->allocatable]);
  }
}

bool DemandMeter::IsWanted(const Pod& pod) {
  return pod.state <= Pod::State::kBound && pod.IsActive() &&
         !snapshot_.dictionary()[pod.cohort].IsItsNodesOwn() &&
         !workload_index_[workload_index_.Of(pod.cohort)].is_placeholder;
}

void DemandMeter::Count(const Pod& pod, int sign) {
  if (pod.state > Pod::State::kBound) return;
  const Cohort& cohort = snapshot_.dictionary()[pod.cohort];
  if (pod.node)
    ServedWork::Add(cohort.IsItsNodesOwn() ? overhead_ : bound_, cohort.shape->requests, sign);
  if (IsWanted(pod)) ServedWork::Add(wanted_, cohort.shape->requests, sign);
}

void DemandMeter::Count(const Node& node, int sign) {
  if (node.removed) return;
  if (sign > 0) {
    const double price = PriceOf(snapshot_.cluster(), node, plane_.components().rates).hourly;
    double& lowest = lowest_prices_.try_emplace(node.allocatable, price).first->second;
    lowest = std::min(lowest, price);
  }
  if (!IsInService(snapshot_.dictionary(), node)) return;
  ready_count_ += sign;
  ServedWork::Add(offered_, snapshot_.dictionary()[node.allocatable], sign);
}

void DemandMeter::OnPodChange(PodId id, const Pod& before) {
  const Pod& pod = snapshot_.pod(id);
  if (pod.state == before.state && pod.deleted == before.deleted && pod.cohort == before.cohort)
    return;
  Count(before, -1);
  Count(pod, +1);
}

void DemandMeter::OnNodeChange(NodeId id, const Node& before) {
  const Node& node = snapshot_.node(id);
  if (node.removed == before.removed && node.allocatable == before.allocatable &&
      node.conditions == before.conditions)
    return;
  Count(before, -1);
  Count(node, +1);
}

void DemandMeter::EndMoment(double seconds) {
  Sizes wanted = wanted_;
  for (const PodId pod : unrunnable_.pods()) {
    if (IsWanted(snapshot_.pod(pod))) ServedWork::Add(wanted, snapshot_.shape(pod).requests, -1);
  }
  double demand = 0;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    served_[i].Set(bound_[i], seconds);
    if (offered_[i] > overhead_[i] && ready_count_ > 0)
      room_of_node_[i] = (offered_[i] - overhead_[i]) / ready_count_;
    if (wanted[i] <= 0) continue;
    // If no node has the resource at all, at least one more is needed.
    if (offered_[i] == 0) demand = std::max(demand, ready_count_ + 1.0);
    if (room_of_node_[i] > 0)
      demand = std::max(demand, std::ceil((wanted[i] / room_of_node_[i]) - 1e-9));
  }
  elasticity_.Set(demand, ready_count_, seconds);
}

ServedWork DemandMeter::ServedUntil(double seconds) const {
  ServedWork work;
  for (std::size_t i = 0; i < served_.size(); ++i) work.hours[i] = served_[i].Until(seconds) / 3600;

  Dictionary& dictionary = plane_.snapshot().dictionary();
  const auto offer = [&](AmountsId allocatable, double price) {
    ServedWork::Add(
        work.machines.emplace_back(ServedWork::Machine{.hourly_price = price}).allocatable,
        dictionary[allocatable]);
  };
  for (const auto& [allocatable, price] : lowest_prices_) offer(allocatable, price);
  for (const NodeGroupId group : snapshot_.groups()) {
    if (const std::optional<Node>& expected = plane_.groups().ExpectedOf(group))
      offer(expected->allocatable, plane_.cloud().OfferingOf(*expected).price.hourly);
  }
  for (const Object* object : snapshot_.objects().OfKind(Kind::kInstanceType)) {
    const kube::InstanceType::Spec& spec = object->As<kube::InstanceType>().spec();
    kube::NodeGroup::Template size;
    *size.mutable_capacity() = spec.capacity();
    *size.mutable_allocatable() = spec.allocatable();
    for (const kube::InstanceType::Offering& each : spec.offerings()) {
      if (each.has_hourly_price())
        offer(CompileNodeTemplate(size, dictionary).allocatable, each.hourly_price());
    }
  }
  return work;
}

}  // namespace plimsoll
