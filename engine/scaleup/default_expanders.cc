#include <plimsoll/engine/scaleup/expanders/expanders.h>

namespace plimsoll {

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
