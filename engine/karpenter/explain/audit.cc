#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/karpenter/explain/explain.h>

namespace plimsoll::karpenter {
namespace {

void AuditTypes(Context& context, const Pool& pool) {
  const InstanceTypes& offered = *pool.offered;
  if (!pool.types.empty() || offered.size() == 0) return;
  const auto warn = [&](const std::string& why) {
    context.snapshot.notes().Warn(
        fmt::format("NodePool {} launches no node: {}.", context.dictionary[pool.spec.name], why));
  };

  // A requirement that no type meets is a plainer cause than one that fails together with others.
  const std::vector<Requirements::Entry>& entries = context.table[pool.requirements].entries;
  for (const auto& [key, set] : entries) {
    if (offered.Meeting(key, set).empty())
      return warn("no instance type has " + KeyText(context.table, pool.requirements, key));
  }
  TypeSet left = offered.Meeting(kNoRequirements);
  for (const auto& [key, set] : entries) {
    if ((left &= offered.Meeting(key, set)).empty())
      return warn("no instance type that meets its other requirements has " +
                  KeyText(context.table, pool.requirements, key));
  }
  const std::vector<TypeId> suiting = offered.Suiting(pool.requirements).ToVector();
  if (const Symbol key = offered.UnmetMinValues(pool.requirements, suiting);
      key && !suiting.empty()) {
    const int least = context.table[pool.requirements].Find(key)->min_values;
    warn(fmt::format("its instance types have {} of {}, and its minValues is {}",
                     Counted(offered.CountValues(key, suiting, least), "value"),
                     context.dictionary[key], least));
  } else if (context.cloud.outages().empty()) {
    warn("its instance types have no available offering in its zones and capacity types");
  }
}

void AuditLabels(Context& context, const Pool& pool) {
  const Dictionary& dictionary = context.dictionary;
  std::set<Symbol> used = LabelsThatPodsRequire(dictionary);
  for (const auto& [key, set] : context.table[pool.spec.requirements].entries) used.insert(key);
  for (const Symbol key : pool.offered->list().unknown_labels) {
    if (used.contains(key) && key != symbols::kRegion)
      context.snapshot.notes().Warn(fmt::format(
          "No catalog says what each instance type has for {}, so every type is taken to suit it.",
          dictionary[key]));
  }
}

void AuditClass(Context& context, const Pool& pool) {
  const Objects& objects = context.snapshot.objects();
  Notes& notes = context.snapshot.notes();
  const Kind kind = pool.spec.provider->class_kind;
  if (!objects.OfKind(Kind::kInstanceType).empty() || kind == Kind::kKwokNodeClass) return;
  if (kind == Kind::kAutoModeNodeClass)
    notes.Assume(
        "EKS Auto Mode is taken to size nodes as Karpenter does for Bottlerocket. Its fee is not "
        "in the prices.");
  const Object* node_class = objects.Find({kind, symbols::kEmpty, pool.spec.class_name});
  if (objects.OfKind(kind).empty())
    notes.Assume(
        fmt::format("The input has no {}, so new nodes have its default disk and kubelet settings.",
                    InfoOf(kind).name));
  if (node_class == nullptr) return;

  const auto& source = node_class->As<kube::NodeClass>();
  const std::string name = context.snapshot.cluster().NameOf(node_class->key);
  if (!source.status().capacity_reservations().empty())
    notes.Warn(
        fmt::format("The capacity reservations of {} are left out, because no dump says how full "
                    "they are. InstanceType objects can describe them.",
                    name));
  if (!source.spec().network_interfaces().empty())
    notes.Warn(
        fmt::format("The networkInterfaces of {} are not modelled, so its nodes may hold fewer "
                    "pods than shown.",
                    name));
}

}  // namespace

void AuditPools(Context& context) {
  const std::shared_ptr<const Pools> pools = context.pools.Read();
  for (const Pool& pool : pools->all) {
    AuditTypes(context, pool);
    AuditLabels(context, pool);
    AuditClass(context, pool);
    const std::string_view name = context.dictionary[pool.spec.name];
    const bool is_announced =
        FindValue(pool.spec.source->metadata().annotations(), kAnnouncedAnnotation) != nullptr;
    if (!pool.spec.is_ready && !is_announced)
      context.snapshot.notes().Warn(
          fmt::format("NodePool {} launches no node: it is not Ready.", name));
    if (pool.spec.replicas && !context.options.KeepsStaticPools())
      context.snapshot.notes().Warn(
          fmt::format("NodePool {} launches no node: it has replicas, and the feature gate "
                      "StaticCapacity is off.",
                      name));
  }
}

}  // namespace plimsoll::karpenter
