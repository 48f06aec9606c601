#pragma once

#include <string>
#include <string_view>

#include "support/yaml_tree.h"

// Terse Kubernetes objects. They become YAML, and so reach the engine the way a user's do.
namespace plimsoll::test {

// One or more documents.
struct Yaml {
  std::string text;
};

// What all kinds have in common. Arguments called `yaml` are in flow style: "{key: gpu}".
template <typename Self>
class Builder {
 public:
  Self& Set(std::string_view path, std::string_view yaml) {
    tree_.At(path).Set(yaml);
    return self();
  }
  // Appends to the list at `path`.
  Self& Add(std::string_view path, std::string_view yaml) {
    tree_.At(path).Append(yaml);
    return self();
  }
  // Sets an entry of the map at `path` to a string.
  Self& Put(std::string_view path, std::string_view key, std::string_view value) {
    tree_.At(path).Key(key).Set(YamlString(value));
    return self();
  }

  Self& In(std::string_view namespace_name) { return Put("metadata", "namespace", namespace_name); }
  Self& Label(std::string_view key, std::string_view value) {
    return Put("metadata.labels", key, value);
  }
  Self& Annotation(std::string_view key, std::string_view value) {
    return Put("metadata.annotations", key, value);
  }
  Self& Created(std::string_view time) { return Put("metadata", "creationTimestamp", time); }
  Self& Terminating() { return Put("metadata", "deletionTimestamp", kLongAgo); }
  // Its controller, whose uid is made of `kind` and `name`.
  Self& OwnedBy(const std::string& kind, const std::string& name) {
    return Add("metadata.ownerReferences", "{controller: true, kind: " + kind + ", name: " + name +
                                               ", uid: " + kind + "-" + name + "}");
  }

  // `count` of it, named NAME-0, NAME-1 and so on.
  Yaml Times(int count) const {
    Yaml all;
    for (int i = 0; i < count; ++i) {
      Self copy = static_cast<const Self&>(*this);
      all.text += Yaml(copy.Named(name_ + "-" + std::to_string(i))).text;
    }
    return all;
  }

  // NOLINTNEXTLINE(google-explicit-constructor): a list of mixed builders is a list of Yaml.
  operator Yaml() const { return {"--- " + tree_.ToString() + "\n"}; }

  Self& Named(std::string_view name) {
    name_ = name;
    return Put("metadata", "name", name);
  }

 protected:
  static constexpr std::string_view kLongAgo = "2025-01-01T00:00:00Z";

 private:
  friend Self;

  Builder(std::string_view api_version, std::string_view kind, std::string_view name)
      : name_(name) {
    tree_.Key("apiVersion").Set(api_version);
    tree_.Key("kind").Set(kind);
    tree_.At("metadata.name").Set(YamlString(name));
  }

  Self& self() { return static_cast<Self&>(*this); }

  std::string name_;
  YamlTree tree_;
};

// An object of any kind.
class AnObject : public Builder<AnObject> {
 public:
  AnObject(std::string_view api_version, std::string_view kind, std::string_view name)
      : Builder(api_version, kind, name) {}
};

// Ready, with its name as its hostname, 4 CPUs, 16Gi and room for 110 pods.
class ANode : public Builder<ANode> {
 public:
  explicit ANode(std::string_view name);

  ANode& Named(std::string_view name);
  // Both its capacity and its allocatable.
  ANode& Offers(std::string_view resource, std::string_view amount);
  ANode& Cpu(std::string_view amount) { return Offers("cpu", amount); }
  ANode& Memory(std::string_view amount) { return Offers("memory", amount); }
  ANode& Zone(std::string_view zone) { return Label("topology.kubernetes.io/zone", zone); }
  // Makes it a member of AGroup(group).
  ANode& Pool(std::string_view group) { return Label("pool", group); }
  ANode& Taint(std::string_view key, std::string_view effect = "NoSchedule",
               std::string_view value = "");
  ANode& Cordoned() { return Set("spec.unschedulable", "true"); }
};

// In the namespace "default", with one container that requests nothing. Unless it is put On a node,
// the scheduler has found it unschedulable long ago.
class APod : public Builder<APod> {
 public:
  explicit APod(std::string_view name);

  // Sets a field of its container.
  APod& Container(std::string_view path, std::string_view yaml);
  APod& Requests(std::string_view resource, std::string_view amount);
  APod& Cpu(std::string_view amount) { return Requests("cpu", amount); }
  APod& Memory(std::string_view amount) { return Requests("memory", amount); }
  APod& Priority(int priority) { return Set("spec.priority", std::to_string(priority)); }
  // Running and ready there.
  APod& On(std::string_view node);
  APod& NominatedFor(std::string_view node) { return Put("status", "nominatedNodeName", node); }
  APod& Selects(std::string_view key, std::string_view value) {
    return Put("spec.nodeSelector", key, value);
  }
  APod& Tolerates(const std::string& key) {
    return Add("spec.tolerations", "{operator: Exists, key: " + key + "}");
  }
  APod& Mounts(const std::string& claim);

  // Each adds a required term or constraint.
  APod& NodeAffinity(std::string_view yaml);
  APod& Affinity(std::string_view yaml);
  APod& AntiAffinity(std::string_view yaml);
  APod& Spread(std::string_view yaml) { return Add("spec.topologySpreadConstraints", yaml); }

 private:
  APod& WriteContainer();

  YamlTree container_;
};

// Of 0 to 10 nodes like ANode, with the label pool=NAME.
class AGroup : public Builder<AGroup> {
 public:
  explicit AGroup(std::string_view name);

  AGroup& Min(int size) { return Set("spec.minSize", std::to_string(size)); }
  AGroup& Max(int size) { return Set("spec.maxSize", std::to_string(size)); }
  AGroup& Price(std::string_view hourly) { return Set("spec.hourlyPrice", hourly); }
  // These are of its template.
  AGroup& Offers(std::string_view resource, std::string_view amount);
  AGroup& Cpu(std::string_view amount) { return Offers("cpu", amount); }
  AGroup& Memory(std::string_view amount) { return Offers("memory", amount); }
  AGroup& NodeLabel(std::string_view key, std::string_view value) {
    return Put("spec.template.labels", key, value);
  }
};

}  // namespace plimsoll::test
