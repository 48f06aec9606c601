#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <tuple>

#include <plimsoll/engine/karpenter/provisioning/open_claim.h>
#include <plimsoll/engine/karpenter/provisioning/open_hosts.h>
#include <plimsoll/engine/karpenter/provisioning/pass.h>
#include <plimsoll/engine/karpenter/provisioning/pool_limits.h>
#include <plimsoll/engine/karpenter/provisioning/topology.h>

// Follows karpenter/pkg/controllers/provisioning/scheduling/scheduler.go and queue.go.
namespace plimsoll::karpenter {
namespace {

std::vector<TypeId> NamedTypes(const Pool& pool, const TypeSet& types, RequirementsId requirements,
                               const Rules& rules) {
  std::vector<TypeId> named = pool.offered->CheapestFirst(types, requirements);
  named.resize(std::min<std::size_t>(named.size(), rules.names_600_types ? 600 : 60));
  return named;
}

class Packer {
 public:
  Packer(DomainCounter& counter, PodList pods, const PassOptions& options)
      : state_(counter.state()),
        context_(state_.context()),
        options_(options),
        pods_(std::move(pods)),
        topology_(counter, pods_, options.leaving),
        hosts_(state_, pods_, options.leaving) {
    for (const Pool& pool : state_.pools().all) {
      if (pool.IsUsable()) NotePool(pool);
    }
  }

  Pass Run() && {
    std::deque<Entry> queue = SortedQueue();
    // The pass ends when a whole round of the queue has placed nothing.
    while (!pools_.empty() && !queue.empty() && queue.front().length_at_failure != queue.size()) {
      Entry entry = std::move(queue.front());
      queue.pop_front();
      const std::size_t step = entry.step;
      if (Place(entry)) continue;
      entry.length_at_failure = queue.size() + 1;
      queue.push_back(std::move(entry));
      if (queue.back().step == step) continue;
      for (Entry& each : queue) each.length_at_failure = 0;
    }
    for (Entry& entry : queue) pass_.unplaced.push_back({entry.pod, std::move(entry.refusals)});
    for (const OpenClaim* claim : by_pod_count_) Close(*claim);
    return std::move(pass_);
  }

 private:
  struct Entry {
    PodId pod;
    std::size_t step = 0;  // The first of its demands that the next attempt tries.
    std::size_t length_at_failure = 0;
    std::vector<FitStatus> refusals;
  };

  void NotePool(const Pool& pool) {
    pools_.push_back(&pool);
    has_soft_taints_ |= std::ranges::count(context_.dictionary[pool.spec.taints],
                                           Effect::kPreferNoSchedule, &Taint::effect) > 0;
    for (const InstanceTypes::Offerings& each : pool.offered->offerings()) {
      if (each.market.reservation)
        free_instances_.emplace(each.market.reservation, each.free_instances);
    }
  }

  std::deque<Entry> SortedQueue() {
    std::vector<std::tuple<std::int64_t, std::int64_t, Time, std::string_view, PodId>> order;
    order.reserve(pods_.size());
    for (const PodId id : pods_) {
      const CpuAndMemory size = CpuAndMemoryOf(context_.pods.TraitsOf(id).requests);
      order.emplace_back(-size.cpu, -size.memory, context_.snapshot.pod(id).created,
                         context_.snapshot.pod(id).uid, id);
    }
    std::ranges::sort(order);
    std::deque<Entry> queue;
    for (const auto& key : order) queue.push_back({std::get<PodId>(key)});
    return queue;
  }

  bool Place(Entry& entry) {
    const Pod& pod = context_.snapshot.pod(entry.pod);
    if (!context_.dictionary[pod.cohort].device_claims.empty() &&
        context_.rules.refuses_resource_claims) {
      entry.refusals.clear();
      for (const Pool* pool : pools_)
        entry.refusals.push_back({.type = FitStatus::Type::kResourceClaims, .pool = pool});
      return false;
    }
    const std::vector<RequirementsId> volumes =
        VolumeAlternativesOf(context_.snapshot.cluster(), pod, context_.table, context_.rules);
    const std::vector<Demand>& demands = context_.pods.RulesOf(pod.cohort).demands;
    const std::size_t end = demands.size() - (has_soft_taints_ ? 0 : 1);
    for (std::size_t step = entry.step; step < end; ++step) {
      const Placement placement{state_,
                                topology_,
                                entry.pod,
                                context_.pods.TraitsOf(pod.cohort),
                                demands[step],
                                volumes,
                                topology_.ConstraintsOn(pod.cohort, demands[step])};
      if (JoinExisting(placement) || JoinClaim(placement) ||
          OpenNewClaim(placement, entry.refusals))
        return true;
      // Karpenter would rather wait for a reservation than give up a preference.
      if (!entry.refusals.empty() && entry.refusals.back().type == FitStatus::Type::kReserved)
        break;
      if (!context_.rules.relaxes_at_once) {
        entry.step = std::min(step + 1, end - 1);
        break;
      }
    }
    return false;
  }

  bool AvoidsFreshNodes(PodId id) const {
    const Pod& pod = context_.snapshot.pod(id);
    return options_.spares_fresh_nodes && pod.node &&
           !state_[state_.HostOf(pod.node)].is_deleting &&
           context_.snapshot.status(id).phase != PodStatus::Phase::kPending;
  }

  bool JoinExisting(const Placement& placement) {
    const std::optional<OpenHosts::Joined> joined =
        hosts_.Join(placement, AvoidsFreshNodes(placement.pod));
    if (!joined) return false;
    topology_.Record(context_.snapshot.pod(placement.pod).cohort, joined->host,
                     joined->requirements, state_[joined->host].taints);
    pass_.on_existing.emplace_back(placement.pod, joined->host);
    return true;
  }

  void Record(PodId pod, const OpenClaim& claim) {
    topology_.Record(context_.snapshot.pod(pod).cohort, claim.host(), claim.requirements(),
                     claim.pool().spec.taints);
  }

  bool JoinClaim(const Placement& placement) {
    const auto pod_count = [](const OpenClaim* claim) { return claim->pods().size(); };
    if (!std::ranges::is_sorted(by_pod_count_, {}, pod_count))
      std::ranges::stable_sort(by_pod_count_, {}, pod_count);
    const auto joined = std::ranges::find_if(by_pod_count_, [&](OpenClaim* claim) {
      return !claim->IsTooFullFor(placement.traits.requests) &&
             !claim->TryAdd(placement, free_instances_);
    });
    if (joined == by_pod_count_.end()) return false;
    Record(placement.pod, **joined);
    return true;
  }

  bool OpenNewClaim(const Placement& placement, std::vector<FitStatus>& refusals) {
    refusals.clear();
    if (!limits_) limits_.emplace(state_, options_.leaving);
    const HostId host(state_.hosts().size() + claims_.size());
    for (const Pool* pool : pools_) {
      FitStatus limit;
      OpenClaim claim(*pool, host, limits_->TypesWithin(*pool, limit));
      FitStatus refusal = pool->types.empty() ? FitStatus{FitStatus::Type::kNoTypes}
                                              : claim.TryAdd(placement, free_instances_);
      if (!refusal) {
        limits_->Spend(*pool, claim.types());
        Record(placement.pod, claim);
        by_pod_count_.push_back(&claims_.emplace_back(std::move(claim)));
        return true;
      }
      if (limit && options_.explains && refusal.type != FitStatus::Type::kReserved) {
        FreeInstances unchanged = free_instances_;
        const FitStatus unlimited =
            OpenClaim(*pool, host, pool->types).TryAdd(placement, unchanged);
        refusal = unlimited && unlimited.type != FitStatus::Type::kReserved ? unlimited : limit;
      }
      refusal.pool = pool;
      refusals.push_back(refusal);
      if (refusal.type == FitStatus::Type::kReserved) break;
    }
    return false;
  }

  void Close(const OpenClaim& claim) {
    RequirementTable& table = context_.table;
    RequirementsId requirements = claim.requirements();
    if (!claim.reservations().empty()) {
      requirements = table.Add(requirements, table.Of(context_.keys.capacity_type,
                                                      ValueSet::Of(context_.keys.reserved)));
      requirements = table.Add(
          requirements, table.Of(context_.keys.reservation, ValueSet::OfAll(claim.reservations())));
    }
    std::vector<TypeId> types =
        NamedTypes(claim.pool(), claim.types(), requirements, context_.rules);
    if (const Symbol key = context_.options.RelaxesMinValues()
                               ? Symbol()
                               : claim.pool().offered->UnmetMinValues(requirements, types)) {
      const FitStatus refusal{.type = FitStatus::Type::kMinValues,
                              .key = key,
                              .have = requirements,
                              .pool = &claim.pool()};
      for (const PodId pod : claim.pods()) pass_.unplaced.push_back({pod, {refusal}});
    } else {
      pass_.claims.push_back({&claim.pool(), requirements, std::move(types), claim.pods()});
    }
  }

  const ClusterState& state_;
  Context& context_;
  PassOptions options_;
  PodList pods_;
  Topology topology_;
  OpenHosts hosts_;
  std::vector<const Pool*> pools_;  // The usable ones.
  bool has_soft_taints_ = false;
  std::optional<PoolLimits> limits_;  // Most passes of consolidation never need them.
  FreeInstances free_instances_;

  std::deque<OpenClaim> claims_;
  std::vector<OpenClaim*> by_pod_count_;
  Pass pass_;
};

}  // namespace

Pass RunPass(DomainCounter& counter, PodList pods, const PassOptions& options) {
  return Packer(counter, std::move(pods), options).Run();
}

NewClaim ClaimOfTemplate(const Pool& pool) {
  return {&pool, pool.requirements,
          pool.offered->CheapestFirst(pool.offered->Suiting(pool.requirements), pool.requirements)};
}

}  // namespace plimsoll::karpenter
