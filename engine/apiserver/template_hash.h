#pragma once

#include <string>

#include <plimsoll/cluster/objects.h>

namespace plimsoll {

// A ten-character hash that is equal for equivalent pod templates. It covers environment values and
// arguments, which may be secrets, so it must never be saved or printed.
std::string TemplateHash(const Object& workload);

// Whether two objects have equivalent pod templates, apart from the pod-template-hash label. Only
// the fields that Plimsoll keeps are compared unless both objects have an outline's digests.
bool HaveSameTemplate(const Object& left, const Object& right);

// Whether the digests of two objects can tell if their templates are the same. They cannot if one
// is from an earlier release, or if only one has withheld the values in which they may differ.
bool HaveComparableDigests(const kube::ObjectMeta& left, const kube::ObjectMeta& right);

// Whether the object's digests cover every field of its template, which those in a file of an
// earlier release do not.
bool HasOutlineDigests(const kube::ObjectMeta& workload);

// Gives `to` the digests of `from`, whose pod template it has.
void CopyTemplateDigests(const kube::ObjectMeta& from, kube::ObjectMeta& to);

// If only one of the two comes from a file of an earlier release, gives `manifest` digests that can
// be compared with those of `old`.
void MakeDigestsComparable(const kube::ObjectMeta& old, kube::ObjectMeta& manifest);

// A ten-character value for pod-template-hash and controller-revision-hash that depends on no
// secret. `collision_count` distinguishes templates that differ only in secret values.
std::string PublicTemplateHash(const Object& workload, int collision_count);

// Whether the pod template has, or had before it was saved, values that may be secrets.
bool HasSecretValues(const kube::ObjectMeta& workload);

// A saved workload's secret values cannot be compared with a manifest's. If all else in their
// digests agrees, this gives `manifest` the digests of `old` and returns true.
bool AssumeSameSecretValues(const kube::ObjectMeta& old, kube::ObjectMeta& manifest);

}  // namespace plimsoll
