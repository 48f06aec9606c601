# Five nodes that hold one small pod each: a kubectl dump, cut down to what matters.
apiVersion: v1
kind: List
items:
- apiVersion: plimsoll/v1
  kind: NodeGroup
  metadata: {name: general}
  spec: {minSize: 1, maxSize: 10, nodeSelector: {pool: general}, hourlyPrice: 0.384}

- &node
  apiVersion: v1
  kind: Node
  metadata: {name: node-1, labels: {pool: general}}
  status:
    capacity: {cpu: 8, memory: 32Gi, pods: 58}
    allocatable: {cpu: 7910m, memory: 29Gi, pods: 58}
    conditions: [{type: Ready, status: "True"}]
- {<<: *node, metadata: {name: node-2, labels: {pool: general}}}
- {<<: *node, metadata: {name: node-3, labels: {pool: general}}}
- {<<: *node, metadata: {name: node-4, labels: {pool: general}}}
- {<<: *node, metadata: {name: node-5, labels: {pool: general}}}

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: thumbnails, namespace: media}
  spec:
    replicas: 3
    selector: {matchLabels: {app: thumbnails}}
    template:
      metadata: {labels: {app: thumbnails}}
      spec: &thumbnails
        containers:
        - {name: main, image: "thumbnails:2.0", resources: {requests: {cpu: 500m, memory: 1Gi}}}
        volumes: [{name: scratch, emptyDir: {}}]

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: gateway, namespace: media}
  spec:
    replicas: 2
    selector: {matchLabels: {app: gateway}}
    template:
      metadata: {labels: {app: gateway}}
      spec: &gateway
        containers:
        - {name: main, image: "gateway:5.1", resources: {requests: {cpu: 250m, memory: 512Mi}}}

- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: gateway, namespace: media}
  spec: {minAvailable: 2, selector: {matchLabels: {app: gateway}}}
  status: {disruptionsAllowed: 0, currentHealthy: 2, desiredHealthy: 2, expectedPods: 2}

- &pod
  apiVersion: v1
  kind: Pod
  metadata: &of-thumbnails
    name: thumbnails-6f7c8-a
    namespace: media
    labels: {app: thumbnails, pod-template-hash: 6f7c8}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: thumbnails-6f7c8, controller: true}]
  spec: {<<: *thumbnails, nodeName: node-1}
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {<<: *pod, metadata: {<<: *of-thumbnails, name: thumbnails-6f7c8-b}, spec: {<<: *thumbnails, nodeName: node-2}}
- {<<: *pod, metadata: {<<: *of-thumbnails, name: thumbnails-6f7c8-c}, spec: {<<: *thumbnails, nodeName: node-3}}

- <<: *pod
  metadata: &of-gateway
    name: gateway-59d4b-a
    namespace: media
    labels: {app: gateway, pod-template-hash: 59d4b}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: gateway-59d4b, controller: true}]
  spec: {<<: *gateway, nodeName: node-4}
- {<<: *pod, metadata: {<<: *of-gateway, name: gateway-59d4b-b}, spec: {<<: *gateway, nodeName: node-5}}
