#pragma once

#include <exception>
#include <string>
#include <string_view>

#include <yaml.h>

#include <plimsoll/formats/read/byte_source.h>

namespace plimsoll {

// How much of a file comes before a text, for the places in messages.
struct YamlOrigin {
  long lines = 0;
  long bytes = 0;
};

// libyaml's stream of events, one at a time. Its faults become InputErrors.
class YamlEvents {
 public:
  YamlEvents(ByteSource bytes, YamlOrigin origin);
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents();

  // Moves on to the next event, and returns its type. What the last one gave is then gone.
  yaml_event_type_t Advance();

  yaml_event_type_t type() const { return event_.type; }
  long line() const { return LineOf(event_.start_mark); }
  // The anchor that a node defines, or that an alias refers to; empty if none.
  std::string_view anchor() const;
  // These two are for scalars. Only a plain one may be a number, say: by its tag, or else by its
  // lack of quotes.
  std::string_view text() const;
  bool is_plain() const;

  [[noreturn]] void Fail(const std::string& problem) const;

 private:
  static int Supply(void* self, unsigned char* buffer, std::size_t size, std::size_t* count);

  long LineOf(const yaml_mark_t& mark) const {
    return origin_.lines + static_cast<long>(mark.line) + 1;
  }

  ByteSource bytes_;
  YamlOrigin origin_;
  std::exception_ptr read_failure_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace plimsoll
