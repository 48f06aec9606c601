#include <fmt/format.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/formats/read/json_values.h>

namespace plimsoll {
namespace {

std::string_view JsonTypeName(Json value) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return "a list";
  if (value.is_string()) return "a text";
  if (value.is_bool()) return "true or false";
  return value.is_null() ? "null" : "a number";
}

}  // namespace

void ThrowWrongType(Json value, std::string_view expected) {
  const bool wants_quotes = expected == "a text" && (value.is_number() || value.is_bool());
  throw InputError(fmt::format("must be {}, and not {}{}", expected, JsonTypeName(value),
                               wants_quotes ? "; put it in quotes" : ""));
}

std::string ScalarText(Json value) {
  return value.is_string() ? std::string(AsText(value)) : simdjson::minify(value);
}

}  // namespace plimsoll
