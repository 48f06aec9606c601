#pragma once

#include <string_view>

#include <simdjson.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/cluster/node_group.h>

// Parsed JSON, with errors in Plimsoll's words.
namespace plimsoll {

using Json = simdjson::dom::element;
using JsonObject = simdjson::dom::object;
using JsonArray = simdjson::dom::array;

// The message never includes the value, which may be a secret in the wrong place.
[[noreturn]] void ThrowWrongType(Json value, std::string_view expected);

template <typename Type>
Type JsonAs(Json value, std::string_view expected) {
  Type typed{};
  if (value.get(typed) != simdjson::SUCCESS) [[unlikely]] {
    ThrowWrongType(value, expected);
  }
  return typed;
}

inline std::string_view AsText(Json value) { return JsonAs<std::string_view>(value, "a text"); }
inline JsonObject AsObject(Json value) { return JsonAs<JsonObject>(value, "an object"); }
inline JsonArray AsArray(Json value) { return JsonAs<JsonArray>(value, "a list"); }

// The text of a string, or the JSON of any other value.
std::string ScalarText(Json value);

// Throws InputError if `holder` has no such member.
inline Json MemberOf(Json holder, std::string_view key) {
  Json member;
  if (holder[key].get(member) != simdjson::SUCCESS)
    throw InputError(std::string(key), "is missing");
  return member;
}

// Visits the items of the list that `holder` has under `key`, if it has one.
void ForEachAt(auto holder, std::string_view key, auto visit) {
  JsonArray items;
  if (holder[key].get(items) != simdjson::SUCCESS) return;
  for (const Json item : items) visit(item);
}

// Empty unless `holder` has a text under `key`.
std::string_view TextAt(auto holder, std::string_view key) {
  std::string_view text;
  return holder[key].get(text) == simdjson::SUCCESS ? text : std::string_view();
}

}  // namespace plimsoll
