#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <re2/re2.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/node.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/compile/selectors.h>
#include <plimsoll/engine/karpenter/input/node_pool.h>
#include <plimsoll/engine/karpenter/input/template_hash.h>
#include <plimsoll/processors/admission/name_syntax.h>

// Follows karpenter/pkg/apis/crds/karpenter.sh_nodepools.yaml.
namespace plimsoll::karpenter {
namespace {

void CheckLabelKey(std::string_view field, const std::string& key, const RequirementTable& table) {
  if (admission::CheckLabelKey(key))
    throw InputError(std::string(field), Quoted(key) + " is not the key of a label");
  const bool is_in_own_domain =
      IsInDomain(key, "karpenter.sh") || IsInDomain(key, "karpenter.k8s.aws");
  const bool is_allowed =
      table.IsWellKnown(table.dictionary().Find(key)) || key == "karpenter.k8s.aws/ec2nodeclass";
  if (key == kNodePoolLabel || key == "kubernetes.io/hostname" || (is_in_own_domain && !is_allowed))
    throw InputError(std::string(field), fmt::format("the label {} is restricted", key));
}

void CheckLabelValue(std::string_view field, const std::string& value) {
  if (admission::CheckLabelValue(value))
    throw InputError(std::string(field), Quoted(value) + " is not the value of a label");
}

void CheckRange(std::string_view field, std::int64_t value, std::int64_t least, std::int64_t most) {
  if (value < least || value > most)
    throw InputError(std::string(field), fmt::format("must be from {} to {}", least, most));
}

ValueSet CompileBound(const kube::NodeRequirement& source) {
  const std::string& op = source.operator_();
  const auto bound =
      source.values_size() == 1 ? ParseInteger<std::int64_t>(source.values(0)) : std::nullopt;
  if (!bound || *bound < 0 || *bound == std::numeric_limits<std::int64_t>::max())
    throw InputError("values",
                     fmt::format("must be one whole number from 0 up for the operator {}", op));
  const int step = op.ends_with('e') ? 0 : 1;
  return op.starts_with('G') ? ValueSet{.is_open = true, .least = *bound + step}
                             : ValueSet{.is_open = true, .most = *bound - step};
}

ValueSet CompileValueSet(const kube::NodeRequirement& source, Dictionary& dictionary) {
  const std::string& op = source.operator_();
  const bool is_bound =
      OneOf("operator", op, {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte"}) >
      3;
  std::vector<Symbol> values;
  if (op.ends_with("In")) {
    for (const std::string& value : source.values()) values.push_back(dictionary.Intern(value));
  }
  ValueSet set = is_bound ? CompileBound(source) : ValueSet::OfAll(std::move(values));
  set.is_open |= op == "NotIn" || op == "Exists";
  if (op == "In" && set.IsEmpty())
    throw InputError("values", "must not be empty for the operator In");
  if (source.has_min_values()) CheckRange("minValues", source.min_values(), 1, 50);
  if (op == "In" && source.min_values() > source.values_size())
    throw InputError("minValues",
                     fmt::format("is more than the {}", Counted(source.values_size(), "value")));
  set.min_values = source.min_values();
  return set;
}

Budget CompileBudget(const kube::NodePool::Budget& source) {
  static const RE2 kNodes(R"((100|\d{1,2})%|\d+)");
  static const RE2 kSchedule(
      R"(@(annually|yearly|monthly|weekly|daily|midnight|hourly).*|.+\s.+\s.+\s.+\s.+)");
  static const RE2 kDuration(R"((\d+[hm]|\d+h\d+m)(0s)?)");
  if (!RE2::FullMatch(source.nodes(), kNodes))
    throw InputError("nodes",
                     Quoted(source.nodes()) + " is not a count, or a percentage up to 100%");
  Budget budget{source.nodes()};
  for (const std::string& reason : source.reasons())
    budget.reasons.push_back(static_cast<Reason>(OneOf("reasons", reason, kReasonNames)));
  if (source.has_schedule() != source.has_duration())
    throw InputError("schedule and duration must be set together");
  if (!source.has_schedule()) return budget;

  if (!RE2::FullMatch(source.schedule(), kSchedule))
    throw InputError("schedule",
                     Quoted(source.schedule()) + " is not a cron schedule of five fields");
  if (!RE2::FullMatch(source.duration(), kDuration))
    throw InputError("duration",
                     Quoted(source.duration()) + " is not in hours and minutes, such as 8h30m");
  budget.duration = WithinField("duration", [&] { return ParseDuration(source.duration()); });
  try {
    budget.schedule.emplace(source.schedule(), "");
  } catch (const InputError&) {
    budget.is_unreadable = true;
  }
  return budget;
}

void CompileDisruption(const kube::NodePool& source, NodePool& pool) {
  const kube::NodePool::Disruption& disruption = source.spec().disruption();
  pool.policy =
      static_cast<NodePool::Policy>(OneOf("consolidationPolicy", disruption.consolidation_policy(),
                                          {"WhenEmptyOrUnderutilized", "WhenEmpty", "Balanced"}));
  pool.consolidate_after = CompileDuration("consolidateAfter", disruption.consolidate_after());
  if (disruption.budgets_size() > 50) throw InputError("budgets", "must have at most 50 entries");
  ForEachIn("budgets", disruption.budgets(),
            [&](const auto& each) { pool.budgets.push_back(CompileBudget(each)); });
  if (pool.budgets.empty() && !IsWrittenEmpty(source, "budgets"))
    pool.budgets.push_back(CompileBudget({}));
}

void CompileClaimSpec(const kube::NodeClaim::Spec& spec, RequirementTable& table,
                      Dictionary& dictionary, NodePool& pool) {
  const kube::NodeClaim::ClassReference& reference = spec.node_class_ref();
  if (reference.group().empty() || reference.kind().empty() || reference.name().empty())
    throw InputError("nodeClassRef", "must have a group, a kind and a name");
  if (reference.group().find('/') != std::string::npos)
    throw InputError("nodeClassRef.group", "must not have a version");
  pool.provider = FindProvider(reference);
  pool.class_name = dictionary.Intern(reference.name());

  if (spec.requirements_size() > 100)
    throw InputError("requirements", "must have at most 100 entries");
  ForEachIn("requirements", spec.requirements(),
            [&](const auto& each) { CheckLabelKey("key", each.key(), table); });
  pool.requirements = CompileRequirements(spec.requirements(), table, dictionary);

  const auto check_taint = [](const kube::Taint& taint) {
    if (taint.key().empty()) throw InputError("key", "is missing");
    CheckLabelValue("value", taint.value());
    OneOf("effect", taint.effect(), std::span(kEffectNames).subspan(1));
  };
  ForEachIn("taints", spec.taints(), check_taint);
  ForEachIn("startupTaints", spec.startup_taints(), check_taint);
  pool.taints = CompileTaintList(spec.taints(), dictionary);

  CompileDuration("expireAfter", spec.expire_after());
  if (spec.has_termination_grace_period() &&
      !CompileDuration("terminationGracePeriod", spec.termination_grace_period()))
    throw InputError("terminationGracePeriod", "must be a duration such as 24h");
}

void CompileSizing(const kube::NodePool::Spec& spec, Dictionary& dictionary, NodePool& pool) {
  if (spec.has_weight()) CheckRange("weight", spec.weight(), 1, 100);
  pool.weight = spec.weight();
  for (const auto& [resource, amount] : ToQuantities(spec.limits()))
    SetLimit(pool, resource, amount, dictionary);
  if (!spec.has_replicas()) return;
  CheckRange("replicas", spec.replicas(), 0, limits::kNodes);
  if (spec.has_weight()) throw InputError("weight", "must not be set together with replicas");
  if (!pool.limits.empty())
    throw InputError("limits", "may have only nodes in a pool with replicas");
  pool.replicas = spec.replicas();
}

}  // namespace

std::optional<Duration> CompileDuration(std::string_view field, std::string_view text) {
  static const RE2 kSyntax(R"((\d+[smh])+)");
  if (text.empty() || text == "Never") return std::nullopt;
  if (!RE2::FullMatch(std::string(text), kSyntax))
    throw InputError(
        std::string(field),
        Quoted(text) + " is not Never, or whole hours, minutes and seconds such as 720h");
  return WithinField(field, [&] { return ParseDuration(text); });
}

TaintsId CompileTaintList(const Repeated<kube::Taint>& source, Dictionary& dictionary) {
  kube::NodeGroup::Template node;
  *node.mutable_taints() = source;
  return CompileNodeTemplate(node, dictionary).taints;
}

RequirementsId CompileRequirements(const Repeated<kube::NodeRequirement>& source,
                                   RequirementTable& table, Dictionary& dictionary) {
  Requirements requirements;
  ForEachIn("requirements", source, [&](const kube::NodeRequirement& each) {
    table.Narrow(requirements, dictionary.Intern(each.key()), CompileValueSet(each, dictionary));
  });
  return table.Intern(std::move(requirements));
}

void SetLimit(NodePool& pool, const std::string& resource, Quantity amount,
              Dictionary& dictionary) {
  // People write a huge limit to mean none.
  amount = std::clamp(amount, Quantity::FromUnits(-1),
                      resource == "cpu" ? Quantity::FromMillis(limits::kAmount)
                                        : Quantity::FromUnits(limits::kAmount));
  if (resource == "nodes") {
    pool.node_limit = amount.Units();
    return;
  }
  const ResourceId id = dictionary.InternResource(resource);
  SetAmount(pool.limits, {id, id == kCpu ? amount.Millis() : amount.Units()});
}

NodePool CompileNodePool(const Object& object, RequirementTable& table, Dictionary& dictionary) {
  NodePool pool{object.key.name, std::static_pointer_cast<const kube::NodePool>(object.message)};
  const kube::NodePool& source = *pool.source;
  const kube::NodePool::Template& claim = source.spec().template_();
  WithinField("spec.template.spec",
              [&] { CompileClaimSpec(claim.spec(), table, dictionary, pool); });
  for (const kube::Entry& label : claim.metadata().labels()) {
    CheckLabelKey("spec.template.metadata.labels", label.key(), table);
    CheckLabelValue("spec.template.metadata.labels." + label.key(), label.value());
  }
  pool.labels = dictionary.Intern(CompileLabels(claim.metadata().labels(), dictionary));
  WithinField("spec.disruption", [&] { CompileDisruption(source, pool); });
  WithinField("spec", [&] { CompileSizing(source.spec(), dictionary, pool); });
  pool.hash = dictionary.Intern(TemplateHashOf(source));

  // A manifest that was never applied has no conditions, and is taken to become ready.
  const auto& conditions = source.status().conditions();
  pool.is_ready =
      !source.metadata().has_deletion_timestamp() &&
      FindValue(source.metadata().annotations(), kAnnouncedAnnotation) == nullptr &&
      (conditions.empty() || std::ranges::any_of(conditions, [](const kube::Condition& each) {
         return each.type() == "Ready" && each.status() == "True";
       }));
  return pool;
}

}  // namespace plimsoll::karpenter
