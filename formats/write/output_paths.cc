#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/formats/read/byte_source.h>
#include <plimsoll/formats/write/output_paths.h>

namespace plimsoll {
namespace {

// False if either is missing.
bool AreOneFile(const std::string& left, const std::string& right) {
  std::error_code missing;
  return std::filesystem::equivalent(left, right, missing);
}

}  // namespace

std::filesystem::path TargetOfOutput(const std::string& path) try {
  std::filesystem::path target = std::filesystem::absolute(path);
  // weakly_canonical does not follow a link to a file that is missing. `exists` throws for a loop.
  while (!exists(target) && is_symlink(target))
    target = target.parent_path() / read_symlink(target);
  return weakly_canonical(target);
} catch (const std::filesystem::filesystem_error& error) {
  throw InputError("cannot be written: " + error.code().message()).InFile(path);
}

bool IsOpenAs(const std::string& path, int descriptor) {
  struct stat named{};
  struct stat opened{};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 &&
         S_ISREG(opened.st_mode) && named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

namespace {

void CheckIsNoInput(const OutputPath& output, std::span<const std::string> inputs) {
  const auto& [name, path] = output;
  for (const std::string& input : inputs) {
    if (input == "-" ? !IsOpenAs(path, STDIN_FILENO) : !AreOneFile(path, input)) continue;
    throw InputError(fmt::format("{} would overwrite {}, which this run reads; name another file",
                                 name, input == path ? "this file" : NameOfInput(input)))
        .InFile(path);
  }
}

}  // namespace

void CheckOutputPaths(std::span<const OutputPath> outputs, std::span<const std::string> inputs) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const auto& [name, path] = outputs[i];
    if (path.empty()) continue;
    const std::filesystem::path target = TargetOfOutput(path);
    // A file that does not exist yet cannot be an input.
    if (std::error_code missing; std::filesystem::exists(path, missing))
      CheckIsNoInput(outputs[i], inputs);
    for (const OutputPath& other : outputs.first(i)) {
      if (other.path.empty()) continue;
      if (target != TargetOfOutput(other.path) && !AreOneFile(path, other.path)) continue;
      throw InputError(fmt::format("{} and {} would write the same file", other.name, name))
          .InFile(path);
    }
  }
}

}  // namespace plimsoll
