#include <plimsoll/predicates/filters/filters.h>

namespace plimsoll {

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
