# A checkout service on nodes that it nearly fills.
apiVersion: plimsoll/v1
kind: NodeGroup
metadata: {name: general}
spec:
  minSize: 2
  maxSize: 20
  hourlyPrice: 0.384
  nodeSelector: {pool: general}
  template:
    labels: {pool: general}
    capacity: {cpu: 8, memory: 32Gi, pods: 58}
---
apiVersion: v1
kind: List
items:
- &node
  apiVersion: v1
  kind: Node
  metadata: {name: general-1, labels: {pool: general}}
  status:
    capacity: {cpu: 8, memory: 32Gi, pods: 58}
    allocatable: {cpu: 8, memory: 32Gi, pods: 58}
    conditions: [{type: Ready, status: "True"}]
- {<<: *node, metadata: {name: general-2, labels: {pool: general}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: checkout}
spec:
  replicas: 12
  selector: {matchLabels: {app: checkout}}
  template:
    metadata: {labels: {app: checkout}}
    spec:
      containers:
      - {name: checkout, image: checkout, resources: {requests: {cpu: 1, memory: 2Gi}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: checkout}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}
  minReplicas: 12
  maxReplicas: 100
  metrics:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
