#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/quantity.h>
#include <plimsoll/base/text.h>
#include <plimsoll/base/time.h>
#include <plimsoll/engine/cluster_autoscaler/groups/spellings.h>
#include <plimsoll/formats/read/pruning.h>
#include <plimsoll/formats/read/transcoder.h>
#include <plimsoll/proto/pod.pb.h>
#include <plimsoll/proto/provider.pb.h>

namespace plimsoll {
namespace {

template <typename Integer>
std::int64_t AsInteger(Json value) {
  std::int64_t whole = 0;
  if (value.get(whole) == simdjson::SUCCESS && std::in_range<Integer>(whole)) return whole;
  if (!value.is_number()) ThrowWrongType(value, "a whole number");
  const double real = value.get_double().value_unsafe();
  if (std::abs(real) < std::numeric_limits<std::int32_t>::max() && std::trunc(real) == real) {
    return static_cast<std::int64_t>(real);
  }
  throw InputError(fmt::format("must be a whole number of at most {} bits", 8 * sizeof(Integer)));
}

std::string NumberText(Json value, std::string_view expected) {
  if (value.is_int64()) return std::to_string(value.get_int64().value_unsafe());
  return fmt::format("{}", JsonAs<double>(value, expected));
}

// Most quantities are a few digits and a common suffix, which need no parsing to be known good.
bool IsPlainlyAQuantity(std::string_view text) {
  const auto* after = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const std::string_view suffix(after, text.end());
  return after != text.begin() &&
         (suffix.empty() || suffix == "m" || suffix == "Mi" || suffix == "Gi" || suffix == "Ki");
}

std::string IntOrPercentText(Json value) {
  if (!value.is_string()) return std::to_string(AsInteger<std::int32_t>(value));
  const std::string_view text = AsText(value);
  if (!ParseInteger<std::int32_t>(text.ends_with('%') ? text.substr(0, text.size() - 1) : text)) {
    throw InputError(Quoted(text) + " is not a whole number or a percentage such as 25%");
  }
  return std::string(text);
}

// These plugins of the scheduler and the API server share one schema for their arguments. Any other
// plugin may use the same field names for something else.
bool HasKnownArgs(std::string_view plugin) {
  static constexpr auto kPlugins = std::to_array<std::string_view>(
      {"InterPodAffinity", "NodeAffinity", "NodeResourcesBalancedAllocation", "NodeResourcesFit",
       "PodTopologySpread", "PodNodeSelector", "PodSecurity", "PodTolerationRestriction",
       "ResourceQuota"});
  return std::ranges::count(kPlugins, plugin) > 0;
}

[[noreturn]] void ThrowUnknownField(const MessageSchema& schema, std::string_view name) {
  std::vector<std::string> known;
  known.reserve(schema.fields.size());
  for (const FieldSchema& field : schema.fields) known.emplace_back(field.name);
  throw InputError(std::string(name),
                   fmt::format("unknown field; did you mean {}?", Nearest(name, known)));
}

}  // namespace

void Transcoder::Members(const MessageSchema& schema, JsonObject object) {
  for (const auto [name, value] : object) Member(schema, name, value);
}

void Transcoder::Member(const MessageSchema& schema, std::string_view name, Json value) {
  const FieldSchema* field = schema.Find(name);
  if (field == nullptr && strict_) ThrowUnknownField(schema, name);
  if (field == nullptr || field == omitted_ || value.is_null()) return;
  // In wire format two values would be merged, whereas kubectl keeps the second.
  const auto index = static_cast<std::size_t>(field - schema.fields.data());
  if (written_.test(index)) throw InputError(std::string(name), "comes twice");
  written_.set(index);
  WithinField(name,
              [&] { field->is_array ? Array(*field, AsArray(value)) : Value(*field, value); });
}

void Transcoder::Array(const FieldSchema& field, JsonArray array) {
  int index = 0;
  try {
    for (const Json element : array) {
      if (!element.is_null()) Value(field, element);
      ++index;
    }
  } catch (InputError& error) {
    error.InField(fmt::format("[{}]", index));
    throw;
  }
}

void Transcoder::Value(const FieldSchema& field, Json value) {
  switch (field.form) {
    case JsonForm::kString:
      out_.Text(field.number, AsText(value));
      break;
    case JsonForm::kInt32:
      out_.Integer(field.number, AsInteger<std::int32_t>(value));
      break;
    case JsonForm::kInt64:
      out_.Integer(field.number, AsInteger<std::int64_t>(value));
      break;
    case JsonForm::kBool:
      out_.Integer(field.number, JsonAs<bool>(value, "true or false") ? 1 : 0);
      break;
    case JsonForm::kDouble:
      out_.Double(field.number, JsonAs<double>(value, "a number"));
      break;
    case JsonForm::kMessage:
      Message(field, AsObject(value));
      break;
    case JsonForm::kQuantity:
      WriteQuantity(field.number, value);
      break;
    case JsonForm::kIntOrPercent:
      Wrapped(field.number, IntOrPercentText(value));
      break;
    case JsonForm::kSpan:
      Wrapped(field.number,
              value.is_string() ? std::string(AsText(value)) : NumberText(value, "a duration"));
      break;
    case JsonForm::kTimestamp: {
      const std::size_t start = out_.Open(field.number);
      out_.SignedInteger(1, ParseTime(AsText(value)).time_since_epoch().count());
      out_.Close(start);
      break;
    }
    case JsonForm::kTextList: {
      const std::size_t start = out_.Open(field.number);
      value.is_string() ? out_.Text(1, AsText(value)) : Array({.number = 1}, AsArray(value));
      out_.Close(start);
      break;
    }
    case JsonForm::kEntries:
    case JsonForm::kAnnotations:
    case JsonForm::kAmounts:
    case JsonForm::kPercentages:
    case JsonForm::kNamedMessages:
      Entries(field, AsObject(value));
      break;
  }
}

void Transcoder::Message(const FieldSchema& field, JsonObject object) {
  using enum MessageSchema::Special;
  const MessageSchema& schema = *field.message;
  const auto is_source = [](const auto& member) {
    return member.key != "name" && !member.value.is_null();
  };
  const auto is_kept_source = [&](const auto& member) {
    return is_source(member) && schema.Find(member.key) != nullptr;
  };
  const bool has_source =
      schema.special == kVolume && std::any_of(object.begin(), object.end(), is_source);
  if (has_source && std::none_of(object.begin(), object.end(), is_kept_source)) return;

  const std::size_t start = out_.Open(field.number);
  const auto outer = std::exchange(written_, {});
  if (schema.special == kMetadata) {
    Transcoder(out_).Members(schema, object);
  } else if (schema.special == kPluginConfig) {
    PluginConfig(schema, object);
  } else if (schema.special == kPluginWithSharedArgs && !HasKnownArgs(TextAt(object, "name"))) {
    if (Json name; object["name"].get(name) == simdjson::SUCCESS) Member(schema, "name", name);
  } else if (schema.special == kEksctlGroup) {
    EksctlGroup(schema, object);
  } else if (schema.special == kDevice || schema.special == kDeviceRequest) {
    DeviceMembers(schema, object);
  } else {
    Members(schema, object);
  }
  written_ = outer;

  if (schema.special == kVolume && !has_source) {
    out_.Text(kube::Volume::kEmptyDirFieldNumber, "");  // The API server's default.
  } else if (schema.special == kContainer) {
    for (const std::string& argument : KeptArguments(object)) {
      out_.Text(kube::Container::kArgsFieldNumber, argument);
    }
  } else if (schema.special == kCondition && TextAt(object, "type") == "PodScheduled" &&
             TextAt(object, "reason") == "Unschedulable") {
    out_.Text(kube::Condition::kMessageFieldNumber, TextAt(object, "message"));
  }
  out_.Close(start);
}

// The args of a plugin that has no schema are dropped. The plugin registry checks its name later.
void Transcoder::PluginConfig(const MessageSchema& schema, JsonObject object) {
  Json value;
  if (object["name"].get(value) == simdjson::SUCCESS) Member(schema, "name", value);
  const FieldSchema* args = schema.Find(TextAt(object, "name"));
  if (args == nullptr || args->message == nullptr) return;
  if (object["args"].get(value) != simdjson::SUCCESS || value.is_null()) return;
  const std::size_t start = out_.Open(args->number);
  WithinField("args", [&] {
    Transcoder strict(out_, /*strict=*/true);
    for (const auto [key, member] : AsObject(value)) {
      if (key != "apiVersion" && key != "kind") strict.Member(*args->message, key, member);
    }
  });
  out_.Close(start);
}

// In v1beta1 a device has its fields under `basic`, and a request has those of `exactly` itself.
void Transcoder::DeviceMembers(const MessageSchema& schema, JsonObject object) {
  for (const auto member : object) {
    if (member.key == "basic" && !member.value.is_null()) {
      WithinField("basic", [&] { Members(schema, AsObject(member.value)); });
    } else {
      Member(schema, member.key, member.value);
    }
  }
  if (const FieldSchema* exactly = schema.Find("exactly");
      exactly != nullptr && !TextAt(object, "deviceClassName").empty())
    Message(*exactly, object);
}

// eksctl also accepts taints as a map, and numbers and booleans in place of strings.
void Transcoder::EksctlGroup(const MessageSchema& schema, JsonObject object) {
  for (const auto member : object) {
    const bool is_map = member.key == "taints" || member.key == "labels" || member.key == "tags";
    if (!is_map || !member.value.is_object()) {
      Member(schema, member.key, member.value);
      continue;
    }
    const int number = schema.Find(member.key)->number;
    for (const auto [key, value] : AsObject(member.value)) {
      if (member.key == "tags" && !IsKeptAnnotation(key)) continue;
      kube::Entry entry;
      entry.set_key(std::string(key));
      entry.set_value(ScalarText(value));
      out_.Text(number, member.key == "taints"
                            ? TaintFromText(key, entry.value()).SerializeAsString()
                            : entry.SerializeAsString());
    }
  }
}

void Transcoder::Entries(const FieldSchema& field, JsonObject object) {
  for (const auto member : object) {
    if (field.form == JsonForm::kAnnotations && !IsKeptAnnotation(member.key)) continue;
    const std::size_t start = out_.Open(field.number);
    out_.Text(1, member.key);
    WithinField(member.key, [&] {
      if (field.form == JsonForm::kAmounts) {
        // YAML reads {cpu: 1,5} as one CPU, and a resource called 5 that has no value.
        if (member.value.is_null() && ParseInteger<int>(member.key.substr(0, 1))) {
          throw InputError("is not a resource; does the number before it have a comma?");
        }
        WriteQuantity(2, member.value);
      } else if (field.form == JsonForm::kNamedMessages) {
        Message({.number = 2, .message = field.message}, AsObject(member.value));
      } else if (field.form == JsonForm::kPercentages) {
        out_.Double(2, member.value.is_null() ? 0 : JsonAs<double>(member.value, "a number"));
      } else {
        out_.Text(2, member.value.is_null() ? "" : AsText(member.value));
      }
    });
    out_.Close(start);
  }
}

void Transcoder::Wrapped(int number, std::string_view text) {
  const std::size_t start = out_.Open(number);
  out_.Text(1, text);
  out_.Close(start);
}

void Transcoder::WriteQuantity(int number, Json value) {
  std::string_view text;
  if (value.get(text) != simdjson::SUCCESS) {
    Wrapped(number, value.is_null() ? "0" : NumberText(value, "a quantity"));
    return;
  }
  if (!IsPlainlyAQuantity(text)) Quantity::Parse(text);
  Wrapped(number, text);
}

}  // namespace plimsoll
