#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <plimsoll/cluster/objects.h>
#include <plimsoll/formats/write/emitter.h>

// This folder writes the files that carry out a step of `savings`. A name from the input is always
// written as data: by an emitter, or as one quoted word of a command.
namespace plimsoll {

struct AdviceFile {
  std::string name;  // Without a folder.
  std::string text;
};

// Builds a small JSON or YAML object.
class Document {
 public:
  using Body = std::function<void()>;

  explicit Document(TextFormat format);

  void Text(std::string_view key, std::string_view text);
  void Literal(std::string_view key, std::string_view json);
  void Number(std::string_view key, int number) { Literal(key, std::to_string(number)); }
  void Object(std::string_view key, const Body& body);
  void Texts(std::string_view key, const auto& texts) {
    emitter_->Key(key);
    emitter_->BeginArray();
    for (const auto& each : texts) emitter_->Text(each);
    emitter_->EndArray();
  }
  // A list with an object for each item, whose fields `body` adds.
  void Objects(std::string_view key, const auto& items, auto body) {
    emitter_->Key(key);
    emitter_->BeginArray();
    for (const auto& item : items) {
      emitter_->BeginObject();
      body(item);
      emitter_->EndObject();
    }
    emitter_->EndArray();
  }
  Emitter& emitter() { return *emitter_; }

  std::string Finish();

 private:
  std::string text_;
  std::unique_ptr<Emitter> emitter_;
};

// A shell script that stops at the first error. `purpose` must not come from the input.
std::string Script(std::string_view purpose, std::string_view commands);

// Adds an object's apiVersion, kind, name and namespace.
void AddHeader(Kind kind, const kube::ObjectMeta& metadata, Document& document);

// The start of a kubectl command that applies `verb` to the workload.
std::string KubectlOn(const Object& workload, std::string_view verb);

}  // namespace plimsoll
