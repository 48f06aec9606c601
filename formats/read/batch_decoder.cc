#include <fmt/format.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/embedded_config.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/formats/listings/listings.h>
#include <plimsoll/formats/read/batch_decoder.h>
#include <plimsoll/formats/read/batch_jobs.h>
#include <plimsoll/formats/read/embedded_files.h>
#include <plimsoll/formats/read/json_faults.h>
#include <plimsoll/formats/read/karpenter_decoder.h>
#include <plimsoll/formats/read/pruning.h>
#include <plimsoll/formats/read/transcoder.h>
#include <plimsoll/formats/read/workload_decoder.h>
#include <plimsoll/proto/meta.pb.h>
#include <plimsoll/proto/provider.pb.h>

namespace plimsoll {
namespace {

// Throws if a kind that is about to be skipped looks like a typo of one that Plimsoll reads.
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
  if (is_ours)
    throw InputError(
        "kind",
        Quoted(kind) + " is not one of Plimsoll's: NodeGroup, InstanceType and WorkloadUsage");
}

// Kubernetes stops serving a kind's alpha and beta versions a few releases after it is stable.
bool IsRetired(std::string_view api_version, const KindInfo& kind) {
  const auto is_prerelease = [](std::string_view version) {
    return version.find("alpha") != std::string_view::npos ||
           version.find("beta") != std::string_view::npos;
  };
  if (api_version.starts_with("resource.k8s.io/v1beta")) return false;  // Still served.
  return api_version != kind.api_version && kind.scope != KindInfo::Scope::kFile &&
         is_prerelease(api_version) && !is_prerelease(kind.api_version);
}

// Custom resources keep their templates under names of their own, but each has a list of
// containers.
bool HasPodTemplate(Json value) {
  if (JsonArray list; value.get(list) == simdjson::SUCCESS) {
    for (const Json each : list) {  // NOLINT(readability-use-anyofallof): it is no standard range.
      if (HasPodTemplate(each)) return true;
    }
  } else if (value.is_object()) {
    for (const auto [key, member] : AsObject(value)) {
      if (key == "containers" ? member.is_array() : HasPodTemplate(member)) return true;
    }
  }
  return false;
}

void CompleteMetadata(const KindInfo& kind, JsonObject object, const std::string& default_namespace,
                      kube::ObjectMeta& metadata) {
  if (kind.scope != KindInfo::Scope::kNamespace) {
    metadata.clear_namespace_();
  } else if (metadata.namespace_().empty()) {
    metadata.set_namespace_(default_namespace);
  }
  if (kind.scope == KindInfo::Scope::kFile) {
    // A configuration file keeps its metadata only if that names the ConfigMap that it came from.
    if (TextAt(object["metadata"]["annotations"], kEmbeddedInAnnotation).empty()) metadata.Clear();
  } else if (metadata.name().empty()) {
    metadata.set_name(std::string(TextAt(object["metadata"], "generateName")));
    if (metadata.name().empty()) throw InputError("metadata.name", "is missing");
  }
}

// Returns false unless the element is a provider's listing of node pools. One may have a `kind`.
bool DecodeListing(Json element, DecodedBatch& out) {
  if (!TextAt(element, "apiVersion").empty()) return false;
  std::optional<ListedPools> pools = ReadListing(element);
  if (!pools) return false;
  if (pools->empty()) {
    out.items.emplace_back(
        DecodedBatch::Warning{"A listing of node groups has none. Check the account and the region "
                              "that it was made in."});
  }
  for (kube::ListedPool& pool : *pools) {
    out.items.emplace_back(DecodedBatch::Message{
        Kind::kListedPool, std::make_shared<const kube::ListedPool>(std::move(pool))});
  }
  return true;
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
      } else if (batch.list.item_kind.empty() && DecodeListing(element, out)) {
        ++out.object_count;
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
      if (api_version.starts_with("karpenter.") && IsRetired(api_version, InfoOf(*kind))) {
        out.items.emplace_back(DecodedBatch::Warning{
            fmt::format("Objects of {} are left out: Plimsoll does not model Karpenter before 1.0.",
                        api_version)});
        return;
      }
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
    } else if (IsVolcanoManifest(element)) {
      DecodeVolcanoJob(element, default_namespace_, out);
    } else if (std::string warning = WarningForKind(kind_name); !warning.empty()) {
      out.items.emplace_back(DecodedBatch::Warning{std::move(warning)});
    } else {
      CheckIsForeign(kind_name, api_version);
      if (Json spec; element["spec"].get(spec) == simdjson::SUCCESS && HasPodTemplate(spec)) {
        const auto metadata = element["metadata"];
        const std::string_view in = TextAt(metadata, "namespace");
        std::string name =
            ObjectName(kind_name, in.empty() ? default_namespace_ : in, TextAt(metadata, "name"));
        if (std::string queued = WarningIfQueued(element, name); !queued.empty())
          out.items.emplace_back(DecodedBatch::Warning{std::move(queued)});
        out.items.emplace_back(DecodedBatch::UnknownWorkload{std::move(name)});
      }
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
    const auto decode = [&](Kind embedded, JsonObject file) {
      return DecodeMessage(embedded, file, out);
    };
    for (EmbeddedFile& file : FilesEmbeddedIn(object, decode)) {
      out.items.emplace_back(DecodedBatch::Message{file.kind, std::move(file.message)});
    }
    return;
  }
  if (kind == Kind::kControllerRevision && !IsRevisionOfTemplate(object)) return;
  if (kind == Kind::kEvent && !IsKarpenterVerdict(object)) return;
  std::shared_ptr<google::protobuf::Message> message = DecodeMessage(kind, object, out);
  if (IsWorkload(kind) || kind == Kind::kControllerRevision)
    CompleteWorkload(kind, object, *message);
  if (kind == Kind::kNodePool) CompleteNodePool(object, static_cast<kube::NodePool&>(*message));
  out.items.emplace_back(DecodedBatch::Message{kind, std::move(message)});
}

std::shared_ptr<google::protobuf::Message> BatchDecoder::DecodeMessage(Kind kind, JsonObject object,
                                                                       DecodedBatch& out) const {
  const KindInfo& info = InfoOf(kind);
  const bool is_ours =
      kind == Kind::kNodeGroup || kind == Kind::kInstanceType || kind == Kind::kWorkloadUsage;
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
  if (kind == Kind::kEksctlConfig && !TextAt(object["metadata"], "region").empty()) {
    static_cast<kube::EksctlConfig&>(*message).set_region(
        std::string(TextAt(object["metadata"], "region")));
  }
  return message;
}

}  // namespace plimsoll
