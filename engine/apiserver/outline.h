#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include <plimsoll/proto/workload.pb.h>

// A kube::Outline is a tree of digests of a workload's spec, which covers the fields that Plimsoll
// does not keep. These functions hash, search and merge outlines.
namespace plimsoll {

// Saved files hold these digests, so the way they are computed must never change.
struct OutlineDigests {
  std::uint64_t of_all = 0;  // It covers possible secrets.
  std::uint64_t of_public = 0;

  bool operator==(const OutlineDigests&) const = default;
};
OutlineDigests DigestsOf(const kube::Outline& outline);

// Sets the workload's template digest and public digest.
void AnnotateDigests(const kube::Outline& outline, kube::ObjectMeta& workload);

// Absent if the workload comes from a saved file, or belongs to another workload.
std::optional<kube::Outline> OutlineOf(const kube::Workload& workload);
void SetOutline(const kube::Outline& outline, kube::Workload& workload);

// The member at the end of `path`; an empty outline if there is none.
const kube::Outline& MemberAt(const kube::Outline& outline,
                              std::initializer_list<std::string_view> path);

// Returns the outline after kubectl apply's three-way merge. `last` is that of the last applied
// manifest.
kube::Outline MergeOutlines(const kube::Outline& live, const kube::Outline& manifest,
                            const kube::Outline& last);

}  // namespace plimsoll
