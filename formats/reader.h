#pragma once

#include <cstddef>
#include <string>

#include <plimsoll/cluster/object_sink.h>

namespace plimsoll {

struct ReadOptions {
  std::string default_namespace = "default";
  int threads = 0;  // 0: one for each core. The result does not depend on it.
};

// These stream Kubernetes objects, as JSON or YAML, into `sink`. They return how many there were,
// skipped kinds included, and throw InputError.

// A file, gzipped or not; every JSON and YAML file under a folder; or "-" for standard input.
std::size_t ReadPath(const std::string& path, ObjectSink& sink, const ReadOptions& options = {});

// `name` stands for the file in messages.
std::size_t ReadText(std::string text, const std::string& name, ObjectSink& sink,
                     const ReadOptions& options = {});

}  // namespace plimsoll
