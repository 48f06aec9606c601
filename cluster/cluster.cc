#include <plimsoll/cluster/cluster.h>

namespace plimsoll {

std::string Cluster::NameOf(PodId pod) const {
  const Pod& named = pods[pod];
  const std::string_view namespace_name = dictionary[dictionary[named.cohort].namespace_name];
  std::string name;
  name.reserve(namespace_name.size() + 1 + named.stem.size());
  name.append(namespace_name).push_back('/');
  if (named.serial == 0) {
    name += named.stem;
  } else {
    name += named.Name();
  }
  return name;
}

std::string Cluster::NameOf(const ObjectKey& key) const {
  return ObjectName(InfoOf(key.kind).name, dictionary[key.namespace_name], dictionary[key.name]);
}

std::string ObjectName(std::string_view kind, std::string_view namespace_name,
                       std::string_view name) {
  std::string joined(kind);
  for (const std::string_view part : {namespace_name, name}) {
    if (!part.empty()) joined.append("/").append(part);
  }
  return joined;
}

}  // namespace plimsoll
