#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

namespace plimsoll {

enum class TextFormat : std::uint8_t { kJson, kYaml };

// Takes output a piece at a time.
using ByteSink = std::function<void(std::string_view)>;

// Writes one document as it is told of its parts, in bounded memory.
class Emitter {
 public:
  virtual ~Emitter() = default;

  virtual void BeginObject() = 0;
  virtual void EndObject() = 0;
  virtual void BeginArray() = 0;
  virtual void EndArray() = 0;
  virtual void Key(std::string_view name) = 0;
  virtual void Text(std::string_view text) = 0;
  // A number or a boolean, as JSON spells it.
  virtual void Literal(std::string_view json) = 0;

  // Passes on what is still buffered.
  virtual void Finish() = 0;
};

std::unique_ptr<Emitter> MakeJsonEmitter(ByteSink sink);
std::unique_ptr<Emitter> MakeYamlEmitter(ByteSink sink);

inline std::unique_ptr<Emitter> MakeEmitter(TextFormat format, ByteSink sink) {
  return (format == TextFormat::kJson ? MakeJsonEmitter : MakeYamlEmitter)(std::move(sink));
}

}  // namespace plimsoll
