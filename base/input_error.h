#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace plimsoll {

// Reports bad input or usage.
//
// The code that finds the fault states the problem. Each caller on the way out adds what it knows
// about the location, so that `what()` reads "FILE:LINE: OBJECT: FIELD: PROBLEM".
class InputError : public std::exception {
 public:
  explicit InputError(std::string problem) : InputError("", std::move(problem)) {}
  InputError(std::string field, std::string problem);

  // Prepends `parent` to the field's path: "containers" before "[2].name" gives
  // "containers[2].name".
  InputError& InField(std::string_view parent);
  // These three do nothing if an inner caller has already set the object, file or line.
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

// Calls `work`, and prepends `parent` to the field path of any InputError that it throws.
decltype(auto) WithinField(std::string_view parent, auto work) {
  try {
    return work();
  } catch (InputError& error) {
    // An error that already has a file comes from another file, which this field only names.
    if (error.file().empty()) error.InField(parent);
    throw;
  }
}

// Calls `work`, and names `file` in any InputError that it throws.
decltype(auto) WithinFile(std::string_view file, auto work) {
  try {
    return work();
  } catch (InputError& error) {
    error.InFile(file);
    throw;
  }
}

}  // namespace plimsoll
