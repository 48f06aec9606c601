#include <algorithm>

#include <plimsoll/base/quantity.h>

#include "reference/rules.h"

namespace plimsoll::test::reference {
namespace {

using Sums = std::map<std::string, Quantity>;

Sums Plus(Sums sums, const google::protobuf::RepeatedPtrField<kube::Amount>& amounts) {
  for (const kube::Amount& each : amounts) sums[each.key()] += Quantity::Parse(each.value().text());
  return sums;
}

Sums Larger(Sums first, const Sums& second) {
  for (const auto& [name, amount] : second) first[name] = std::max(first[name], amount);
  return first;
}

Totals RoundedUp(const Sums& sums) {
  Totals totals;
  for (const auto& [name, sum] : sums) totals[name] = name == "cpu" ? sum.Millis() : sum.Units();
  return totals;
}

}  // namespace

bool IsSidecar(const kube::Container& init_container) {
  return init_container.restart_policy() == "Always";
}

Totals RequestsOf(const kube::Pod& pod) {
  Sums running;
  Sums peak;
  for (const kube::Container& each : pod.spec().init_containers()) {
    const Sums with_it = Plus(running, each.resources().requests());
    peak = Larger(peak, with_it);
    if (IsSidecar(each)) running = with_it;
  }
  for (const kube::Container& each : pod.spec().containers()) {
    running = Plus(running, each.resources().requests());
  }
  Sums request = Larger(running, peak);
  for (const auto& [name, amount] : Plus({}, pod.spec().resources().requests())) {
    request[name] = amount;
  }
  request["pods"] = Quantity::FromUnits(1);
  return RoundedUp(Plus(request, pod.spec().overhead()));
}

Totals FreeOn(const Host& host) {
  Totals free = RoundedUp(Plus({}, host.node.status().allocatable()));
  for (const kube::Pod& pod : host.pods) {
    for (const auto& [name, amount] : RequestsOf(pod)) free[name] -= amount;
  }
  return free;
}

}  // namespace plimsoll::test::reference
