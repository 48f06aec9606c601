#include <plimsoll/predicates/filters/filters.h>

namespace plimsoll {

namespace filters {

// Each is in the file of its name.
Factory InterPodAffinity, NodeAffinity, NodeName, NodePorts, NodeResourcesFit, NodeUnschedulable,
    NodeVolumeLimits, PodTopologySpread, TaintToleration, VolumeBinding, VolumeRestrictions,
    VolumeZone;

}  // namespace filters

FilterRegistry DefaultFilters() {
  return {
      {"NodeUnschedulable", filters::NodeUnschedulable},
      {"NodeName", filters::NodeName},
      {"TaintToleration", filters::TaintToleration},
      {"NodeAffinity", filters::NodeAffinity},
      {"NodePorts", filters::NodePorts},
      {"NodeResourcesFit", filters::NodeResourcesFit},
      {"VolumeRestrictions", filters::VolumeRestrictions},
      {"NodeVolumeLimits", filters::NodeVolumeLimits},
      {"VolumeBinding", filters::VolumeBinding},
      {"VolumeZone", filters::VolumeZone},
      {"PodTopologySpread", filters::PodTopologySpread},
      {"InterPodAffinity", filters::InterPodAffinity},
  };
}

}  // namespace plimsoll
