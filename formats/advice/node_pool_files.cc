#include <array>

#include <fmt/format.h>
#include <re2/re2.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/advice/node_pool_files.h>
#include <plimsoll/formats/write/message_writer.h>

namespace plimsoll {

namespace {

// What Karpenter needs of an EC2NodeClass and no dump shows, as its guide names them.
void AddAccountFields(Document& manifest) {
  manifest.Text("role", "KarpenterNodeRole-CLUSTER");
  for (const char* key : {"subnetSelectorTerms", "securityGroupSelectorTerms"}) {
    manifest.Objects(key, std::array{"karpenter.sh/discovery"}, [&](const char* tag) {
      manifest.Object("tags", [&] { manifest.Text(tag, "CLUSTER"); });
    });
  }
}

}  // namespace

std::string PatchRequirementsCommand(const kube::NodePool& pool) {
  kube::NodePool patch;
  *patch.mutable_spec()->mutable_template_()->mutable_spec()->mutable_requirements() =
      pool.spec().template_().spec().requirements();
  std::string json;
  WriteMessage(patch, TextFormat::kJson, [&](std::string_view bytes) { json += bytes; });
  // A message leaves out an empty list, and a merge patch would then keep the old one.
  if (pool.spec().template_().spec().requirements().empty())
    json = R"({"spec": {"template": {"spec": {"requirements": []}}}})";
  RE2::GlobalReplace(&json, ",\n *", ", ");
  RE2::GlobalReplace(&json, "\n *", "");
  return fmt::format("kubectl patch {} --type=merge -p {}",
                     ShellWord("nodepool/" + pool.metadata().name()), ShellWord(json));
}

AdviceFile NodePoolManifests(const Cluster& cluster) {
  AdviceFile file{"node-pools.yaml", "# Install Karpenter first, and replace any CLUSTER below.\n"};
  for (const Kind kind :
       {Kind::kEc2NodeClass, Kind::kAksNodeClass, Kind::kKwokNodeClass, Kind::kNodePool}) {
    for (const Object* object : cluster.objects.OfKind(kind)) {
      Document manifest(TextFormat::kYaml);
      AddHeader(kind, *object->metadata, manifest);
      manifest.Object("spec", [&] {
        if (kind == Kind::kNodePool)
          return EmitFields(object->As<kube::NodePool>().spec(), manifest.emitter());
        EmitFields(object->As<kube::NodeClass>().spec(), manifest.emitter());
        if (kind == Kind::kEc2NodeClass) AddAccountFields(manifest);
      });
      file.text += "---\n" + manifest.Finish();
    }
  }
  return file;
}

}  // namespace plimsoll
