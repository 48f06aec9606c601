#pragma once

#include <string_view>

namespace plimsoll {

// Plimsoll's own annotations. Most stand for fields of a workload that may hold secrets.

// A digest of the parts of the pod template that Plimsoll drops. It is needed because a change to
// any of them starts a rollout.
inline constexpr std::string_view kTemplateDigestAnnotation = "plimsoll/template-digest";

// The template digest without environment values, commands, arguments and annotation values. If the
// two digests differ, only this one is saved, since the other would let someone test a guess at a
// secret.
inline constexpr std::string_view kPublicDigestAnnotation = "plimsoll/public-digest";

// The value that a saved file has in place of a template digest that covers possible secrets.
inline constexpr std::string_view kWithheldDigest = "withheld";

// The template digest of the manifest that was taken to match a withheld one. It is never saved.
inline constexpr std::string_view kAssumedDigestAnnotation = "plimsoll/assumed-digest";

// The prefix of both digests when they are computed from an outline. A digest without it comes from
// an old saved file, and covers fewer fields.
inline constexpr std::string_view kOutlineDigestPrefix = "o";

// The two digests as earlier releases computed them, to compare a manifest with a file of theirs.
// They are never saved.
inline constexpr std::string_view kEarlierTemplateDigestAnnotation = "plimsoll/earlier-digest";
inline constexpr std::string_view kEarlierPublicDigestAnnotation = "plimsoll/earlier-public-digest";

// Present if kubectl's copy of the last applied manifest has `replicas`.
inline constexpr std::string_view kAppliedReplicasAnnotation = "plimsoll/applied-replicas";

// These two are on a NodePool, for what its message cannot hold. The first lists the fields that
// are written as empty lists or maps, and the second is the hash of all its template's annotations.
inline constexpr std::string_view kEmptyFieldsAnnotation = "plimsoll/empty-fields";
inline constexpr std::string_view kAnnotationsHashAnnotation = "plimsoll/annotations-hash";

// Karpenter's hash of a node class. Plimsoll keeps too little of a class to work it out, so a class
// that --apply changes gets a made-up one that starts with the prefix.
inline constexpr std::string_view kClassHashAnnotation = "karpenter.k8s.aws/ec2nodeclass-hash";
inline constexpr std::string_view kAppliedClassHashPrefix = "applied-";

// On a NodePool that a scenario applies later. It launches nothing until then.
inline constexpr std::string_view kAnnouncedAnnotation = "plimsoll/announced";

// A node that Plimsoll launches for Karpenter has no NodeClaim. Annotations that start with this
// hold what the claim would say.
inline constexpr std::string_view kNodeClaimAnnotationPrefix = "plimsoll/node-claim.";

}  // namespace plimsoll
