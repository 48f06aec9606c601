#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <google/protobuf/text_format.h>

#include <plimsoll/base/quantity.h>
#include <plimsoll/engine/apiserver/canonical_text.h>
#include <plimsoll/proto/meta.pb.h>

namespace plimsoll {

namespace {

std::string CanonicalValue(const google::protobuf::Message& message,
                           const google::protobuf::FieldDescriptor* field, int index) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  if (field->message_type() != nullptr) {
    return CanonicalText(field->is_repeated() ? reflection.GetRepeatedMessage(message, field, index)
                                              : reflection.GetMessage(message, field));
  }
  std::string text;
  google::protobuf::TextFormat::PrintFieldValueToString(message, field, index, &text);
  return text;
}

// The API server stores these as pointers, so one that is set differs from one that is absent.
bool DiffersFromAbsent(const google::protobuf::FieldDescriptor& field) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"affinity", "label_selector", "min_domains", "namespace_selector", "node_affinity",
       "node_affinity_policy", "node_taints_policy", "pod_affinity", "pod_anti_affinity",
       "priority", "toleration_seconds"});
  return std::ranges::count(kNames, field.name()) > 0;
}

}  // namespace

bool IsMapEntry(const google::protobuf::Descriptor* type) {
  return type == kube::Entry::descriptor() || type == kube::Annotation::descriptor() ||
         type == kube::Amount::descriptor();
}

std::string CanonicalText(const google::protobuf::Message& message) {
  if (message.GetDescriptor() == kube::Quantity::descriptor()) {
    return Quantity::Parse(static_cast<const kube::Quantity&>(message).text()).ToString();
  }
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  const google::protobuf::Message& defaults =
      *reflection.GetMessageFactory()->GetPrototype(message.GetDescriptor());
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);

  std::string text;
  for (const google::protobuf::FieldDescriptor* field : fields) {
    std::vector<std::string> values;
    if (field->is_repeated()) {
      for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
        values.push_back(CanonicalValue(message, field, i));
      }
      if (IsMapEntry(field->message_type())) std::ranges::sort(values);
    } else {
      values.push_back(CanonicalValue(message, field, -1));
      const bool is_message = field->message_type() != nullptr;
      if (values.back() == (is_message ? "" : CanonicalValue(defaults, field, -1)) &&
          !DiffersFromAbsent(*field))
        continue;
    }
    text += fmt::format("{}({})", field->number(), fmt::join(values, ";"));
  }
  return text;
}

bool MeanTheSame(const google::protobuf::Message& left, const google::protobuf::Message& right) {
  return CanonicalText(left) == CanonicalText(right);
}

}  // namespace plimsoll
