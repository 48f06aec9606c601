#include <algorithm>

#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/taints.h>
#include <plimsoll/config/flag_values.h>
#include <plimsoll/engine/cluster_autoscaler/groups/spellings.h>

namespace plimsoll {

kube::Taint TaintFromText(std::string_view key, std::string_view value) {
  const std::size_t colon = value.rfind(':');
  kube::Taint taint;
  taint.set_key(std::string(key));
  if (colon != std::string_view::npos) taint.set_value(std::string(value.substr(0, colon)));
  taint.set_effect(std::string(value.substr(colon + 1)));
  return taint;
}

void SetGroupOption(std::string_view name, std::string_view value,
                    kube::NodeGroup::Options& options) {
  const auto read = [&](auto typed) {
    WithinField(name, [&] { ReadFlagValue(value, typed); });
    return typed;
  };
  if (name == "scaledownutilizationthreshold") {
    options.set_scale_down_utilization_threshold(read(0.0));
  } else if (name == "scaledowngpuutilizationthreshold") {
    options.set_scale_down_gpu_utilization_threshold(read(0.0));
  } else if (name == "ignoredaemonsetsutilization") {
    options.set_ignore_daemon_sets_utilization(read(false));
  } else if (name == "scaledownunneededtime") {
    options.set_scale_down_unneeded_time(std::string(value));
  } else if (name == "scaledownunreadytime") {
    options.set_scale_down_unready_time(std::string(value));
  } else if (name == "maxnodeprovisiontime") {
    options.set_max_node_provision_time(std::string(value));
  }
}

void TakeTemplateTags(const Repeated<kube::Annotation>& tags, kube::NodeGroup::Spec& spec) {
  kube::NodeGroup::Template tagged;
  for (const kube::Annotation& tag : tags) {
    const auto key = After(kTemplateTagPrefix, tag.key()).value_or("");
    if (const auto label = After("label/", key)) {
      SetValue(*tagged.mutable_labels(), *label, tag.value());
    } else if (const auto taint_key = After("taint/", key)) {
      const kube::Taint taint = TaintFromText(*taint_key, tag.value());
      const bool has_effect =
          !taint.effect().empty() && std::ranges::count(kEffectNames, taint.effect()) > 0;
      if (has_effect) *tagged.add_taints() = taint;
    } else if (const auto resource = After("resources/", key)) {
      SetAmount(*tagged.mutable_capacity(), *resource, tag.value());
    } else if (const auto option = After("autoscaling-options/", key)) {
      WithinField("tags", [&] { SetGroupOption(*option, tag.value(), *spec.mutable_options()); });
    }
  }
  *spec.mutable_template_() = Overlaid(spec.template_(), tagged);
}

kube::NodeGroup::Template Overlaid(kube::NodeGroup::Template base,
                                   const kube::NodeGroup::Template& over) {
  for (const kube::Entry& label : over.labels()) {
    SetValue(*base.mutable_labels(), label.key(), label.value());
  }
  for (const kube::Taint& taint : over.taints()) {
    EraseIf(*base.mutable_taints(), [&](const kube::Taint& each) {
      return each.key() == taint.key() && each.effect() == taint.effect();
    });
    *base.add_taints() = taint;
  }
  for (const kube::Amount& amount : over.capacity()) {
    SetAmount(*base.mutable_capacity(), amount.key(), amount.value().text());
    // A resource that `base` lacks, such as a device, is allocatable in full.
    if (!base.allocatable().empty() && FindValue(base.allocatable(), amount.key()) == nullptr) {
      *base.add_allocatable() = amount;
    }
  }
  for (const kube::Amount& amount : over.allocatable()) {
    SetAmount(*base.mutable_allocatable(), amount.key(), amount.value().text());
  }
  if (!over.resource_slices().empty()) *base.mutable_resource_slices() = over.resource_slices();
  return base;
}

}  // namespace plimsoll
