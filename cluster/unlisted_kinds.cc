#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/dumped_kinds.h>
#include <plimsoll/cluster/unlisted_kinds.h>
#include <plimsoll/proto/component_config.pb.h>

namespace plimsoll {
namespace {

constexpr std::string_view kRecordNamespace = "kube-system";

// Whether a dump besides the record's own file has the kind. A manifest does not count, and is told
// by its lack of a uid.
bool IsSupplied(const Cluster& cluster, Kind kind, const Object& record) {
  if (kind == Kind::kNode) return !cluster.nodes.empty();
  if (kind == Kind::kPod) {
    return std::ranges::any_of(cluster.pods, [](const Pod& pod) { return !pod.uid.empty(); });
  }
  return std::ranges::any_of(cluster.objects.OfKind(kind), [&](const Object* each) {
    return each->file != record.file && !each->metadata->uid().empty();
  });
}

}  // namespace

std::shared_ptr<const google::protobuf::Message> RecordOfUnlistedKinds(
    const std::set<Kind>& kinds) {
  std::vector<std::string_view> names;
  for (const Kind kind : kinds) names.push_back(InfoOf(kind).name);
  auto record = std::make_shared<kube::ConfigMap>();
  record->mutable_metadata()->set_name(std::string(kUnlistedKindsConfigMap));
  record->mutable_metadata()->set_namespace_(std::string(kRecordNamespace));
  record->mutable_data()->set_kinds(fmt::format("{}", fmt::join(names, ",")));
  return record;
}

void WarnOfUnlistedKinds(Cluster& cluster) {
  Dictionary& dictionary = cluster.dictionary;
  const ObjectKey key{Kind::kConfigMap, dictionary.Find(kRecordNamespace),
                      dictionary.Find(kUnlistedKindsConfigMap)};
  const std::optional<Object> record = cluster.objects.Exchange(key, std::nullopt);
  if (!record) return;

  const std::vector<std::string_view> names =
      Split(record->As<kube::ConfigMap>().data().kinds(), ",");
  std::set<Kind> unlisted;
  for (const DumpedKind& each : DumpedKinds()) {
    if (std::ranges::count(names, InfoOf(each.kind).name) == 0 ||
        IsSupplied(cluster, each.kind, *record))
      continue;
    unlisted.insert(each.kind);
    cluster.notes.Warn(
        fmt::format("The account that read the cluster is not allowed to list {}, so {}.",
                    PluralOf(each.kind), each.without_it));
  }
  if (unlisted.empty()) return;
  Object rest = CompileObject(Kind::kConfigMap, RecordOfUnlistedKinds(unlisted), dictionary);
  rest.file = record->file;
  cluster.objects.Exchange(key, std::move(rest));
}

}  // namespace plimsoll
