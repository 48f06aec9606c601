#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/formats/advice/patches.h>
#include <plimsoll/formats/printable.h>
#include <plimsoll/formats/write/message_writer.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

struct ChangedContainer {
  std::string_view list;  // "containers" or "initContainers".
  int index;
  const kube::Container* container;
};

std::vector<ChangedContainer> ChangedContainers(const kube::PodSpec& before,
                                                const kube::PodSpec& after) {
  std::vector<ChangedContainer> changed;
  const auto compare = [&](std::string_view list, const auto& olds, const auto& news) {
    for (int i = 0; i < std::min(olds.size(), news.size()); ++i) {
      const kube::Resources& old = olds[i].resources();
      const kube::Resources& now = news[i].resources();
      if (ToQuantities(old.requests()) != ToQuantities(now.requests()) ||
          ToQuantities(old.limits()) != ToQuantities(now.limits()))
        changed.push_back({list, i, &news[i]});
    }
  };
  compare("containers", before.containers(), after.containers());
  compare("initContainers", before.init_containers(), after.init_containers());
  return changed;
}

// It has the object's name and kind, so Kustomize takes it too.
std::string StrategicMergePatch(const Object& workload, const kube::PodSpec& before,
                                const std::vector<ChangedContainer>& changed) {
  Document patch(TextFormat::kYaml);
  AddHeader(workload.key.kind, *workload.metadata, patch);
  const auto add_amounts = [&](std::string_view key, const auto& olds, const auto& news) {
    if (ToQuantities(olds) == ToQuantities(news)) return;
    patch.Object(key, [&] {
      for (const kube::Amount& each : news) patch.Text(each.key(), each.value().text());
      for (const kube::Amount& each : olds) {
        if (!ToQuantities(news).contains(each.key())) patch.Literal(each.key(), "null");
      }
    });
  };
  const auto add_list = [&](std::string_view list, const auto& olds) {
    std::vector<ChangedContainer> own = changed;
    std::erase_if(own, [&](const ChangedContainer& each) { return each.list != list; });
    if (own.empty()) return;
    patch.Objects(list, own, [&](const ChangedContainer& each) {
      const kube::Resources& old = olds[each.index].resources();
      patch.Text("name", each.container->name());
      patch.Object("resources", [&] {
        add_amounts("requests", old.requests(), each.container->resources().requests());
        add_amounts("limits", old.limits(), each.container->resources().limits());
      });
    });
  };
  Document::Body body = [&] {
    add_list("containers", before.containers());
    add_list("initContainers", before.init_containers());
  };
  std::vector<std::string_view> innermost_first = {"spec", "template", "spec"};
  if (workload.key.kind == Kind::kCronJob)
    innermost_first.insert(innermost_first.end(), {"jobTemplate", "spec"});
  for (const std::string_view key : innermost_first)
    body = [&patch, key, inner = body] { patch.Object(key, inner); };
  body();
  return patch.Finish();
}

// For a custom resource, whose lists the API server cannot merge by name.
std::string JsonPatch(const std::vector<ChangedContainer>& changed) {
  std::string text;
  const auto emitter = MakeJsonEmitter([&](std::string_view bytes) { text += bytes; });
  const auto begin = [&](std::string_view op, const ChangedContainer& each, const char* field) {
    emitter->BeginObject();
    emitter->Key("op");
    emitter->Text(op);
    emitter->Key("path");
    emitter->Text(fmt::format("/spec/template/spec/{}/{}/{}", each.list, each.index, field));
    emitter->Key("value");
  };
  emitter->BeginArray();
  for (const ChangedContainer& each : changed) {
    begin("test", each, "name");
    emitter->Text(each.container->name());
    emitter->EndObject();
    begin("add", each, "resources");
    emitter->BeginObject();
    EmitFields(each.container->resources(), *emitter);
    emitter->EndObject();
    emitter->EndObject();
  }
  emitter->EndArray();
  emitter->Finish();
  return text;
}

// The number keeps names apart that differ only in what is replaced or cut here.
std::string PatchFileName(const Object& workload, std::size_t number) {
  std::string stem = workload.metadata->namespace_() + "-" + workload.metadata->name();
  std::ranges::replace_if(
      stem, [](char each) { return std::isalnum(static_cast<unsigned char>(each)) == 0; }, '-');
  return fmt::format("{:03}-{}.{}", number, stem.substr(0, 100),
                     workload.key.kind == Kind::kRollout ? "json" : "yaml");
}

}  // namespace

std::vector<const Object*> ResizedWorkloads(const Cluster& before, const Cluster& after) {
  std::vector<const Object*> resized;
  for (const Kind kind : kWorkloadKinds) {
    for (const Object* old : before.objects.OfKind(kind)) {
      const Object* now = after.objects.Find(old->key);
      if (now == nullptr || OwnerOf(after, *now) != nullptr ||
          (kind == Kind::kRollout && now->As<kube::Workload>().spec().has_workload_ref()))
        continue;
      if (!ChangedContainers(PodTemplateOf(*old).spec(), PodTemplateOf(*now).spec()).empty())
        resized.push_back(old);
    }
  }
  return resized;
}

std::vector<AdviceFile> ResourcePatches(const Cluster& before, const Cluster& after) {
  std::vector<AdviceFile> files;
  std::string commands;
  for (const Object* old : ResizedWorkloads(before, after)) {
    const bool is_rollout = old->key.kind == Kind::kRollout;
    const kube::PodSpec& spec = PodTemplateOf(*old).spec();
    const auto changed =
        ChangedContainers(spec, PodTemplateOf(*after.objects.Find(old->key)).spec());
    files.push_back({PatchFileName(*old, files.size() + 1),
                     is_rollout ? JsonPatch(changed) : StrategicMergePatch(*old, spec, changed)});
    commands += fmt::format("{}{} --patch-file={}\n", KubectlOn(*old, "patch"),
                            is_rollout ? " --type=json" : "", files.back().name);
  }
  if (!files.empty())
    files.push_back(
        {"apply.sh", Script("Sets the workloads' requests, which rolls them.", commands)});
  return files;
}

std::vector<AdviceFile> FixFiles(std::span<const std::string> fixes) {
  std::string commands;
  std::string flags;
  for (const std::string& fix : fixes) {
    const bool is_flag = fix.starts_with("--") || fix.starts_with("'--");
    // A line break in a comment would end it.
    (is_flag ? flags : commands) += (fix.starts_with('#') ? Printable(fix) : fix) + "\n";
  }
  std::vector<AdviceFile> files;
  if (!commands.empty())
    files.push_back({"apply.sh", Script("Lets the autoscaler remove more nodes.", commands)});
  if (!flags.empty()) files.push_back({"autoscaler-flags.txt", flags});
  return files;
}

}  // namespace plimsoll
