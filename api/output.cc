#include <plimsoll/api/output.h>
#include <plimsoll/formats/write/message_writer.h>

namespace plimsoll {

std::string ToJson(const google::protobuf::Message& result) {
  std::string json;
  WriteMessage(result, TextFormat::kJson, [&](std::string_view bytes) { json += bytes; });
  return json;
}

}  // namespace plimsoll
