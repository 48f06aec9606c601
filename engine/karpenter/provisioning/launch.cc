#include <algorithm>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/machines.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/karpenter/provisioning/launch.h>

// Follows karpenter-provider-aws/pkg/providers/instance/instance.go and filter/filter.go.
namespace plimsoll::karpenter {
namespace {

// The steps by which the AWS provider narrows a claim before it asks EC2.
class FleetRequest {
 public:
  FleetRequest(const Context& context, const NewClaim& claim)
      : keys_(context.keys),
        offered_(*claim.pool->offered),
        markets_(offered_.UsableFor(claim.requirements)),
        types_(claim.types) {
    const TypeSet& suiting = offered_.Suiting(claim.requirements);
    std::erase_if(types_, [&](TypeId type) { return !suiting.Contains(type); });
  }

  void DropExoticTypes() {
    const auto is_exotic = [&](TypeId type) { return offered_[type].is_exotic; };
    if (!std::ranges::all_of(types_, is_exotic)) std::erase_if(types_, is_exotic);
  }

  void DropDearSpot() {
    const std::vector<Launch> on_demand = Cheapest(keys_.on_demand);
    if (!on_demand.empty()) most_for_spot_ = on_demand.front().price().hourly;
  }

  // Returns the types that are left, of which the provider sends only the 60 cheapest.
  std::span<const TypeId> Truncate() {
    types_.resize(std::min<std::size_t>(types_.size(), 60));
    return types_;
  }

  // The cheapest offerings of `capacity_type`, or of any capacity type if it is none. There are
  // several if they tie.
  std::vector<Launch> Cheapest(Symbol capacity_type) const {
    std::vector<Launch> best;
    for (const InstanceTypes::Offerings* market : markets_) {
      if (capacity_type && market->market.capacity_type != capacity_type) continue;
      for (const TypeId type : types_) {
        const double price = market->prices[type].hourly;
        if (!market->available.Contains(type) ||
            (capacity_type == keys_.spot && price > most_for_spot_))
          continue;
        if (!best.empty() && price < best.front().price().hourly) best.clear();
        if (best.empty() || price == best.front().price().hourly) best.push_back({type, market});
      }
    }
    return best;
  }

 private:
  const Keys& keys_;
  const InstanceTypes& offered_;
  const InstanceTypes::Usable& markets_;
  std::vector<TypeId> types_;
  double most_for_spot_ = std::numeric_limits<double>::infinity();
};

std::vector<Launch> BestLaunches(const Context& context, const NewClaim& claim) {
  const InstanceTypes& offered = *claim.pool->offered;
  FleetRequest request(context, claim);
  if (claim.pool->spec.provider->cloud != CloudProvider::kAws) return request.Cheapest({});

  if (std::vector<Launch> reserved = request.Cheapest(context.keys.reserved); !reserved.empty())
    return reserved;
  if (!offered.HasMinValues(claim.requirements)) {
    request.DropExoticTypes();
    request.DropDearSpot();
  }
  if (offered.UnmetMinValues(claim.requirements, request.Truncate()) &&
      !context.options.RelaxesMinValues())
    return {};
  std::vector<Launch> spot = request.Cheapest(context.keys.spot);
  return spot.empty() ? request.Cheapest(context.keys.on_demand) : spot;
}

// Karpenter gives a label that may have any value a number.
Symbol AnyValueOf(const ValueSet& set, Dictionary& dictionary) {
  if (!set.is_open) return set.values.empty() ? Symbol() : set.values.front();
  for (std::int64_t number = set.least.value_or(0); number <= set.most.value_or(number); ++number) {
    if (const Symbol value = dictionary.Intern(std::to_string(number)); Has(dictionary, set, value))
      return value;
  }
  return {};
}

// A node that shows which CSI drivers a new one of the pool will run. Null if there is none.
const Node* LikeNode(const Snapshot& snapshot, NodeGroupId group) {
  const Node* best = nullptr;
  const auto rank = [&](const Node& node) {
    return std::pair(node.drivers != DriversId(0), node.group == group);
  };
  for (const Node& node : snapshot.cluster().nodes) {
    if (best == nullptr || rank(node) > rank(*best)) best = &node;
    if (rank(node) == std::pair(true, true)) break;
  }
  return best;
}

}  // namespace

std::optional<Launch> ChooseLaunch(Context& context, const NewClaim& claim) {
  const std::vector<Launch> best = BestLaunches(context, claim);
  if (best.empty()) return std::nullopt;
  return best[context.lottery.Below(
      claim.pods.empty() ? PodId(context.snapshot.nodes().Count()) : claim.pods.front(),
      best.size())];
}

void CompleteNode(Context& context, const Pool& pool, Node& node) {
  Dictionary& dictionary = context.dictionary;
  const Keys& keys = context.keys;
  LabelSet labels = dictionary[node.labels];
  labels.Set(keys.registered, symbols::Of("true"));
  labels.Set(keys.initialized, symbols::Of("true"));
  std::vector<Symbol> aliases = {
      symbols::kBetaZone,
      symbols::kBetaRegion,
      symbols::kBetaInstanceType,
      dictionary.Intern("beta.kubernetes.io/arch"),
      dictionary.Intern("beta.kubernetes.io/os"),
      dictionary.InternIfAny(VolumeZoneLabelOf(pool.spec.provider->cloud))};
  if (const Node* like = LikeNode(context.snapshot, pool.group)) {
    if (node.drivers == DriversId(0)) node.drivers = like->drivers;
    if (!node.kubelet_version) node.kubelet_version = like->kubelet_version;
    for (const Label& label : dictionary[like->labels]) aliases.push_back(label.key);
  }
  for (const Symbol alias : aliases) {
    if (const Symbol value = labels.Get(context.table.CurrentKey(alias))) labels.Set(alias, value);
  }
  node.labels = dictionary.Intern(std::move(labels));
  node.group = pool.group;

  const kube::NodePool::Template& source = pool.spec.source->spec().template_();
  LabelSet annotations = dictionary[node.annotations];
  const auto set_if_absent = [&](Symbol key, Symbol value) {
    if (value && !annotations.Get(key)) annotations.Set(key, value);
  };
  for (const kube::Annotation& each : source.metadata().annotations())
    set_if_absent(dictionary.Intern(each.key()), dictionary.Intern(each.value()));
  set_if_absent(keys.pool_hash, pool.spec.hash);
  set_if_absent(keys.pool_hash_version, dictionary.Intern(kHashVersion));
  set_if_absent(keys.class_hash, pool.class_hash);
  set_if_absent(keys.expire_after, dictionary.Intern(source.spec().expire_after()));
  set_if_absent(keys.grace_period,
                dictionary.InternIfAny(source.spec().termination_grace_period()));
  node.annotations = dictionary.Intern(std::move(annotations));
}

Node BootedNode(Context& context, const NewClaim& claim, const Launch& launch) {
  Dictionary& dictionary = context.dictionary;
  RequirementTable& table = context.table;
  const Pool& pool = *claim.pool;
  const TypeDescription& type = (*pool.offered)[launch.type];
  const RequirementsId machine = table.Add(type.labels, launch.offerings->requirements);

  LabelSet labels;
  for (const auto& [key, set] : table[table.Add(machine, claim.requirements)].entries) {
    // A well-known label that the machine lacks is set only if the claim cannot do without it.
    const bool is_optional =
        table.IsWellKnown(key) && table[machine].Find(key) == nullptr && set.IsLenient();
    const Symbol value =
        key == symbols::kHostname || is_optional ? Symbol() : AnyValueOf(set, dictionary);
    if (value) labels.Set(key, value);
  }
  Node node{.labels = dictionary.Intern(std::move(labels)),
            .taints = pool.spec.taints,
            .capacity = type.capacity,
            .allocatable = type.allocatable};
  CompleteNode(context, pool, node);
  return node;
}

}  // namespace plimsoll::karpenter
