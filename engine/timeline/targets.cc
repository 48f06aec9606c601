#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/selector_text.h>
#include <plimsoll/engine/timeline/targets.h>

namespace plimsoll {
namespace {

// A name that is right but for its namespace is nearer than any misspelling.
[[noreturn]] void ThrowNotFound(std::string_view noun, std::string_view name,
                                const std::vector<std::string>& known) {
  if (known.empty())
    throw InputError(fmt::format("there is no {} {}; the input has none", noun, name));
  const std::string own_part = "/" + std::string(name.substr(name.rfind('/') + 1));
  std::vector<std::string> namesakes = known;
  std::erase_if(namesakes, [&](const std::string& each) { return !each.ends_with(own_part); });
  throw InputError(fmt::format("there is no {} {}; the nearest is {}", noun, name,
                               Nearest(name, namesakes.empty() ? known : namesakes)));
}

std::vector<std::string> NodeNamesOrLabels(const Snapshot& snapshot, bool labels) {
  const Dictionary& dictionary = snapshot.dictionary();
  std::vector<std::string> names;
  IdSet<LabelSetId> seen;
  for (const NodeId id : snapshot.nodes()) {
    const LabelSetId set = snapshot.node(id).labels;
    if (!labels) names.push_back(snapshot.cluster().NameOf(id));
    if (!labels || seen.Contains(set)) continue;
    seen.Insert(set);
    for (const Label& label : dictionary[set]) {
      names.push_back(fmt::format("{}={}", dictionary[label.key], dictionary[label.value]));
    }
  }
  return names;
}

}  // namespace

ObjectKey ParseObjectKey(Dictionary& dictionary, std::string_view text,
                         std::string_view default_namespace) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos || slash + 1 == text.size()) {
    throw InputError(Quoted(text) + " is not KIND/[NAMESPACE/]NAME, such as deploy/shop/web");
  }
  const std::optional<Kind> kind = FindKindAsKubectl(text.substr(0, slash));
  if (!kind) {
    std::vector<std::string> names;
    for (const KindInfo& info : Kinds()) names.emplace_back(info.name);
    throw InputError(fmt::format("{} is not a kind that Plimsoll keeps{}",
                                 Quoted(text.substr(0, slash)),
                                 Suggestion(text.substr(0, slash), names)));
  }
  std::string_view name = text.substr(slash + 1);
  std::string_view namespace_name;
  if (InfoOf(*kind).scope == KindInfo::Scope::kNamespace) {
    const std::size_t second = name.find('/');
    namespace_name = second == std::string_view::npos ? default_namespace : name.substr(0, second);
    name.remove_prefix(second + 1);
  }
  return {*kind, dictionary.Intern(namespace_name), dictionary.Intern(name)};
}

const Object& FindObject(Snapshot& snapshot, std::string_view text,
                         std::string_view default_namespace) {
  const ObjectKey key = ParseObjectKey(snapshot.dictionary(), text, default_namespace);
  if (const Object* object = snapshot.objects().Find(key)) return *object;
  const std::size_t kind_length = InfoOf(key.kind).name.size() + 1;
  std::vector<std::string> known;
  for (const Object* other : snapshot.objects().OfKind(key.kind)) {
    known.push_back(snapshot.cluster().NameOf(other->key).substr(kind_length));
  }
  ThrowNotFound(InfoOf(key.kind).name, snapshot.cluster().NameOf(key).substr(kind_length), known);
}

PodId FindPod(const Snapshot& snapshot, std::string_view text, std::string_view default_namespace) {
  std::vector<std::string_view> parts = Split(text, "/");
  if (parts.size() > 1 && FindKindAsKubectl(parts.front()) == Kind::kPod)
    parts.erase(parts.begin());
  const std::string name =
      fmt::format("{}/{}", parts.size() > 1 ? parts.front() : default_namespace,
                  parts.empty() ? "" : parts.back());
  std::vector<std::string> known;
  for (const PodId pod : snapshot.cluster().pods.ids()) {
    if (snapshot.pod(pod).state == Pod::State::kGone) continue;
    if (known.emplace_back(snapshot.cluster().NameOf(pod)) == name) return pod;
  }
  ThrowNotFound("pod", name, known);
}

NodeGroupId FindGroup(const Snapshot& snapshot, std::string_view name) {
  std::vector<std::string> known;
  for (const NodeGroupId id : snapshot.groups()) {
    const NodeGroup& group = snapshot.group(id);
    if (group.deleted) continue;
    if (group.name == name || (group.provider_name == name && !name.empty())) return id;
    known.push_back(group.name);
  }
  ThrowNotFound("node group", name, known);
}

NodeTargets FindNodes(Snapshot& snapshot, std::string_view text) {
  Dictionary& dictionary = snapshot.dictionary();
  NodeTargets targets;
  Requirement named{symbols::kNodeName};
  for (const std::string_view name : Split(text, ","))
    named.values.push_back(dictionary.Find(Trim(name)));
  const auto is_node = [&](Symbol name) { return static_cast<bool>(snapshot.FindNode(name)); };
  if (std::ranges::any_of(named.values, is_node)) {
    for (const std::string_view name : Split(text, ",")) {
      if (!is_node(dictionary.Find(Trim(name))))
        ThrowNotFound("node", name, NodeNamesOrLabels(snapshot, false));
    }
    targets.selector.Require(std::move(named));
  } else {
    targets.selector = ParseSelector(text, dictionary);
  }

  for (const NodeId node : snapshot.nodes()) {
    if (Matches(dictionary, targets.selector, snapshot.node(node))) targets.nodes.push_back(node);
  }
  if (!targets.nodes.empty()) return targets;
  const bool is_selector = text.find_first_of("=!(<>") != std::string_view::npos;
  ThrowNotFound(is_selector ? "node with" : "node", text, NodeNamesOrLabels(snapshot, is_selector));
}

NodeTargets FindNodesIfAny(Snapshot& snapshot, std::string_view text) {
  Dictionary& dictionary = snapshot.dictionary();
  std::string list(text);
  std::ranges::replace_if(
      list,
      [](char each) { return std::string_view("=!() ").find(each) != std::string_view::npos; },
      ',');
  Requirement named{symbols::kNodeName};
  for (const std::string_view word : Split(list, ",")) {
    if (!word.empty() && word != "in" && word != "notin")
      named.values.push_back(dictionary.Find(word));
  }
  if (named.values.empty() || std::ranges::count(named.values, Symbol()) > 0)
    return FindNodes(snapshot, text);

  NodeTargets targets;
  const auto find = [&](Selector selector) {
    targets = {snapshot.nodes().ToVector(), std::move(selector)};
    std::erase_if(targets.nodes, [&](NodeId node) {
      return !Matches(dictionary, targets.selector, snapshot.node(node));
    });
  };
  Selector names;
  names.Require(std::move(named));
  if (list == text) find(std::move(names));
  if (targets.nodes.empty()) find(ParseSelector(text, dictionary));
  return targets;
}

}  // namespace plimsoll
