#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <plimsoll/formats/read/batch.h>
#include <plimsoll/formats/read/pod_decoder.h>

namespace plimsoll {

// A batch's objects, ready for a sink.
struct DecodedBatch {
  struct Message {
    Kind kind;
    std::shared_ptr<const google::protobuf::Message> message;
  };
  // An item without a `kind`, of a list whose own comes later.
  struct Untyped {
    std::string json;
  };
  struct Warning {
    std::string sentence;
  };
  // A typed list, which may be empty.
  struct Listed {
    Kind kind;
  };
  // A document without a `kind`: no Kubernetes object.
  struct Stray {
    long line = 0;
  };

  std::vector<std::variant<DecodedPod, Message, Untyped, Warning, Listed, Stray>> items;
  WireWriter bytes;              // What the pods refer to.
  std::size_t object_count = 0;  // Skipped kinds included.
};

// Parses batches and keeps what bears on decisions. One for each thread.
class BatchDecoder {
 public:
  explicit BatchDecoder(std::string default_namespace);

  // Throws InputError.
  void Decode(Batch& batch, DecodedBatch& out);

 private:
  void DecodeElement(Json element, const ListType& list, DecodedBatch& out);
  void DecodeDebuggingSnapshot(Json snapshot, DecodedBatch& out);
  void DecodeObject(Kind kind, JsonObject object, DecodedBatch& out);

  std::string default_namespace_;
  simdjson::dom::parser parser_;
};

}  // namespace plimsoll
