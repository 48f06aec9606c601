#pragma once

#include <optional>
#include <string_view>

#include <plimsoll/proto/node.pb.h>

// How other tools spell the parts of a NodeGroup.
namespace plimsoll {

// `value` is "VALUE:EFFECT", or just "EFFECT".
kube::Taint TaintFromText(std::string_view key, std::string_view value);

// Sets the option that a tag or an annotation calls "scaledownunneededtime" or the like. Throws
// InputError.
void SetGroupOption(std::string_view name, std::string_view value,
                    kube::NodeGroup::Options& options);

// Adds to `spec.template` and `spec.options` what the cloud's node-template tags say.
void TakeTemplateTags(const google::protobuf::RepeatedPtrField<kube::Annotation>& tags,
                      kube::NodeGroup::Spec& spec);

// What follows `prefix`, if `text` starts with it.
inline std::optional<std::string_view> After(std::string_view prefix, std::string_view text) {
  return text.starts_with(prefix) ? std::optional(text.substr(prefix.size())) : std::nullopt;
}

// Returns `base` with the labels, taints and resources of `over` added. `over` wins any conflict.
kube::NodeGroup::Template Overlaid(kube::NodeGroup::Template base,
                                   const kube::NodeGroup::Template& over);

}  // namespace plimsoll
