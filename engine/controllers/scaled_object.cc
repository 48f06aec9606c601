#include <algorithm>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/scaled_object.h>
#include <plimsoll/proto/workload.pb.h>

// Follows keda/controllers/keda/hpa.go.
namespace plimsoll {
namespace {

using Trigger = kube::ScaledObject::Trigger;

// Empty if the trigger's type names its target in a way that Plimsoll does not know.
std::string TargetValueOf(const Trigger& trigger) {
  if (trigger.type() == "cron") return "1";
  const Trigger::Metadata& all = trigger.metadata();
  for (const std::string* each :
       {&all.value(), &all.threshold(), &all.lag_threshold(), &all.queue_length(),
        &all.list_length(), &all.message_count(), &all.target_value()}) {
    if (each->empty()) continue;
    WithinField("spec.triggers.metadata", [&] { return Quantity::Parse(*each); });
    return *each;
  }
  return "";
}

kube::HorizontalPodAutoscaler::Metric MetricOf(const Trigger& trigger, const std::string& name,
                                               const std::string& value) {
  kube::HorizontalPodAutoscaler::Metric metric;
  kube::HorizontalPodAutoscaler::Value target;
  if (IsResourceTrigger(trigger) && trigger.metric_type() != "AverageValue" &&
      trigger.metadata().type() != "AverageValue") {
    target.set_average_utilization(ParseInteger<int>(value).value_or(0));
  } else {
    (trigger.metric_type() == "Value" ? target.mutable_value() : target.mutable_average_value())
        ->set_text(value.empty() ? "0" : value);
  }
  if (!IsResourceTrigger(trigger)) {
    metric.mutable_external()->mutable_metric()->set_name(name);
    *metric.mutable_external()->mutable_target() = target;
    return metric;
  }
  const std::string& container = trigger.metadata().container_name();
  auto& source =
      container.empty() ? *metric.mutable_resource() : *metric.mutable_container_resource();
  source.set_name(trigger.type());
  if (!container.empty()) source.set_container(container);
  *source.mutable_target() = target;
  return metric;
}

// An external metric of the HPA that KEDA has made of an earlier version of a ScaledObject.
struct EarlierMetric {
  kube::HorizontalPodAutoscaler::Metric metric;
  int index;               // Of its trigger.
  std::string stem;        // Its name, after the prefix.
  const Trigger* trigger;  // Null if the input lacks that version.
  int heir = -1;           // The index of the trigger that now stands for it.
};

std::vector<EarlierMetric> EarlierMetricsOf(const kube::HorizontalPodAutoscaler::Spec& hpa,
                                            const Object* earlier) {
  std::vector<EarlierMetric> all;
  for (const kube::HorizontalPodAutoscaler::Metric& metric : hpa.metrics()) {
    const std::string& name = metric.external().metric().name();
    const std::size_t dash = name.find('-');
    if (!name.starts_with('s') || dash == std::string::npos) continue;
    const int index = ParseInteger<int>(name.substr(1, dash - 1)).value_or(-1);
    if (index < 0) continue;
    const bool is_known = earlier != nullptr && index < SpecOfScaled(*earlier).triggers_size();
    all.push_back({metric, index, name.substr(dash + 1),
                   is_known ? &SpecOfScaled(*earlier).triggers(index) : nullptr});
  }
  return all;
}

// Most scalers start their metric's name as their type starts: aws-sqs-queue has aws-sqs-NAME.
bool IsOfType(const EarlierMetric& metric, const std::string& type) {
  return metric.trigger != nullptr ? metric.trigger->type() == type
                                   : metric.stem.starts_with(type.substr(0, type.find('-')));
}

// Gives each metric to a trigger of its type: to an unchanged one if there is any, and among equals
// to the one in its place.
void ChooseHeirs(const kube::ScaledObject::Spec& spec, std::vector<EarlierMetric>& metrics) {
  for (const bool must_be_unchanged : {true, false}) {
    for (const bool must_be_in_place : {true, false}) {
      for (int index = 0; index < spec.triggers_size(); ++index) {
        if (std::ranges::count(metrics, index, &EarlierMetric::heir) > 0) continue;
        const Trigger& trigger = spec.triggers(index);
        const auto found = std::ranges::find_if(metrics, [&](const EarlierMetric& each) {
          const bool is_unchanged = each.trigger != nullptr && each.trigger->SerializeAsString() ==
                                                                   trigger.SerializeAsString();
          return each.heir < 0 && IsOfType(each, trigger.type()) &&
                 (is_unchanged || !must_be_unchanged) && (each.index == index || !must_be_in_place);
        });
        if (found != metrics.end()) found->heir = index;
      }
    }
  }
}

// Moves each external metric's value to its heir's name, and drops those that have no heir.
void CarryStatus(const std::vector<EarlierMetric>& metrics, kube::HorizontalPodAutoscaler& hpa) {
  if (!hpa.has_status()) return;
  auto& values = *hpa.mutable_status()->mutable_current_metrics();
  for (kube::HorizontalPodAutoscaler::Metric& value : values) {
    if (!value.has_external()) continue;
    const auto found = std::ranges::find_if(metrics, [&](const EarlierMetric& each) {
      return each.heir >= 0 &&
             each.metric.external().metric().name() == value.external().metric().name();
    });
    value.mutable_external()->mutable_metric()->set_name(
        found != metrics.end() ? MetricPrefixOf(found->heir) + found->stem : "");
  }
  EraseIf(values, [](const kube::HorizontalPodAutoscaler::Metric& value) {
    return value.has_external() && value.external().metric().name().empty();
  });
}

}  // namespace

const kube::ScaledObject::Spec& SpecOfScaled(const Object& object) {
  return object.As<kube::ScaledObject>().spec();
}

bool IsResourceTrigger(const Trigger& trigger) {
  return trigger.type() == "cpu" || trigger.type() == "memory";
}

std::optional<int> PausedReplicasOf(const Object& object) {
  const std::string* count =
      FindValue(object.metadata->annotations(), "autoscaling.keda.sh/paused-replicas");
  const std::optional<int> replicas = count != nullptr ? ParseInteger<int>(*count) : std::nullopt;
  return replicas >= 0 ? replicas : std::nullopt;
}

bool IsPaused(const Object& object) {
  const std::string* paused =
      FindValue(object.metadata->annotations(), "autoscaling.keda.sh/paused");
  return PausedReplicasOf(object) || (paused != nullptr && Lowercase(*paused) != "false");
}

kube::WorkloadReference ScaleTargetRefOf(const Object& object) {
  kube::WorkloadReference target = SpecOfScaled(object).scale_target_ref();
  if (target.kind().empty()) target.set_kind("Deployment");
  return target;
}

std::string MetricPrefixOf(int index) { return fmt::format("s{}-", index); }

ObjectKey HpaKeyOf(const Object& scaled_object, Dictionary& dictionary) {
  const std::string& name =
      SpecOfScaled(scaled_object).advanced().horizontal_pod_autoscaler_config().name();
  return {Kind::kHorizontalPodAutoscaler, scaled_object.key.namespace_name,
          dictionary.Intern(name.empty() ? "keda-hpa-" + scaled_object.metadata->name() : name)};
}

const Object* ScaledObjectOf(Snapshot& snapshot, const ObjectKey& hpa) {
  for (const Object* each :
       snapshot.objects().InNamespace(Kind::kScaledObject, hpa.namespace_name)) {
    if (HpaKeyOf(*each, snapshot.dictionary()) == hpa) return each;
  }
  return nullptr;
}

void StoreHpaOf(Snapshot& snapshot, const Object& scaled_object, const Object* earlier) {
  const ObjectKey key = HpaKeyOf(scaled_object, snapshot.dictionary());
  const ObjectKey old_key = earlier != nullptr ? HpaKeyOf(*earlier, snapshot.dictionary()) : key;
  const Object* old = snapshot.objects().Find(old_key);
  kube::HorizontalPodAutoscaler hpa =
      old != nullptr ? old->As<kube::HorizontalPodAutoscaler>() : kube::HorizontalPodAutoscaler();
  if (hpa.metadata().owner_references().empty())
    SetController(*hpa.mutable_metadata(), scaled_object);
  if (old != nullptr && (IsPaused(scaled_object) || old_key != key)) snapshot.EraseObject(old_key);
  if (IsPaused(scaled_object)) return;
  hpa.mutable_metadata()->set_name(std::string(snapshot.dictionary()[key.name]));
  hpa.mutable_metadata()->set_namespace_(scaled_object.metadata->namespace_());

  const kube::ScaledObject::Spec& source = SpecOfScaled(scaled_object);
  std::vector<EarlierMetric> metrics = EarlierMetricsOf(hpa.spec(), earlier);
  ChooseHeirs(source, metrics);
  CarryStatus(metrics, hpa);
  hpa.clear_spec();
  kube::HorizontalPodAutoscaler::Spec& spec = *hpa.mutable_spec();
  *spec.mutable_scale_target_ref() = ScaleTargetRefOf(scaled_object);
  spec.set_min_replicas(std::max(1, source.min_replica_count()));
  spec.set_max_replicas(source.max_replica_count());
  if (const auto& config = source.advanced().horizontal_pod_autoscaler_config();
      config.has_behavior())
    *spec.mutable_behavior() = config.behavior();
  for (int index = 0; index < source.triggers_size(); ++index) {
    const Trigger& trigger = source.triggers(index);
    const std::string value =
        snapshot.cluster().WithinObject(scaled_object, [&] { return TargetValueOf(trigger); });
    const auto known = std::ranges::find(metrics, index, &EarlierMetric::heir);
    const bool is_known = known != metrics.end();
    const std::string name = MetricPrefixOf(index) + (is_known ? known->stem : trigger.type());
    kube::HorizontalPodAutoscaler::Metric& metric = *spec.add_metrics() =
        is_known && value.empty() ? known->metric : MetricOf(trigger, name, value);
    if (metric.has_external()) metric.mutable_external()->mutable_metric()->set_name(name);
    if (!is_known && value.empty()) {
      snapshot.notes().Warn(fmt::format(
          "The target of the {} trigger of {} is not modelled, so that trigger adds no replicas.",
          trigger.type(), snapshot.cluster().NameOf(scaled_object.key)));
    }
  }
  Put(snapshot, key.kind, std::move(hpa));
}

}  // namespace plimsoll
