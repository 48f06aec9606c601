#include <algorithm>

#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/planning/optimizer/optimizer.h>
#include <plimsoll/engine/planning/packing/solver.h>

namespace plimsoll {
namespace {

using Survive = OptimizeQuestion::Survive;

int MostGroups(const OptimizeQuestion& question, int needed) {
  if (question.max_groups.value_or(needed) < needed) {
    throw InputError(
        "--max-groups",
        fmt::format("the workloads need at least {}, for their dedicated pools, architectures, "
                    "capacity types and GPUs",
                    Counted(needed, "group")));
  }
  return question.max_groups.value_or(std::max(needed, OptimizeQuestion::kUsualMostGroups));
}

bool IsBetter(const Proof& one, const Proof& other) {
  const auto rank = [](const Proof& proof) {
    return std::tuple(proof.unplaced.size(), proof.unprotected.size(), proof.cost);
  };
  return rank(one) < rank(other);
}

}  // namespace

Design DesignCluster(Snapshot& snapshot, Scheduler& scheduler, const Market& market,
                     const Demand& demand, const OptimizeQuestion& question,
                     const std::stop_token& stop) {
  const Consignment consignment =
      MakeParcels(snapshot, scheduler, market, demand, question.survive == Survive::kZone);
  const Formulation plain(snapshot, market, demand, consignment.parcels, {});
  Design design{.most_groups = MostGroups(question, packing::CountNeededGroups(plain.problem()))};
  Prover prover(snapshot, scheduler, market, demand, design.most_groups);
  const auto attempt = [&](const Formulation& formulation) {
    const Layout layout =
        formulation.LayoutOf(packing::Solve(formulation.problem(), design.most_groups, stop));
    Proof proof = prover.Prove(layout, consignment.order);
    prover.AddSpares(proof, question.survive);
    return proof;
  };
  design.proof = attempt(plain);

  // What the program leaves out may cost less if the program is held back: spread over hostnames,
  // and spares, which are as large as the nodes that they stand in for.
  const auto reconsider = [&](Formulation::Limits limits) {
    const Formulation limited(snapshot, market, demand, consignment.parcels, limits);
    if (packing::CountNeededGroups(limited.problem()) > design.most_groups) return;
    if (Proof proof = attempt(limited); IsBetter(proof, design.proof))
      design.proof = std::move(proof);
  };
  if (std::ranges::any_of(consignment.order,
                          [&](PodId pod) { return SpreadsOverNodes(snapshot.shape(pod)); })) {
    reconsider({.caps_spread = true});
  }
  if (question.survive != Survive::kNothing) {
    for (const double nodes : {10.0, 40.0})
      reconsider({.highest_price = design.proof.cost / nodes});
  }

  const std::vector<Parcel> placed = LoosePods(demand, design.proof.order);
  design.lower_bound =
      packing::LowerBound(Formulation(snapshot, market, demand, placed, {}).problem(),
                          design.most_groups, design.proof.cost, stop);
  if (question.survive == Survive::kZone && design.proof.unprotected.empty() &&
      market.zone_count > 1) {
    // Without its dearest zone, any answer still runs all the pods.
    const auto zones = static_cast<double>(market.zone_count);
    design.lower_bound *= zones / (zones - 1);
  }
  return design;
}

}  // namespace plimsoll
