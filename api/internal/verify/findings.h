#pragma once

#include <string>

#include <plimsoll/api/internal/study.h>

namespace plimsoll {

// Each pod or group is entered once.
class Findings {
 public:
  void Agree() {
    result_.set_checked(result_.checked() + 1);
    result_.set_agreed(result_.agreed() + 1);
  }

  results::Verify::Disagreement& Disagree(std::string observed, std::string predicted) {
    result_.set_checked(result_.checked() + 1);
    results::Verify::Disagreement& row = *result_.add_disagreements();
    row.set_observed(std::move(observed));
    row.set_predicted(std::move(predicted));
    return row;
  }

  void CannotCheck(std::string name, std::string_view reason) {
    result_.set_unchecked(result_.unchecked() + 1);
    auto& gaps = *result_.mutable_gaps();
    const auto known = std::find_if(gaps.begin(), gaps.end(),
                                    [&](const auto& gap) { return gap.reason() == reason; });
    results::Verify::Gap& gap = known == gaps.end() ? *gaps.Add() : *known;
    gap.set_reason(std::string(reason));
    gap.add_names(std::move(name));
  }

  results::Verify& result() { return result_; }

 private:
  results::Verify result_;
};

inline constexpr std::string_view kLacksVolumes = "their claims or volumes are not in the input";

// Whether the input has every claim of the pod, and every volume that those are bound to.
bool HasItsVolumes(const Cluster& cluster, const Pod& pod);

// That the filters allow each bound pod where it is.
void VerifyPlacements(Study& study, const FilterRegistry& filters, Findings& findings);
// That each pending pod's reasons are those that the scheduler recorded.
void VerifyPending(Study& study, Findings& findings);
// That each group is as the autoscaler's status says.
void VerifyGroups(Study& study, Findings& findings);

}  // namespace plimsoll
