#include <plimsoll/cli/commands/commands.h>
#include <plimsoll/cli/invocation.h>
#include <plimsoll/formats/save.h>

namespace plimsoll {
namespace {

Outcome RunCapture(Cluster cluster, const Invocation& call) {
  results::Capture result;
  result.set_file(call.save_path);
  result.set_node_count(static_cast<int>(cluster.nodes.size()));
  result.set_pod_count(static_cast<int>(cluster.pods.size()));
  cluster.notes.CopyTo(result);
  return OutcomeOf(Answer<results::Capture>{std::move(result), std::move(cluster)});
}

}  // namespace

Command CaptureCommand() {
  auto files = std::make_shared<std::vector<std::string>>();
  return {.name = "capture",
          .question = "Save what --live reads, with no secret in it",
          .examples =
              "  plimsoll capture cluster.plim\n"
              "  plimsoll capture cluster.json.gz --context staging\n"
              "  plimsoll capture cluster.plim --prometheus http://localhost:9090 --since 7d\n"
              "  plimsoll capture shareable.yaml -f dump.json",
          .takes_changes = false,
          .arguments = {{"FILE", "", "Ending in .plim, .json or .yaml, with or without .gz",
                         [files](const std::string& path) { files->push_back(path); }}},
          .prepare =
              [files](Invocation& call) {
                if (files->size() != 1) throw InputError("capture needs one FILE to write");
                if (!call.request.changes.empty() || !call.request.settings.empty() ||
                    !call.save_path.empty()) {
                  throw InputError("capture saves the cluster as it is; for more, use plan --save");
                }
                CheckSavePath(files->front());
                call.save_path = files->front();
                call.sources.live |= call.sources.paths.empty();
              },
          .run = RunCapture};
}

}  // namespace plimsoll
