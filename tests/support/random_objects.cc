#include "support/random_objects.h"

#include <functional>
#include <string>

namespace plimsoll::test {
namespace {

const std::string kZoneKey = "topology.kubernetes.io/zone";

// The order in which the operands of + are evaluated is the compiler's choice, so no expression
// here rolls twice.
class Flow {
 public:
  Flow& Add(const std::string& entry) {
    entries_ += (entries_.empty() ? "" : ", ") + entry;
    return *this;
  }
  Flow& Add(const std::string& key, const std::string& value) { return Add(key + ": " + value); }

  std::string Map() const { return "{" + entries_ + "}"; }
  std::string List() const { return "[" + entries_ + "]"; }

 private:
  std::string entries_;
};

// One item, and now and then two.
std::string OneOrTwo(Dice& dice, const std::function<std::string(Dice&)>& item) {
  Flow list;
  list.Add(item(dice));
  if (dice.OneIn(3)) list.Add(item(dice));
  return list.List();
}

std::string RandomTopologyKey(Dice& dice) {
  return dice.Pick({kZoneKey.c_str(), "kubernetes.io/hostname", "rack"});
}

std::string RandomPodSelector(Dice& dice) {
  return dice.Pick({"{matchLabels: {app: web}}", "{matchLabels: {app: db}}",
                    "{matchLabels: {app: web, track: old}}", "{}", "null",
                    "{matchExpressions: [{key: app, operator: In, values: [web, db]}]}",
                    "{matchExpressions: [{key: track, operator: NotIn, values: [old]}]}",
                    "{matchExpressions: [{key: track, operator: Exists}]}"});
}

std::string RandomPodTerm(Dice& dice) {
  Flow term;
  term.Add("topologyKey", RandomTopologyKey(dice));
  term.Add("labelSelector", RandomPodSelector(dice));
  if (dice.OneIn(4)) term.Add("namespaces", OneOrTwo(dice, RandomNamespace));
  if (dice.OneIn(3)) {
    term.Add("namespaceSelector",
             dice.Pick({"{}", "{matchLabels: {team: x}}",
                        "{matchExpressions: [{key: team, operator: NotIn, values: [x]}]}"}));
  }
  if (dice.OneIn(4)) term.Add(dice.Pick({"matchLabelKeys", "mismatchLabelKeys"}), "[track]");
  return term.Map();
}

std::string RandomSpreadConstraint(Dice& dice) {
  Flow constraint;
  constraint.Add("topologyKey", RandomTopologyKey(dice));
  constraint.Add("labelSelector", RandomPodSelector(dice));
  constraint.Add("maxSkew", dice.Pick({"1", "1", "2"}));
  constraint.Add("whenUnsatisfiable", dice.OneIn(5) ? "ScheduleAnyway" : "DoNotSchedule");
  for (const char* option : {"minDomains: 3", "nodeAffinityPolicy: Ignore",
                             "nodeTaintsPolicy: Honor", "matchLabelKeys: [track]"}) {
    if (dice.OneIn(4)) constraint.Add(option);
  }
  return constraint.Map();
}

std::string RandomNodeField(Dice& dice) {
  Flow field;
  field.Add("key: metadata.name").Add("operator", dice.Pick({"In", "In", "NotIn"}));
  return field.Add("values", "[" + RandomNodeName(dice) + "]").Map();
}

std::string RandomNodeRequirement(Dice& dice) {
  Flow requirement;
  if (dice.OneIn(2)) {
    requirement.Add("key", kZoneKey).Add("operator", dice.Pick({"In", "NotIn"}));
    return requirement.Add("values", OneOrTwo(dice, RandomZone)).Map();
  }
  return dice.Pick({"{key: rack, operator: Gt, values: ['1']}",
                    "{key: rack, operator: Lt, values: ['2']}", "{key: rack, operator: Exists}",
                    "{key: rack, operator: DoesNotExist}",
                    "{key: kubernetes.io/hostname, operator: NotIn, values: [n0]}"});
}

std::string RandomNodeTerm(Dice& dice) {
  Flow term;
  if (!dice.OneIn(4)) term.Add("matchExpressions", OneOrTwo(dice, RandomNodeRequirement));
  if (dice.OneIn(4)) term.Add("matchFields", OneOrTwo(dice, RandomNodeField));
  return term.Map();
}

std::string RandomToleration(Dice& dice) {
  return dice.Pick({"{operator: Exists}", "{key: reserved, operator: Exists}",
                    "{key: reserved, value: x}", "{key: reserved}",
                    "{operator: Exists, effect: NoSchedule}"});
}

std::string RandomResources(Dice& dice) {
  Flow requests;
  requests.Add("cpu", dice.Pick({"0", "100m", "250m", "500m", "1"}));
  if (dice.OneIn(2)) requests.Add("memory", dice.Pick({"512Mi", "1G", "3Gi"}));
  if (dice.OneIn(12)) requests.Add("example.com/dongle", "1");
  return "{requests: " + requests.Map() + "}";
}

std::string RandomContainer(Dice& dice, int rarity, const std::string& name_and_kind) {
  Flow container;
  container.Add(name_and_kind).Add("image: app").Add("resources", RandomResources(dice));
  if (dice.OneIn(rarity)) {
    const std::string extra = dice.Pick({"protocol: TCP", "protocol: UDP", "hostIP: 0.0.0.0",
                                         "hostIP: 192.0.2.1", "hostIP: 192.0.2.2"});
    container.Add("ports", "[{containerPort: 80, hostPort: 80, " + extra + "}]");
  }
  return container.Map();
}

std::string RandomMount(Dice& dice) {
  if (dice.OneIn(5)) {
    return dice.Pick({"{name: ebs, awsElasticBlockStore: {volumeID: disk}}",
                      "{name: gce, gcePersistentDisk: {pdName: disk}}",
                      "{name: gce-ro, gcePersistentDisk: {pdName: disk, readOnly: true}}",
                      "{name: scratch, ephemeral: {}}"});
  }
  const std::string claim = dice.Pick({"c0", "c1", "c2", "c3"});
  return "{name: " + claim + ", persistentVolumeClaim: {claimName: " + claim + "}}";
}

AnObject RandomClaim(Dice& dice, const std::string& name, const std::string& namespace_name) {
  AnObject claim("v1", "PersistentVolumeClaim", name);
  claim.In(namespace_name).Set("spec.storageClassName", dice.Pick({"cloud", "local"}));
  claim.Set("spec.resources.requests.storage", dice.Pick({"1Gi", "2Gi"}));
  claim.Add("spec.accessModes", dice.OneIn(4) ? "ReadWriteOncePod" : "ReadWriteOnce");
  if (dice.OneIn(2)) {
    claim.Set("spec.volumeName", dice.Pick({"v0", "v1", "v2", "v3"}));
    if (!dice.OneIn(12)) claim.Annotation("pv.kubernetes.io/bind-completed", "yes");
    if (dice.OneIn(12)) claim.Set("status.phase", "Lost");
  } else if (dice.OneIn(5)) {
    claim.Annotation("volume.kubernetes.io/selected-node", RandomNodeName(dice));
  } else if (dice.OneIn(5)) {
    claim.Set("spec.selector", "{matchLabels: {disk: fast}}");
  }
  if (dice.OneIn(20)) claim.Terminating();
  return claim;
}

// No two have one size, so that "the smallest" is never a draw.
AnObject RandomVolume(Dice& dice, int number) {
  const std::string name = "v" + std::to_string(number);
  AnObject volume("v1", "PersistentVolume", name);
  volume.Set("spec.storageClassName", dice.Pick({"cloud", "local"}));
  volume.Set("spec.capacity.storage", std::to_string(number + 1) + "Gi");
  volume.Set("spec.accessModes",
             dice.Pick({"[ReadWriteOnce]", "[ReadWriteOnce, ReadWriteOncePod]"}));
  if (!dice.OneIn(4))
    volume.Set("spec.csi", "{driver: disk.example.com, volumeHandle: " + name + "}");
  if (dice.OneIn(2)) volume.Label("disk", "fast");
  // The binder ignores zone labels, so a volume that has one is not left for it to take.
  if (dice.OneIn(3)) {
    const std::string key = dice.OneIn(2) ? kZoneKey : "failure-domain.beta.kubernetes.io/zone";
    volume.Label(key, dice.Pick({"a", "b__c"}));
    volume.Set("status.phase", "Bound");
    return volume;
  }
  volume.Set("status.phase", dice.OneIn(6) ? "Bound" : "Available");
  if (dice.OneIn(4)) volume.Set("spec.claimRef", "{namespace: red, name: c" + name.substr(1) + "}");
  if (dice.OneIn(2)) {
    volume.Add("spec.nodeAffinity.required.nodeSelectorTerms",
               "{matchExpressions: [" + RandomNodeRequirement(dice) + "]}");
  }
  return volume;
}

}  // namespace

std::string RandomZone(Dice& dice) { return dice.Pick({"a", "b", "c"}); }
std::string RandomNamespace(Dice& dice) { return dice.Pick({"red", "red", "blue"}); }
std::string RandomNodeName(Dice& dice) { return "n" + std::to_string(dice.Between(0, 5)); }

ANode RandomNode(Dice& dice, const std::string& name) {
  ANode node(name);
  node.Cpu(dice.Pick({"2", "4"}));
  node.Memory(dice.Pick({"4Gi", "16Gi"}));
  node.Offers("pods", dice.Pick({"2", "110", "110"}));
  if (dice.OneIn(2)) node.Offers("example.com/dongle", "1");
  if (!dice.OneIn(8)) node.Zone(RandomZone(dice));
  if (!dice.OneIn(4)) node.Label("rack", dice.Pick({"1", "2", "top"}));
  if (dice.OneIn(10)) node.Cordoned();
  if (dice.OneIn(4)) {
    const std::string effect = dice.Pick({"NoSchedule", "NoExecute", "PreferNoSchedule"});
    node.Taint("reserved", effect, dice.Pick({"", "x"}));
  }
  return node;
}

AnObject RandomCsiNode(Dice& dice, const std::string& name) {
  const std::string limit = dice.Pick({"{count: 1}", "{count: 2}", "{}"});
  return AnObject("storage.k8s.io/v1", "CSINode", name)
      .Add("spec.drivers", "{name: disk.example.com, allocatable: " + limit + "}");
}

void SetRandomSpec(Dice& dice, const PodRules& rules, const std::string& path, AnObject& object) {
  const std::string required = ".requiredDuringSchedulingIgnoredDuringExecution";
  const auto maybe_list = [&](const std::string& field, std::string (*item)(Dice&), int rarity) {
    if (dice.OneIn(rarity)) object.Set(path + field, OneOrTwo(dice, item));
  };
  object.Add(path + ".containers", RandomContainer(dice, rules.rarity, "name: main"));
  for (const char* init : {"name: early", "name: sidecar, restartPolicy: Always", "name: late"}) {
    if (dice.OneIn(2 * rules.rarity)) {
      object.Add(path + ".initContainers", RandomContainer(dice, rules.rarity, init));
    }
  }
  if (dice.OneIn(2 * rules.rarity)) object.Put(path + ".nodeSelector", kZoneKey, RandomZone(dice));
  maybe_list(".tolerations", RandomToleration, 2);
  maybe_list(".affinity.nodeAffinity" + required + ".nodeSelectorTerms", RandomNodeTerm,
             rules.rarity);
  maybe_list(".affinity.podAffinity" + required, RandomPodTerm, 2 * rules.rarity);
  maybe_list(".affinity.podAntiAffinity" + required, RandomPodTerm, rules.rarity);
  maybe_list(".topologySpreadConstraints", RandomSpreadConstraint, (rules.rarity + 1) / 2);
  if (rules.volumes) maybe_list(".volumes", RandomMount, rules.rarity);
}

AnObject RandomPod(Dice& dice, const std::string& name, const PodRules& rules) {
  AnObject pod("v1", "Pod", name);
  pod.In(RandomNamespace(dice));
  pod.Label("app", dice.Pick({"web", "db"}));
  if (dice.OneIn(2)) pod.Label("track", dice.Pick({"old", "new"}));
  SetRandomSpec(dice, rules, "spec", pod);
  if (dice.OneIn(10)) pod.Set("spec.overhead.cpu", "100m");
  if (dice.OneIn(10)) pod.Set("spec.resources.requests.cpu", "1500m");
  return pod;
}

Yaml RandomSurroundings(Dice& dice) {
  std::string all;
  const auto add = [&](const Yaml& object) { all += object.text; };
  for (const char* name : {"red", "blue"}) {
    add(AnObject("v1", "Namespace", name).Label("team", dice.Pick({"x", "z"})));
    for (const char* claim : {"c0", "c1", "c2", "c3"}) {
      if (!dice.OneIn(12)) add(RandomClaim(dice, claim, name));
    }
  }
  for (int number = 0; number < 4; ++number) {
    if (!dice.OneIn(12)) add(RandomVolume(dice, number));
  }
  const auto storage_class = [](const char* name, const char* provisioner) {
    return AnObject("storage.k8s.io/v1", "StorageClass", name)
        .Set("provisioner", provisioner)
        .Set("volumeBindingMode", "WaitForFirstConsumer");
  };
  add(storage_class("local", "kubernetes.io/no-provisioner"));
  AnObject cloud = storage_class("cloud", "disk.example.com");
  if (dice.OneIn(3)) {
    cloud.Add("allowedTopologies", "{matchLabelExpressions: [{key: " + kZoneKey +
                                       ", values: " + OneOrTwo(dice, RandomZone) + "}]}");
  }
  add(cloud);
  return {all};
}

}  // namespace plimsoll::test
