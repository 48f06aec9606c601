#include <plimsoll/cli/commands/commands.h>

namespace plimsoll {
namespace {

Measures MeasureAdmit(const results::Admit& admit) {
  return {
      {"rejected", std::ranges::count(admit.objects(), false, &results::Admit::Object::allowed)}};
}

}  // namespace

Command AdmitCommand() {
  return {
      .name = "admit",
      .question = "What does admission make of these manifests?",
      .examples =
          "  plimsoll admit -f cluster.json --apply web.yaml --fail-on rejected\n"
          "  plimsoll admit -f cluster.json --apply pod.yaml -o json | jq '.objects[].pod.spec'",
      .fail_on = {"rejected"},
      .run = [](Cluster cluster, const Invocation& call) {
        return OutcomeOf(Admit(std::move(cluster), call.request), MeasureAdmit);
      }};
}

}  // namespace plimsoll
