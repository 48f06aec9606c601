#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <google/protobuf/text_format.h>
#include <xxhash.h>

#include <plimsoll/base/quantity.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/own_annotations.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/template_hash.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

std::string CanonicalText(const google::protobuf::Message& message);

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

// Empty for a message that has nothing but defaults.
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
      const auto* type = field->message_type();
      const bool is_map = type == kube::Entry::descriptor() || type == kube::Amount::descriptor() ||
                          type == kube::Annotation::descriptor();
      if (is_map) std::ranges::sort(values);
    } else {
      values.push_back(CanonicalValue(message, field, -1));
      const bool is_message = field->message_type() != nullptr;
      if (values.back() == (is_message ? "" : CanonicalValue(defaults, field, -1))) continue;
    }
    text += fmt::format("{}({})", field->number(), fmt::join(values, ";"));
  }
  return text;
}

}  // namespace

bool MeanTheSame(const google::protobuf::Message& left, const google::protobuf::Message& right) {
  return CanonicalText(left) == CanonicalText(right);
}

std::string TemplateHash(const Object& workload) {
  std::string text = CanonicalText(PodTemplateOf(workload));
  if (const auto* digest = FindValue(workload.metadata->annotations(), kTemplateDigestAnnotation)) {
    text += *digest;
  }
  return fmt::format("{:010x}", XXH3_64bits(text.data(), text.size()) >> 24);
}

}  // namespace plimsoll
