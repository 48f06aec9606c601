#include <algorithm>
#include <filesystem>
#include <vector>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/read/file_reader.h>
#include <plimsoll/formats/reader.h>

namespace plimsoll {
namespace {

namespace fs = std::filesystem;

std::size_t WithinFile(const std::string& name, auto work) {
  try {
    return work();
  } catch (InputError& error) {
    error.InFile(name);
    throw;
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot be read: " + error.code().message()).InFile(name);
  }
}

bool HasManifestExtension(const fs::path& path) {
  const fs::path unpacked = Lowercase(path.extension().string()) == ".gz" ? path.stem() : path;
  const std::string extension = Lowercase(unpacked.extension().string());
  return extension == ".json" || extension == ".yaml" || extension == ".yml";
}

// In order of name. Hidden files are an editor's or git's.
std::vector<std::string> ManifestsUnder(const std::string& folder) {
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() && HasManifestExtension(entry->path())) {
      files.push_back(entry->path().string());
    }
  }
  if (files.empty()) throw InputError("the folder has no .json, .yaml or .yml file");
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::size_t ReadPath(const std::string& path, ObjectSink& sink, const ReadOptions& options) {
  const auto read = [&](const std::string& file, Strays strays) {
    const std::string name = file == "-" ? "standard input" : file;
    return WithinFile(
        name, [&] { return ReadFile(ByteSource::Open(file), name, strays, sink, options); });
  };
  return WithinFile(path, [&] {
    if (path == "-" || !fs::is_directory(path)) return read(path, Strays::kRefuse);
    std::size_t count = 0;
    for (const std::string& file : ManifestsUnder(path)) count += read(file, Strays::kWarn);
    return count;
  });
}

std::size_t ReadText(std::string text, const std::string& name, ObjectSink& sink,
                     const ReadOptions& options) {
  return WithinFile(name, [&] {
    return ReadFile(ByteSource::OfText(std::move(text)), name, Strays::kRefuse, sink, options);
  });
}

}  // namespace plimsoll
