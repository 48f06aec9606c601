#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace plimsoll {

// Bad input or usage: the one exception that Plimsoll throws on purpose.
//
// Whoever finds the fault says what is wrong, and each caller on the way out adds what it knows of
// the place, so that `what()` reads "FILE:LINE: OBJECT: FIELD: PROBLEM".
class InputError : public std::exception {
 public:
  explicit InputError(std::string problem) : InputError("", std::move(problem)) {}
  InputError(std::string field, std::string problem);

  // `parent` goes in front of the field known so far: "spec", then "[2]", then "name".
  InputError& InField(std::string_view parent);
  // These three keep what an inner caller has already said.
  InputError& InObject(std::string_view object);
  InputError& InFile(std::string_view file);
  InputError& AtLine(long line);

  const std::string& file() const { return file_; }
  long line() const { return line_; }  // 0 if unknown.
  const std::string& object() const { return object_; }
  const std::string& field() const { return field_; }
  const std::string& problem() const { return problem_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  InputError& Compose();

  std::string file_;
  long line_ = 0;
  std::string object_;
  std::string field_;
  std::string problem_;
  std::string message_;
};

// Calls `work`, and places any InputError from it inside the field `parent`.
decltype(auto) WithinField(std::string_view parent, auto work) {
  try {
    return work();
  } catch (InputError& error) {
    if (error.file().empty()) error.InField(parent);  // Else it is of a file that the field names.
    throw;
  }
}

}  // namespace plimsoll
