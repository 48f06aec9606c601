#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/saved_outages.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/outages_config_map.h>
#include <plimsoll/cluster/selector_text.h>
#include <plimsoll/proto/component_config.pb.h>

namespace plimsoll {
namespace {

const Object* FindOutages(const Snapshot& snapshot) {
  const Dictionary& dictionary = snapshot.dictionary();
  return snapshot.objects().Find(
      {Kind::kConfigMap, dictionary.Find(kOutagesNamespace), dictionary.Find(kOutagesConfigMap)});
}

Selector ParseOutageNodes(std::string_view text, Dictionary& dictionary) {
  Selector nodes;
  Selector parsed = ParseSelector(text, dictionary);
  for (Requirement& each : parsed.requirements) {
    if (dictionary[each.key] == "metadata.name") each.key = symbols::kNodeName;
    nodes.Require(std::move(each));
  }
  return nodes;
}

}  // namespace

void SaveOutages(Snapshot& snapshot, std::span<const Outage> outages) {
  std::set<std::string> sold_out;
  std::set<std::string> failed;
  std::set<std::string> offerings;
  for (const Outage& outage : outages) {
    if (outage.nodes) {
      failed.insert(SelectorText(snapshot.dictionary(), *outage.nodes));
    } else if (outage.offerings) {
      offerings.insert(SelectorText(snapshot.dictionary(), *outage.offerings));
    } else if (!snapshot.group(outage.pool).deleted) {
      sold_out.insert(snapshot.group(outage.pool).name);
    }
  }
  if (sold_out.empty() && failed.empty() && offerings.empty()) {
    if (const Object* old = FindOutages(snapshot)) snapshot.EraseObject(old->key);
    return;
  }
  kube::ConfigMap saved;
  saved.mutable_metadata()->set_name(std::string(kOutagesConfigMap));
  saved.mutable_metadata()->set_namespace_(std::string(kOutagesNamespace));
  saved.mutable_data()->set_sold_out_groups(fmt::format("{}", fmt::join(sold_out, "\n")));
  saved.mutable_data()->set_failed_nodes(fmt::format("{}", fmt::join(failed, "\n")));
  saved.mutable_data()->set_sold_out_offerings(fmt::format("{}", fmt::join(offerings, "\n")));
  Put(snapshot, Kind::kConfigMap, std::move(saved));
}

std::vector<Outage> SavedOutages(Snapshot& snapshot) {
  std::vector<Outage> outages;
  const Object* saved = FindOutages(snapshot);
  if (saved == nullptr) return outages;
  const kube::ConfigMap::Data& data = saved->As<kube::ConfigMap>().data();
  std::vector<std::string> flags;
  for (const std::string_view name : Split(data.sold_out_groups(), "\n")) {
    for (const NodeGroupId group : snapshot.groups()) {
      if (snapshot.group(group).name != name) continue;
      outages.push_back(Outage::StockOut(group));
      flags.push_back(fmt::format("--stock-out {}", name));
    }
  }
  const auto add = [&](std::string_view lines, std::string_view flag, Outage (*make)(Selector)) {
    for (const std::string_view text : Split(lines, "\n")) {
      if (text.empty()) continue;
      outages.push_back(make(snapshot.cluster().WithinObject(
          *saved, [&] { return ParseOutageNodes(text, snapshot.dictionary()); })));
      flags.push_back(fmt::format("{} {}", flag, text));
    }
  };
  add(data.failed_nodes(), "--fail", Outage::OfNodes);
  add(data.sold_out_offerings(), "--stock-out", Outage::OfOfferings);
  if (!flags.empty()) {
    snapshot.notes().Assume(
        fmt::format("This cluster was saved during an outage ({}), which lasts until "
                    "--delete configmap/{}/{}.",
                    ListOf(flags, 3), kOutagesNamespace, kOutagesConfigMap));
  }
  return outages;
}

}  // namespace plimsoll
