# Three nodes of one group, running two Deployments: a kubectl dump, cut down to what matters.
apiVersion: v1
kind: List
items:
- apiVersion: plimsoll/v1
  kind: NodeGroup
  metadata: {name: general}
  spec: {minSize: 3, maxSize: 8, nodeSelector: {pool: general}, hourlyPrice: 0.192}

- &node
  apiVersion: v1
  kind: Node
  metadata: {name: node-1, labels: {pool: general}}
  status:
    capacity: {cpu: 4, memory: 16Gi, pods: 58}
    allocatable: {cpu: 3920m, memory: 14162Mi, pods: 58}
    conditions: [{type: Ready, status: "True"}]
- {<<: *node, metadata: {name: node-2, labels: {pool: general}}}
- {<<: *node, metadata: {name: node-3, labels: {pool: general}}}

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: checkout, namespace: shop}
  spec:
    replicas: 6
    selector: {matchLabels: {app: checkout}}
    template:
      metadata: {labels: {app: checkout}}
      spec: &checkout
        containers:
        - {name: checkout, image: "checkout:1.9", resources: {requests: {cpu: 1, memory: 2Gi}}}

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: catalog, namespace: shop}
  spec:
    replicas: 3
    selector: {matchLabels: {app: catalog}}
    template:
      metadata: {labels: {app: catalog}}
      spec: &catalog
        containers:
        - {name: catalog, image: "catalog:4.2", resources: {requests: {cpu: 1, memory: 3Gi}}}

- &pod
  apiVersion: v1
  kind: Pod
  metadata: &of-checkout
    name: checkout-7d4b9-a
    namespace: shop
    labels: {app: checkout, pod-template-hash: 7d4b9}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: checkout-7d4b9, controller: true}]
  spec: {<<: *checkout, nodeName: node-1}
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {<<: *pod, metadata: {<<: *of-checkout, name: checkout-7d4b9-b}, spec: {<<: *checkout, nodeName: node-1}}
- {<<: *pod, metadata: {<<: *of-checkout, name: checkout-7d4b9-c}, spec: {<<: *checkout, nodeName: node-2}}
- {<<: *pod, metadata: {<<: *of-checkout, name: checkout-7d4b9-d}, spec: {<<: *checkout, nodeName: node-2}}
- {<<: *pod, metadata: {<<: *of-checkout, name: checkout-7d4b9-e}, spec: {<<: *checkout, nodeName: node-3}}
- {<<: *pod, metadata: {<<: *of-checkout, name: checkout-7d4b9-f}, spec: {<<: *checkout, nodeName: node-3}}

- <<: *pod
  metadata: &of-catalog
    name: catalog-5c8f6-a
    namespace: shop
    labels: {app: catalog, pod-template-hash: 5c8f6}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: catalog-5c8f6, controller: true}]
  spec: {<<: *catalog, nodeName: node-1}
- {<<: *pod, metadata: {<<: *of-catalog, name: catalog-5c8f6-b}, spec: {<<: *catalog, nodeName: node-2}}
- {<<: *pod, metadata: {<<: *of-catalog, name: catalog-5c8f6-c}, spec: {<<: *catalog, nodeName: node-3}}
