#include <compare>

#include <plimsoll/cluster/claims.h>
#include <plimsoll/predicates/filters/filters.h>

namespace plimsoll::filters {
namespace {

// One volume of a CSI driver. A claim that has none yet stands for the one that it will get.
struct Attachment {
  Symbol driver;
  Symbol handle;
  ObjectKey unbound_claim;
  friend auto operator<=>(const Attachment&, const Attachment&) = default;
};

void AppendAttachments(const Cluster& cluster, const Pod& pod, std::vector<Attachment>& all) {
  for (const PodClaim& each : ClaimsOf(cluster, pod)) {
    if (each.claim == nullptr) continue;
    if (const Volume* volume = VolumeOf(cluster.objects, *each.claim)) {
      if (volume->driver) all.push_back({volume->driver, volume->handle});
    } else if (const StorageClass* storage_class = ClassOf(cluster.objects, *each.claim)) {
      if (storage_class->driver) all.push_back({storage_class->driver, {}, each.key});
    }
  }
}

void KeepDistinct(std::vector<Attachment>& attachments) {
  std::ranges::sort(attachments);
  attachments.erase(std::ranges::unique(attachments).begin(), attachments.end());
}

// A node attaches only so many volumes of each driver, as its CSINode says.
class NodeVolumeLimitsFilter final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  void Prepare(PodId pod, Checklist& list) override {
    std::vector<Attachment> wanted;
    AppendAttachments(snapshot_.cluster(), snapshot_.pod(pod), wanted);
    if (wanted.empty()) return;
    KeepDistinct(wanted);
    list.checks.push_back({
        .reason = "node(s) exceed max volume count",
        .trend = Check::Trend::kShifting,  // Another pod may bring the volume that this one needs.
        .keep = EachNode([this, wanted](NodeId node) { return HasRoom(node, wanted); }),
        .resolvable = true,
    });
  }

 private:
  bool HasRoom(NodeId node, const std::vector<Attachment>& wanted) const {
    const std::vector<Driver>& drivers = dictionary_[snapshot_.node(node).drivers];
    std::size_t at_most = wanted.size();
    for (const PodId pod : snapshot_.PodsOn(node)) at_most += snapshot_.cohort(pod).claims.size();
    return std::ranges::all_of(drivers, [&](const Driver& driver) {
      return !driver.volume_limit || std::cmp_less_equal(at_most, *driver.volume_limit) ||
             FitsLimit(node, driver.name, *driver.volume_limit, wanted);
    });
  }

  bool FitsLimit(NodeId node, Symbol driver, int limit,
                 const std::vector<Attachment>& wanted) const {
    std::vector<Attachment> attached;
    for (const PodId pod : snapshot_.PodsOn(node)) {
      AppendAttachments(snapshot_.cluster(), snapshot_.pod(pod), attached);
    }
    KeepDistinct(attached);
    const auto added = std::ranges::count_if(wanted, [&](const Attachment& each) {
      return each.driver == driver && !std::ranges::binary_search(attached, each);
    });
    return added == 0 || std::ranges::count(attached, driver, &Attachment::driver) + added <= limit;
  }
};

}  // namespace

std::unique_ptr<Filter> NodeVolumeLimits(Snapshot& snapshot, const FilterOptions& options) {
  return std::make_unique<NodeVolumeLimitsFilter>(snapshot, options);
}

}  // namespace plimsoll::filters
