#include <algorithm>

#include <fmt/format.h>

#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/karpenter/input/overlays.h>
#include <plimsoll/engine/karpenter/state/pool_reader.h>
#include <plimsoll/processors/admission/defaulting.h>

namespace plimsoll::karpenter {
namespace {

bool NamesNodes(const Selector& selector) {
  return std::ranges::any_of(selector.requirements, [](const Requirement& each) {
    return (each.key == symbols::kNodeName || each.key == symbols::kHostname) &&
           each.op == Requirement::Operator::kIn;
  });
}

}  // namespace

PoolReader::PoolReader(Snapshot& snapshot, const Cloud& cloud, RequirementTable& table,
                       const Keys& keys, const Options& options, PodReader& pods)
    : snapshot_(snapshot),
      dictionary_(snapshot.dictionary()),
      cloud_(cloud),
      table_(table),
      keys_(keys),
      options_(options),
      pods_(pods),
      type_source_(snapshot, table, keys, options) {}

PoolReader::Sources PoolReader::CurrentSources(std::span<const Selector> avoided) {
  Sources sources{
      .object_version = snapshot_.object_version(kNodePoolKinds | SetOfKinds(Kind::kDaemonSet)),
      .unavailable = {avoided.begin(), avoided.end()}};
  for (const Outage& outage : cloud_.outages()) {
    const std::optional<Selector>& selector = outage.nodes ? outage.nodes : outage.offerings;
    if (!selector) sources.sold_out.push_back(outage.pool);
    if (selector && !NamesNodes(*selector)) sources.unavailable.push_back(*selector);
  }

  const std::vector<const Object*> daemon_sets = snapshot_.objects().OfKind(Kind::kDaemonSet);
  std::vector<Time> newest(daemon_sets.size(), Time::min());
  sources.daemon_pods.resize(daemon_sets.size());
  for (const CohortId id : dictionary_.cohorts()) {
    const Cohort& cohort = dictionary_[id];
    if (cohort.controller.kind != Kind::kDaemonSet) continue;
    const auto owner = std::ranges::find(
        daemon_sets, ObjectKey{Kind::kDaemonSet, cohort.namespace_name, cohort.controller.name},
        &Object::key);
    if (owner == daemon_sets.end() ||
        (*owner)->metadata->uid() != dictionary_[cohort.controller.uid])
      continue;
    const auto place = static_cast<std::size_t>(owner - daemon_sets.begin());
    for (const PodId pod : snapshot_.census().MembersOf(id)) {
      if (snapshot_.pod(pod).created < newest[place]) continue;
      newest[place] = snapshot_.pod(pod).created;
      sources.daemon_pods[place] = id;
    }
  }
  return sources;
}

std::vector<Daemon> PoolReader::ReadDaemons() {
  std::vector<Daemon> daemons;
  auto newest = last_.sources.daemon_pods.begin();
  for (const Object* daemon_set : snapshot_.objects().OfKind(Kind::kDaemonSet)) {
    const CohortId of_template = TemplateCohort(snapshot_.cluster(), dictionary_, *daemon_set);
    CohortId id = *newest++;
    if (!id)
      id = options_.rules.defaults_daemon_requests
               ? admission::WithDefaults(dictionary_, of_template)
               : of_template;
    const Cohort& cohort = dictionary_[id];
    if (!cohort.device_claims.empty() && options_.rules.refuses_resource_claims) continue;
    NodeSelection selection = dictionary_[cohort.shape->selection];
    if (const NodeSelection& wanted = dictionary_[dictionary_.ShapeOf(of_template).selection];
        wanted.has_terms)
      selection.terms = wanted.terms;
    daemons.push_back(
        {&pods_.TraitsOf(id), cohort.shape->tolerations, pods_.AlternativesOf(selection)});
  }
  return daemons;
}

std::shared_ptr<const InstanceTypes> PoolReader::TypesFor(const NodePool& pool,
                                                          const Object* node_class) {
  const Kind kind = pool.provider->class_kind;
  if (node_class == nullptr && !snapshot_.objects().OfKind(kind).empty()) {
    snapshot_.notes().Warn(
        fmt::format("NodePool {} launches no node, because its {} {} does not exist.",
                    dictionary_[pool.name], InfoOf(kind).name, dictionary_[pool.class_name]));
    return std::make_shared<InstanceTypes>(TypeList(), table_, keys_);
  }

  kube::NodeClass contents;
  if (node_class != nullptr) contents = node_class->As<kube::NodeClass>();
  contents.clear_metadata();
  std::shared_ptr<const InstanceTypes>& known =
      types_by_class_[{kind, contents.SerializeAsString()}];
  if (!known)
    known = std::make_shared<InstanceTypes>(type_source_.ListFor(*pool.provider, node_class),
                                            table_, keys_);
  return known;
}

std::optional<Pool> PoolReader::ReadPool(const Object& object) {
  Pool pool{snapshot_.cluster().WithinObject(
      object, [&] { return CompileNodePool(object, table_, dictionary_); })};
  NodePool& spec = pool.spec;
  for (const NodeGroupId id : snapshot_.groups()) {
    if (snapshot_.group(id).type == NodeGroup::Type::kNodePool &&
        snapshot_.group(id).name == object.metadata->name())
      pool.group = id;
  }
  if (spec.provider == nullptr || !pool.group) return std::nullopt;
  for (const PoolLimit& limit : options_.limits) {
    if (limit.pool == object.metadata->name())
      SetLimit(spec, limit.resource, limit.amount, dictionary_);
  }

  const Object* node_class =
      snapshot_.objects().Find({spec.provider->class_kind, symbols::kEmpty, spec.class_name});
  pool.offered = TypesFor(spec, node_class);
  if (const std::string* hash =
          node_class != nullptr
              ? FindValue(node_class->metadata->annotations(), kClassHashAnnotation)
              : nullptr)
    pool.class_hash = dictionary_.Intern(*hash);

  LabelSet labels = dictionary_[spec.labels];
  labels.Set(keys_.pool, spec.name);
  labels.Set(dictionary_.Intern(spec.provider->ClassLabel()), spec.class_name);
  if (options_.rules.pools_have_registered_labels) {
    labels.Set(keys_.registered, symbols::Of("true"));
    labels.Set(keys_.initialized, symbols::Of("true"));
  }
  pool.requirements =
      table_.Add(spec.requirements, table_.Of(dictionary_.Intern(std::move(labels))));
  return pool;
}

void PoolReader::OverlayTypes(std::span<Pool> pools) {
  if (snapshot_.objects().OfKind(Kind::kNodeOverlay).empty()) return;
  if (!options_.UsesOverlays()) {
    snapshot_.notes().Warn(
        "Karpenter leaves out the NodeOverlays, because its feature gate NodeOverlay is off.");
    return;
  }
  std::vector<PoolTypes> views;
  for (const Pool& pool : pools) views.push_back({&pool.spec, pool.offered->list()});
  ApplyOverlays(snapshot_, table_, keys_, views);
  for (std::size_t i = 0; i < pools.size(); ++i)
    pools[i].offered = std::make_shared<InstanceTypes>(std::move(views[i].list), table_, keys_);
}

// The real Karpenter learns of an outage from a failed launch, which costs it a few seconds.
void PoolReader::WithdrawOfferings(Pool& pool) {
  const bool is_sold_out = std::ranges::count(last_.sources.sold_out, pool.group) > 0;
  if (!is_sold_out && last_.sources.unavailable.empty()) return;

  TypeList list = pool.offered->list();
  for (TypeDescription& type : list.types) {
    for (TypeDescription::Offer& offer : type.offerings) {
      const auto is_met = [&](const Requirement& each) {
        const Symbol key = table_.CurrentKey(each.key);
        if (key == symbols::kZone) return each.Admits(offer.market.zone);
        if (key == keys_.zone_id) return each.Admits(offer.market.zone_id);
        if (key == keys_.capacity_type) return each.Admits(offer.market.capacity_type);
        const ValueSet* set = table_[type.labels].Find(key);
        if (set == nullptr) set = table_[pool.requirements].Find(key);
        return each.Admits(set != nullptr ? set->OnlyValue() : Symbol());
      };
      const auto covers = [&](const Selector& each) {
        return std::ranges::all_of(each.requirements, is_met);
      };
      if (is_sold_out || std::ranges::any_of(last_.sources.unavailable, covers))
        offer.is_available = false;
    }
  }
  pool.offered = std::make_shared<InstanceTypes>(std::move(list), table_, keys_);
}

std::shared_ptr<const Pools> PoolReader::Read(std::span<const Selector> avoided) {
  Sources sources = CurrentSources(avoided);
  if (last_.pools && sources == last_.sources) return last_.pools;
  std::swap(last_, before_last_);
  if (last_.pools && sources == last_.sources) return last_.pools;
  last_ = {std::move(sources)};
  const std::uint64_t types_version = snapshot_.object_version(SetOfKinds(Kind::kInstanceType));
  if (std::exchange(types_version_, types_version) != types_version) types_by_class_.clear();

  Pools pools{.daemons = ReadDaemons()};
  for (const Object* object : snapshot_.objects().OfKind(Kind::kNodePool)) {
    if (std::optional<Pool> pool = ReadPool(*object)) pools.all.push_back(std::move(*pool));
  }
  std::ranges::sort(pools.all, std::greater(), [&](const Pool& each) {
    return std::pair(each.spec.weight, dictionary_[each.spec.name]);
  });
  OverlayTypes(pools.all);
  for (Pool& pool : pools.all) {
    WithdrawOfferings(pool);
    pool.types = pool.offered->Suiting(pool.requirements);
    if (!options_.RelaxesMinValues() &&
        pool.offered->UnmetMinValues(pool.requirements, pool.types.ToVector()))
      pool.types = TypeSet(pool.offered->size());
    SetOverhead(pool, pool.IsUsable() ? pools.daemons : std::span<Daemon>(), table_,
                options_.rules);
  }
  return last_.pools = std::make_shared<const Pools>(std::move(pools));
}

}  // namespace plimsoll::karpenter
