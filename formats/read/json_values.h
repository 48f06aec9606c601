#pragma once

#include <string_view>

#include <simdjson.h>

// Parsed JSON, with errors in Plimsoll's words.
namespace plimsoll {

using Json = simdjson::dom::element;
using JsonObject = simdjson::dom::object;
using JsonArray = simdjson::dom::array;

// It never repeats the value, which may be a secret in the wrong place.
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

// Empty unless `holder` has a text under `key`.
std::string_view TextAt(auto holder, std::string_view key) {
  std::string_view text;
  return holder[key].get(text) == simdjson::SUCCESS ? text : std::string_view();
}

}  // namespace plimsoll
