#include <memory>
#include <string>
#include <vector>

#include <plimsoll/engine/apiserver/canonical_text.h>
#include <plimsoll/engine/apiserver/list_merge.h>
#include <plimsoll/engine/apiserver/outline.h>
#include <plimsoll/engine/apiserver/three_way_merge.h>

// Follows kubernetes/staging/src/k8s.io/apimachinery/pkg/util/strategicpatch/patch.go.

namespace plimsoll {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

// The field by which a list of such items merges; null if the list is replaced whole.
const FieldDescriptor* MergeKeyOf(const Descriptor* type) {
  if (IsMapEntry(type)) return type->FindFieldByName("key");
  if (type == kube::Container::descriptor() || type == kube::Volume::descriptor() ||
      type == kube::PodSpec::Named::descriptor()) {
    return type->FindFieldByName("name");
  }
  if (type == kube::Container::Port::descriptor()) return type->FindFieldByName("container_port");
  if (type == kube::TopologySpreadConstraint::descriptor())
    return type->FindFieldByName("topology_key");
  return nullptr;
}

std::vector<std::string> KeysOfItems(const Message& holder, const FieldDescriptor* list,
                                     const FieldDescriptor* key) {
  std::vector<std::string> keys;
  for (int i = 0; i < holder.GetReflection()->FieldSize(holder, list); ++i) {
    const Message& item = holder.GetReflection()->GetRepeatedMessage(holder, list, i);
    keys.push_back(key->cpp_type() == FieldDescriptor::CPPTYPE_STRING
                       ? item.GetReflection()->GetString(item, key)
                       : std::to_string(item.GetReflection()->GetInt32(item, key)));
  }
  return keys;
}

bool IsSet(const Message& message, const FieldDescriptor* field) {
  return field->is_repeated() ? message.GetReflection()->FieldSize(message, field) > 0
                              : message.GetReflection()->HasField(message, field);
}

void MergeItems(const FieldDescriptor* list, const Message& manifest, const kube::Outline& written,
                const Message& last, Message& live) {
  const Reflection& reflection = *live.GetReflection();
  const FieldDescriptor* key = MergeKeyOf(list->message_type());
  const std::vector<std::string> keys = KeysOfItems(manifest, list, key);
  const std::vector<MergedItem> items =
      MergeByKeys(KeysOfItems(live, list, key), keys, KeysOfItems(last, list, key));
  const std::unique_ptr<Message> before(live.New());
  reflection.SwapFields(&live, before.get(), {list});
  for (const MergedItem& item : items) {
    if (item.manifest < 0) {
      reflection.AddMessage(&live, list)
          ->CopyFrom(reflection.GetRepeatedMessage(*before, list, item.live));
      continue;
    }
    const kube::Outline& own = MemberAt(written, {keys[item.manifest]});
    if (own.form() == kube::Outline::REMOVED) continue;
    const Message& wanted = reflection.GetRepeatedMessage(manifest, list, item.manifest);
    Message& merged = *reflection.AddMessage(&live, list);
    // A volume keeps no source that the manifest lacks.
    if (IsMapEntry(list->message_type()) || list->message_type() == kube::Volume::descriptor()) {
      merged.CopyFrom(wanted);
      continue;
    }
    if (item.live >= 0) merged.CopyFrom(reflection.GetRepeatedMessage(*before, list, item.live));
    const std::unique_ptr<Message> nothing(wanted.New());
    MergeThreeWays(wanted, own,
                   item.last >= 0 ? reflection.GetRepeatedMessage(last, list, item.last) : *nothing,
                   merged);
  }
}

}  // namespace

void MergeThreeWays(const Message& manifest, const kube::Outline& written, const Message& last,
                    Message& live) {
  const Descriptor& type = *live.GetDescriptor();
  const Reflection& reflection = *live.GetReflection();
  std::vector<const FieldDescriptor*> replaced;
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    const Descriptor* of = field->message_type();
    const kube::Outline& own = MemberAt(written, {field->json_name()});
    // The manifest may have annotations and volumes that are not kept, so those go one by one.
    const bool may_seem_absent =
        of == kube::Annotation::descriptor() || of == kube::Volume::descriptor();
    if (own.form() == kube::Outline::REMOVED) {
      reflection.ClearField(&live, field);
    } else if (!IsSet(manifest, field) && !may_seem_absent) {
      if (IsSet(last, field)) reflection.ClearField(&live, field);
    } else if (of == nullptr || (field->is_repeated() && MergeKeyOf(of) == nullptr)) {
      replaced.push_back(field);
    } else if (field->is_repeated()) {
      MergeItems(field, manifest, own, last, live);
    } else {
      const Message& wanted = reflection.GetMessage(manifest, field);
      Message& merged = *reflection.MutableMessage(&live, field);
      // A Deployment's strategy keeps no field that the manifest lacks, so that its type can
      // change.
      const bool is_union = field->name() == "strategy" && wanted.ByteSizeLong() > 0;
      for (int j = 0; is_union && j < of->field_count(); ++j) {
        if (!IsSet(wanted, of->field(j))) merged.GetReflection()->ClearField(&merged, of->field(j));
      }
      MergeThreeWays(wanted, own, reflection.GetMessage(last, field), merged);
    }
  }
  if (replaced.empty()) return;
  const std::unique_ptr<Message> copy(manifest.New());
  copy->CopyFrom(manifest);
  reflection.SwapFields(&live, copy.get(), replaced);
}

}  // namespace plimsoll
