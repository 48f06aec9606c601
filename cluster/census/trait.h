#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include <plimsoll/cluster/dictionary.h>

namespace plimsoll {

// Something by which a cohort can be looked up.
struct Trait {
  enum class Type : std::uint8_t { kNone, kLabel, kNamespace, kTerm, kPort, kClaim, kDisk };

  static Trait Labelled(Symbol key, Symbol value) { return {Type::kLabel, key, value}; }
  static Trait InNamespace(Symbol name) { return {Type::kNamespace, name}; }
  static Trait Carrying(TermId term) { return {Type::kTerm, {}, {}, term.index()}; }
  // With no `address`: on whichever address.
  static Trait Listening(const HostPort& port) {
    return {Type::kPort, port.protocol, port.address, static_cast<std::uint32_t>(port.number)};
  }
  static Trait Claiming(Symbol namespace_name, Symbol claim) {
    return {Type::kClaim, namespace_name, claim};
  }
  static Trait Mounting(Symbol disk, bool only_unshared) {
    return {Type::kDisk, disk, {}, only_unshared ? 1U : 0U};
  }

  Type type = Type::kNone;
  Symbol first;
  Symbol second;
  std::uint32_t number = 0;
  auto Fields() const { return std::tie(type, first, second, number); }
};

// Each once.
std::vector<Trait> TraitsOf(const Dictionary& dictionary, const Cohort& cohort);

// Lists of traits, such that a pod that `matcher` matches has one trait from each list. An empty
// list therefore means that nothing matches; no lists, that any pod may.
std::vector<std::vector<Trait>> NecessaryTraits(const Dictionary& dictionary,
                                                const PodMatcher& matcher);

}  // namespace plimsoll
