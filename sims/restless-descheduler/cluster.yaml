# Two nodes, and one pod that takes three quarters of a node's memory.
apiVersion: v1
kind: List
items:
- &node
  apiVersion: v1
  kind: Node
  metadata: {name: node-1, labels: {pool: general}}
  status:
    capacity: {cpu: 4, memory: 16Gi, pods: 58}
    allocatable: {cpu: 4, memory: 16Gi, pods: 58}
    conditions: [{type: Ready, status: "True"}]
- {<<: *node, metadata: {name: node-2, labels: {pool: general}}}

- apiVersion: plimsoll/v1
  kind: NodeGroup
  metadata: {name: general}
  spec: {minSize: 2, maxSize: 4, nodeSelector: {pool: general}, hourlyPrice: 0.192}

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: cache, namespace: shop}
  spec:
    replicas: 1
    selector: {matchLabels: {app: cache}}
    template:
      metadata: {labels: {app: cache}}
      spec:
        containers:
        - {name: cache, image: "cache:7.4", resources: {requests: {cpu: 500m, memory: 12Gi}}}
