#include <plimsoll/api/api.h>
#include <plimsoll/cluster/cluster_builder.h>

namespace plimsoll {

Cluster LoadCluster(const std::vector<std::string>& paths, const ReadOptions& options) {
  ClusterBuilder builder;
  for (const std::string& path : paths) {
    if (ReadPath(path, builder, options) > 0) continue;
    const std::string name = path == "-" ? "standard input" : path;
    // Most often a kubectl that failed, and an answer about nothing would hide that.
    if (paths.size() == 1) throw InputError("has no Kubernetes objects").InFile(name);
    builder.Warn(name + " has no Kubernetes objects.");
  }
  return std::move(builder).Finish();
}

}  // namespace plimsoll
