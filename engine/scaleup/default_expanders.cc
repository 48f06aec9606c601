#include <plimsoll/engine/scaleup/expanders/expanders.h>

namespace plimsoll {

namespace expanders {

// Each is in the file of its name.
Factory ByPrice, ByPriority, LeastNodes, LeastWaste, MostPods;

}  // namespace expanders

ExpanderRegistry DefaultExpanders() {
  return {
      {"least-waste", expanders::LeastWaste},  //
      {"most-pods", expanders::MostPods},      //
      {"least-nodes", expanders::LeastNodes},  //
      {"priority", expanders::ByPriority},     //
      {"price", expanders::ByPrice},           //
      {"random", expanders::AtRandom},
  };
}

}  // namespace plimsoll
