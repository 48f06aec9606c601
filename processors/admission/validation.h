#pragma once

#include <plimsoll/processors/admission/plugin.h>

// The API's own rules, as far as they concern the fields that Plimsoll keeps.
namespace plimsoll::admission {

Objection Validate(const kube::Pod& pod, Dictionary& dictionary);
// As an update, if the cluster has a class of that name.
Objection Validate(const kube::PriorityClass& priority_class, const Cluster& cluster);

}  // namespace plimsoll::admission
