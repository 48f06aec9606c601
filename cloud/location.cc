#include <algorithm>
#include <functional>
#include <map>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/location.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/matching.h>

namespace plimsoll {
namespace {

CloudProvider CloudOfProviderId(std::string_view id) {
  if (id.starts_with("aws://")) return CloudProvider::kAws;
  if (id.starts_with("gce://")) return CloudProvider::kGcp;
  return id.starts_with("azure://") ? CloudProvider::kAzure : CloudProvider::kUnknown;
}

}  // namespace

CloudProvider CloudOf(const Cluster& cluster, Platform platform) {
  using enum CloudProvider;
  if (platform == Platform::kEks) return kAws;
  if (platform == Platform::kGke) return kGcp;
  if (platform == Platform::kAks) return kAzure;
  const Dictionary& dictionary = cluster.dictionary;
  for (const Node& node : cluster.nodes) {
    const CloudProvider cloud = CloudOfProviderId(dictionary[node.provider_id]);
    if (cloud != kUnknown) return cloud;
  }
  for (const Node& node : cluster.nodes) {
    const InstanceType type{.name = std::string(dictionary[InstanceTypeOf(dictionary, node)])};
    if (type.provider() != kUnknown) return type.provider();
  }
  return kUnknown;
}

std::vector<std::string> RegionsOf(const Cluster& cluster) {
  const Dictionary& dictionary = cluster.dictionary;
  std::map<std::string, int> node_counts;
  std::map<Symbol, int> by_zone;
  for (const Node& node : cluster.nodes) {
    if (const Symbol region = dictionary[node.labels].Get(symbols::kRegion)) {
      ++node_counts[Lowercase(dictionary[region])];
    } else {
      ++by_zone[ZoneOf(dictionary, node)];
    }
  }
  // A zone only suggests its region: that of the Local Zone us-east-1-nyc-1a is us-east-1.
  if (node_counts.empty()) {
    for (const auto& [zone, count] : by_zone) node_counts[RegionOfZone(dictionary[zone])] += count;
    node_counts.erase("");
  }
  std::vector<std::string> regions;
  regions.reserve(node_counts.size());
  for (const auto& [region, count] : node_counts) regions.push_back(region);
  std::ranges::stable_sort(regions, std::greater(),
                           [&](const std::string& region) { return node_counts.at(region); });
  return regions;
}

std::string RegionOfNodes(const Cluster& cluster) {
  const std::vector<std::string> regions = RegionsOf(cluster);
  return regions.empty() ? "" : regions.front();
}

}  // namespace plimsoll
