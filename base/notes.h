#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace plimsoll {

// The warnings and assumptions that accompany a result. Each is kept once, in the order raised.
class Notes {
 public:
  // Reports input that affects the result, but that Plimsoll does not model or finds suspect.
  void Warn(std::string sentence) { AddOnce(warnings_, std::move(sentence)); }
  // Reports an assumption that Plimsoll made to fill a gap in the input.
  void Assume(std::string sentence) { AddOnce(assumed_, std::move(sentence)); }

  // Copies the warnings and assumptions of another Notes, or of a result.
  void AddFrom(const auto& source) {
    for (const std::string& each : source.warnings()) Warn(each);
    for (const std::string& each : source.assumed()) Assume(each);
  }

  // Replaces the warnings and assumptions of a result.
  void CopyTo(auto& result) const {
    result.mutable_warnings()->Assign(warnings_.begin(), warnings_.end());
    result.mutable_assumed()->Assign(assumed_.begin(), assumed_.end());
  }

  const std::vector<std::string>& warnings() const { return warnings_; }
  const std::vector<std::string>& assumed() const { return assumed_; }

 private:
  static void AddOnce(std::vector<std::string>& sentences, std::string sentence) {
    if (std::ranges::find(sentences, sentence) == sentences.end()) {
      sentences.push_back(std::move(sentence));
    }
  }

  std::vector<std::string> warnings_;
  std::vector<std::string> assumed_;
};

}  // namespace plimsoll
