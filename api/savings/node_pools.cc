#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include <fmt/format.h>

#include <plimsoll/analysis/optimize/allowed_types.h>
#include <plimsoll/analysis/optimize/shortlist.h>
#include <plimsoll/api/savings/steps.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/prices.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/formats/advice/node_pool_files.h>

// Tries wider requirements for each of Karpenter's NodePools.
namespace plimsoll {
namespace {

using Requirements = Repeated<kube::NodeRequirement>;

struct Widening {
  std::string allows;  // "any instance-cpu".
  Requirements requirements;
};

constexpr std::string_view kTypeKey = "node.kubernetes.io/instance-type";

void AddIn(Requirements& requirements, std::string_view key, const std::set<std::string>& values) {
  kube::NodeRequirement& added = *requirements.Add();
  added.set_key(std::string(key));
  added.set_operator_("In");
  added.mutable_values()->Assign(values.begin(), values.end());
}

std::vector<const InstanceType*> TypesInPool(const Cluster& cluster, const std::string& pool) {
  std::vector<const InstanceType*> types;
  for (const Node& node : cluster.nodes) {
    if (node.removed || !node.group || cluster.groups[node.group].name != pool) continue;
    if (const InstanceType* type = CatalogTypeOf(cluster, node)) types.push_back(type);
  }
  return types;
}

// Karpenter takes the cheapest type that it may, so a pool that names no types or families any more
// needs other bounds against burstable and retired types, and against other GPUs.
void KeepToSuitableTypes(const Cluster& cluster, std::span<const InstanceType* const> own,
                         const OptimizeQuestion& question, Requirements& requirements) {
  std::set<std::string> gpu_models;
  std::set<std::string> names;
  for (const InstanceType* type : own) {
    if (type->gpus > 0) gpu_models.insert(GpuModelOf(*type));
    names.insert(type->name);
  }
  if (gpu_models.empty() && !HasFilters(question) && !own.front()->category.empty()) {
    std::set<std::string> categories = {"c", "m", "r"};
    if (question.allow_burstable) categories.insert("t");
    int oldest = 5;
    for (const InstanceType* type : own) {
      categories.insert(type->category);
      oldest = std::min(oldest, ParseInteger<int>(type->generation).value_or(oldest));
    }
    const auto lacks = [&](std::string_view key) {
      return std::ranges::count(requirements, key, &kube::NodeRequirement::key) == 0;
    };
    constexpr std::string_view kCategory = "karpenter.k8s.aws/instance-category";
    constexpr std::string_view kGeneration = "karpenter.k8s.aws/instance-generation";
    if (lacks(kCategory)) AddIn(requirements, kCategory, categories);
    if (!lacks(kGeneration)) return;
    AddIn(requirements, kGeneration, {std::to_string(oldest - 1)});
    requirements.rbegin()->set_operator_("Gt");
    return;
  }
  for (const InstanceType* type : ShortlistTypes(*cluster.catalog, question)) {
    const bool has_right_gpus = gpu_models.empty()
                                    ? type->gpus == 0
                                    : type->gpus > 0 && (question.allow_any_gpu_model ||
                                                         gpu_models.contains(GpuModelOf(*type)));
    if (has_right_gpus && !HasOtherAccelerators(*type)) names.insert(type->name);
  }
  AddIn(requirements, kTypeKey, names);
}

std::vector<Widening> WideningsOf(const Cluster& cluster, const kube::NodePool& pool,
                                  const OptimizeQuestion& question) {
  const Requirements& today = pool.spec().template_().spec().requirements();
  const std::vector<const InstanceType*> own = TypesInPool(cluster, pool.metadata().name());
  if (own.empty()) return {};
  std::vector<Widening> widenings;

  const auto drop = [&](const std::vector<std::string>& names) {
    Widening widening{"any " + ListOf(names), today};
    bool frees_types = HasFilters(question);
    for (const std::string& name : names) {
      EraseIf(widening.requirements,
              [&](const auto& each) { return each.key().ends_with("/" + name); });
      frees_types |= name.ends_with("type") || name.ends_with("family") || name.ends_with("name");
    }
    if (frees_types) KeepToSuitableTypes(cluster, own, question, widening.requirements);
    widenings.push_back(std::move(widening));
  };
  std::vector<std::string> narrowing;
  for (const std::string name :
       {"instance-cpu", "instance-memory", "instance-size", "instance-family", "instance-type",
        "instance-cpu-manufacturer", "sku-cpu", "sku-memory", "sku-name"}) {
    // A list of what to avoid is there for a reason.
    const auto narrows = [&](const kube::NodeRequirement& each) {
      return each.key().ends_with("/" + name) && each.operator_() != "NotIn" &&
             each.operator_() != "Exists";
    };
    if (std::ranges::none_of(today, narrows)) continue;
    narrowing.push_back(name);
    drop({name});
  }
  if (narrowing.size() > 1) drop(narrowing);

  const auto add_value = [&](std::string_view key, const std::string& value) {
    Widening widening{value, today};
    const auto found = std::ranges::find(widening.requirements, key, &kube::NodeRequirement::key);
    if (found == widening.requirements.end() || found->operator_() != "In" ||
        std::ranges::count(found->values(), value) > 0)
      return;
    found->add_values(value);
    if (HasFilters(question)) KeepToSuitableTypes(cluster, own, question, widening.requirements);
    widenings.push_back(std::move(widening));
  };
  if (question.allow_any_architecture) add_value("kubernetes.io/arch", "arm64");
  if (question.allow_spot) add_value("karpenter.sh/capacity-type", "spot");
  return widenings;
}

}  // namespace

std::vector<Step> WidenNodePools(const Stage& stage, const OptimizeQuestion& question) {
  std::vector<Step> steps;
  for (const Object* stored : stage.cluster.objects.OfKind(Kind::kNodePool)) {
    for (Widening& widening : WideningsOf(stage.cluster, stored->As<kube::NodePool>(), question)) {
      const auto pool = std::make_shared<kube::NodePool>(stored->As<kube::NodePool>());
      *pool->mutable_spec()->mutable_template_()->mutable_spec()->mutable_requirements() =
          std::move(widening.requirements);
      Cluster cluster = stage.cluster;
      StoreObject(cluster, Kind::kNodePool, pool);

      const std::string& name = pool->metadata().name();
      const std::string command = PatchRequirementsCommand(*pool);
      Step& step = steps.emplace_back(Step{
          .kind = "node-pools",
          .action = fmt::format("Allow {} in NodePool {}", widening.allows, name),
          .after = SettleStage(std::move(cluster), stage.request),
          .files = {{"apply.sh", Script("Widens a NodePool's requirements.", command + "\n")}}});
      step.node_pool_change.set_node_pool(name);
      step.node_pool_change.set_action("allow " + widening.allows);
      step.node_pool_change.set_command(command);
    }
  }
  return steps;
}

}  // namespace plimsoll
