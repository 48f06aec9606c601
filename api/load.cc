#include <plimsoll/api/api.h>
#include <plimsoll/cluster/cluster_builder.h>
#include <plimsoll/formats/live/live.h>
#include <plimsoll/formats/read/byte_source.h>

namespace plimsoll {

Cluster LoadCluster(const Sources& sources, const ReadOptions& options, Cluster start) {
  ClusterBuilder builder(std::move(start), sources.stop);
  if (sources.live) ReadLive(sources.context, builder, options, sources.progress);
  for (const std::string& path : sources.paths) {
    if (ReadPath(path, builder, options) > 0) continue;
    // Most often a kubectl that failed, and an answer about nothing would hide that.
    if (sources.paths.size() == 1 && !sources.live) {
      throw InputError("has no Kubernetes objects").InFile(NameOfInput(path));
    }
    builder.Warn(NameOfInput(path) + " has no Kubernetes objects.");
  }
  for (const std::string& text : sources.texts)
    ReadText(text, "the given objects", builder, options);
  return std::move(builder).Finish();
}

}  // namespace plimsoll
