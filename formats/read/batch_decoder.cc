#include <fmt/core.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/own_annotations.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/formats/read/batch_decoder.h>
#include <plimsoll/formats/read/descheduler_policy.h>
#include <plimsoll/formats/read/json_faults.h>
#include <plimsoll/formats/read/pruning.h>
#include <plimsoll/formats/read/spec_digest.h>
#include <plimsoll/formats/read/transcoder.h>
#include <plimsoll/proto/meta.pb.h>

namespace plimsoll {
namespace {

// A kind that is skipped must be one that bears on nothing, and not a slip of the keyboard.
void CheckIsForeign(std::string_view kind, std::string_view api_version) {
  const bool is_ours = Lowercase(api_version).starts_with("plimsoll");
  for (const KindInfo& known : Kinds()) {
    if (known.name.size() != kind.size() || Lowercase(known.name) != Lowercase(kind)) continue;
    if (known.name != kind) {
      throw InputError("kind", fmt::format("{} must be spelt {}", Quoted(kind), known.name));
    }
    // The groups of custom resources are domain names.
    if (is_ours || api_version.find('.') == std::string_view::npos) {
      throw InputError("apiVersion",
                       fmt::format("{} must be {}", Quoted(api_version), known.api_version));
    }
  }
  if (is_ours && kind == "Scenario") throw InputError("a Scenario goes after simulate, without -f");
  if (is_ours) throw InputError("kind", Quoted(kind) + " is not one of Plimsoll's: NodeGroup");
}

// Kubernetes stops serving the trial versions of a kind a few releases after its stable one.
bool IsRetired(std::string_view api_version, const KindInfo& kind) {
  const auto is_trial = [](std::string_view version) {
    return version.find("alpha") != std::string_view::npos ||
           version.find("beta") != std::string_view::npos;
  };
  return api_version != kind.api_version && kind.scope != KindInfo::Scope::kFile &&
         is_trial(api_version) && !is_trial(kind.api_version);
}

void CompleteMetadata(const KindInfo& kind, JsonObject object, const std::string& default_namespace,
                      kube::ObjectMeta& metadata) {
  if (kind.scope != KindInfo::Scope::kNamespace) {
    metadata.clear_namespace_();
  } else if (metadata.namespace_().empty()) {
    metadata.set_namespace_(default_namespace);
  }
  if (kind.scope == KindInfo::Scope::kFile) {
    metadata.Clear();
  } else if (metadata.name().empty()) {
    metadata.set_name(std::string(TextAt(object["metadata"], "generateName")));
    if (metadata.name().empty()) throw InputError("metadata.name", "is missing");
  }
}

void AnnotateWorkload(JsonObject workload, kube::ObjectMeta& metadata) {
  auto& annotations = *metadata.mutable_annotations();
  // A saved workload has lost what is digested, and brings its annotation along.
  if (FindValue(annotations, kTemplateDigestAnnotation) == nullptr) {
    if (const std::uint64_t digest = DigestOfTemplate(workload)) {
      SetValue(annotations, kTemplateDigestAnnotation, fmt::format("{:016x}", digest));
    }
  }
  const std::string_view applied = TextAt(workload["metadata"]["annotations"],
                                          "kubectl.kubernetes.io/last-applied-configuration");
  simdjson::dom::parser parser;
  if (!applied.empty() &&
      parser.parse(applied.data(), applied.size())["spec"]["replicas"].is_number()) {
    SetValue(annotations, kAppliedReplicasAnnotation, "true");
  }
}

}  // namespace

BatchDecoder::BatchDecoder(std::string default_namespace)
    : default_namespace_(std::move(default_namespace)) {
  if (parser_.allocate(2 * Batch::kBytes, limits::kNesting) != simdjson::SUCCESS)
    throw std::bad_alloc();
}

void BatchDecoder::Decode(Batch& batch, DecodedBatch& out) {
  batch.json.reserve(batch.json.size() + simdjson::SIMDJSON_PADDING);
  JsonArray elements;
  if (const auto error = parser_.parse(batch.json).get(elements)) {
    ThrowMalformedJson(batch.json, batch.first_line, error);
  }
  std::size_t index = 0;
  for (const Json element : elements) {
    try {
      if (element.is_null()) {
        // An empty document, or the stand-in for earlier batches.
      } else if (!batch.list.item_kind.empty() || !TextAt(element, "kind").empty()) {
        DecodeElement(element, batch.list, out);
      } else if (batch.in_list) {
        out.items.emplace_back(DecodedBatch::Untyped{simdjson::minify(element)});
      } else if (element["NodeList"].error() == simdjson::SUCCESS) {
        DecodeDebuggingSnapshot(element, out);
      } else {
        out.items.emplace_back(DecodedBatch::Stray{batch.LineOfElement(index)});
      }
    } catch (InputError& error) {
      error.AtLine(batch.LineOfElement(index));
      throw;
    }
    ++index;
  }
}

void BatchDecoder::DecodeElement(Json element, const ListType& list, DecodedBatch& out) {
  std::string_view kind_name = TextAt(element, "kind");
  std::string_view api_version = TextAt(element, "apiVersion");
  if (kind_name.empty()) {
    kind_name = list.item_kind;
    api_version = list.api_version;
  }
  ++out.object_count;
  try {
    if (const std::optional<Kind> kind = FindKind(kind_name, api_version)) {
      if (IsRetired(api_version, InfoOf(*kind))) {
        out.items.emplace_back(DecodedBatch::Warning{
            fmt::format("{} of {} is read as {}. A current cluster refuses the old version.",
                        kind_name, api_version, InfoOf(*kind).api_version)});
      }
      DecodeObject(*kind, AsObject(element), out);
    } else if (kind_name.ends_with("List")) {
      const ListType type{std::string(kind_name.substr(0, kind_name.size() - 4)),
                          std::string(api_version)};
      if (const auto listed = FindKind(type.item_kind, api_version)) {
        out.items.emplace_back(DecodedBatch::Listed{*listed});
      }
      ForEachAt(element, "items", [&](Json item) { DecodeElement(item, type, out); });
    } else if (std::string warning = WarningForKind(kind_name); !warning.empty()) {
      out.items.emplace_back(DecodedBatch::Warning{std::move(warning)});
    } else {
      CheckIsForeign(kind_name, api_version);
    }
  } catch (InputError& error) {
    const auto metadata = element["metadata"];
    error.InObject(ObjectName(kind_name, TextAt(metadata, "namespace"), TextAt(metadata, "name")));
    throw;
  }
}

void BatchDecoder::DecodeObject(Kind kind, JsonObject object, DecodedBatch& out) {
  if (kind == Kind::kPod) {
    out.items.emplace_back(DecodePod(object, default_namespace_, out.bytes));
    return;
  }
  if (kind == Kind::kConfigMap && !IsKeptConfigMap(TextAt(object["metadata"], "name"))) {
    ForEachPolicyIn(
        object, [&](JsonObject policy) { DecodeObject(Kind::kDeschedulerPolicy, policy, out); });
    return;
  }
  const KindInfo& info = InfoOf(kind);
  const bool is_ours = kind == Kind::kNodeGroup;
  if (const std::string_view version = TextAt(object, "apiVersion");
      (kind == Kind::kDeschedulerPolicy || (is_ours && !version.empty())) &&
      version != info.api_version) {
    throw InputError("apiVersion", fmt::format("{} must be {}", Quoted(version), info.api_version));
  }

  const std::size_t start = out.bytes.size();
  const MessageSchema& schema = SchemaOf(*info.prototype->GetDescriptor());
  Transcoder transcoder(out.bytes, /*strict=*/is_ours);
  for (const auto [key, value] : object) {
    if (key != "apiVersion" && key != "kind") transcoder.Member(schema, key, value);
  }
  const std::string_view wire = out.bytes.View(start, out.bytes.size());
  std::shared_ptr<google::protobuf::Message> message(info.prototype->New());
  if (!message->ParseFromArray(wire.data(), static_cast<int>(wire.size()))) {
    throw InputError("is nested too deeply");
  }
  out.bytes.Truncate(start);
  CompleteMetadata(info, object, default_namespace_, MutableMetadataOf(*message));
  if (IsWorkload(kind)) AnnotateWorkload(object, MutableMetadataOf(*message));
  out.items.emplace_back(DecodedBatch::Message{kind, std::move(message)});
}

}  // namespace plimsoll
