#pragma once

#include <string>
#include <string_view>

#include <plimsoll/analysis/context.h>
#include <plimsoll/proto/verify.pb.h>

namespace plimsoll {

// Collects the results of `verify`. Each pod or node group must be entered once.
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

// Checks that the scheduler's filters allow each bound pod on its node.
void VerifyPlacements(AnalysisContext& context, Findings& findings);
// Checks that the predicted reasons for each pending pod match those that the scheduler recorded.
void VerifyPending(AnalysisContext& context, Findings& findings);

}  // namespace plimsoll
