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
  return extension == ".json" || extension == ".yaml" || extension == ".yml" ||
         extension == ".plim";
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
  if (files.empty()) throw InputError("the folder has no .json, .yaml, .yml or .plim file");
  std::ranges::sort(files);
  return files;
}

class Discard final : public ObjectSink {
  void AddPod(const PodRecord& /*pod*/) override {}
  void AddObject(Kind /*kind*/, std::shared_ptr<const google::protobuf::Message> /*message*/,
                 std::string_view /*file*/) override {}
  void Warn(std::string /*sentence*/) override {}
};

// Rendered manifests have double braces too, in alerting rules for one, but they can be read.
bool IsUnrenderedTemplate(const std::string& file) {
  constexpr std::size_t kLargestTemplate = std::size_t{1} << 20;
  if (!fs::is_regular_file(file) || fs::file_size(file) > kLargestTemplate) return false;
  ByteSource bytes = ByteSource::Open(file);
  if (bytes.Peek(kLargestTemplate).find("{{") == std::string_view::npos) return false;
  try {
    Discard nowhere;
    ReadFile(std::move(bytes), file, Strays::kWarn, nowhere, {.threads = 1});
    return false;
  } catch (const InputError& error) {
    return error.object().empty();  // A fault inside an object is a manifest's.
  }
}

}  // namespace

std::size_t ReadPath(const std::string& path, ObjectSink& sink, const ReadOptions& options) {
  const auto read = [&](const std::string& file, Strays strays) {
    const std::string name = NameOfInput(file);
    return WithinFile(name, [&]() -> std::size_t {
      if (!IsUnrenderedTemplate(file)) {
        return ReadFile(ByteSource::Open(file), name, strays, sink, options);
      }
      if (strays == Strays::kRefuse) {
        throw InputError("is malformed, and seems to be a template that has not been rendered");
      }
      sink.Warn(name + " seems to be a template that has not been rendered; it is skipped.");
      return 0;
    });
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
