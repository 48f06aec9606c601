#include <filesystem>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/config_file.h>
#include <plimsoll/formats/input_files.h>
#include <plimsoll/formats/read/file_reader.h>
#include <plimsoll/formats/read/malformed_file.h>
#include <plimsoll/formats/reader.h>

namespace plimsoll {
namespace {

namespace fs = std::filesystem;

std::size_t WithinPath(const std::string& name, auto work) {
  try {
    return WithinFile(name, work);
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot be read: " + error.code().message()).InFile(name);
  }
}

// Reads a folder, such as a support bundle or a chart, in which much may be of no concern.
class FolderReader {
 public:
  FolderReader(const std::string& folder, ObjectSink& sink, const ReadOptions& options)
      : folder_(folder), sink_(sink), options_(options) {}

  std::size_t Run() {
    const std::vector<std::string> files = ManifestsUnder(folder_);
    if (files.empty()) throw InputError("the folder has no .json, .yaml, .yml or .plim file");
    std::size_t count = 0;
    for (const std::string& file : files) count += WithinPath(file, [&] { return Read(file); });
    WarnOfSkippedFiles();
    return count;
  }

 private:
  std::size_t Read(const std::string& file) {
    const std::string name = fs::path(file).lexically_relative(folder_).string();
    if (IsUnrenderedTemplate(file)) {
      templates_.push_back(name);
      return 0;
    }
    try {
      const FileSummary summary =
          ReadFile(ByteSource::Open(file), file, Strays::kSkip, sink_, options_);
      if (summary.has_strays && fs::path(file).filename() != kConfigFileName)
        strays_.push_back(name);
      return summary.object_count;
    } catch (const InputError& error) {
      // Without such a file's objects, the answer would be about another cluster.
      if (!error.object().empty() || MayHoldKeptKinds(file)) throw;
      malformed_.push_back(name);
      return 0;
    }
  }

  void WarnOfSkippedFiles() {
    std::vector<std::string> parts;
    const auto add = [&](const std::vector<std::string>& files, std::string_view what) {
      if (!files.empty()) parts.push_back(fmt::format("{} ({})", what, ListOf(files, 3)));
    };
    add(malformed_, "what is malformed and of no kind that Plimsoll needs");
    add(templates_, "what seems to be a template that has not been rendered");
    add(strays_, "what is not a Kubernetes object");
    if (!parts.empty())
      sink_.Warn(fmt::format("In {}, this is skipped: {}.", folder_, fmt::join(parts, "; ")));
  }

  const std::string& folder_;
  ObjectSink& sink_;
  const ReadOptions& options_;
  std::vector<std::string> malformed_;
  std::vector<std::string> templates_;
  std::vector<std::string> strays_;
};

}  // namespace

std::size_t ReadPath(const std::string& path, ObjectSink& sink, const ReadOptions& options) {
  const std::string name = NameOfInput(path);
  return WithinPath(name, [&] {
    if (path != "-" && fs::is_directory(path)) return FolderReader(path, sink, options).Run();
    if (IsUnrenderedTemplate(path)) {
      throw InputError("is malformed, and seems to be a template that has not been rendered");
    }
    return ReadFile(ByteSource::Open(path), name, Strays::kRefuse, sink, options).object_count;
  });
}

std::size_t ReadText(std::string text, const std::string& name, ObjectSink& sink,
                     const ReadOptions& options) {
  return WithinPath(name, [&] {
    return ReadFile(ByteSource::OfText(std::move(text)), name, Strays::kRefuse, sink, options)
        .object_count;
  });
}

}  // namespace plimsoll
