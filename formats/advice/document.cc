#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/advice/document.h>
#include <plimsoll/proto/meta.pb.h>

namespace plimsoll {

Document::Document(TextFormat format)
    : emitter_(MakeEmitter(format, [this](std::string_view bytes) { text_ += bytes; })) {
  emitter_->BeginObject();
}

void Document::Text(std::string_view key, std::string_view text) {
  emitter_->Key(key);
  emitter_->Text(text);
}

void Document::Literal(std::string_view key, std::string_view json) {
  emitter_->Key(key);
  emitter_->Literal(json);
}

void Document::Object(std::string_view key, const Body& body) {
  emitter_->Key(key);
  emitter_->BeginObject();
  body();
  emitter_->EndObject();
}

std::string Document::Finish() {
  emitter_->EndObject();
  emitter_->Finish();
  return text_;
}

std::string Script(std::string_view purpose, std::string_view commands) {
  return fmt::format("#!/bin/sh\n# {}\nset -eu\ncd \"$(dirname \"$0\")\"\n{}", purpose, commands);
}

std::string KubectlOn(const Object& workload, std::string_view verb) {
  return fmt::format("kubectl {} {} {}",
                     ShellWord("--namespace=" + workload.metadata->namespace_()), verb,
                     ShellWord(fmt::format("{}/{}", Lowercase(InfoOf(workload.key.kind).name),
                                           workload.metadata->name())));
}

void AddHeader(Kind kind, const kube::ObjectMeta& metadata, Document& document) {
  document.Text("apiVersion", InfoOf(kind).api_version);
  document.Text("kind", InfoOf(kind).name);
  document.Object("metadata", [&] {
    document.Text("name", metadata.name());
    if (!metadata.namespace_().empty()) document.Text("namespace", metadata.namespace_());
  });
}

}  // namespace plimsoll
