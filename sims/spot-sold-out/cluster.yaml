# The priority expander prefers spot, and falls back on on-demand.
apiVersion: plimsoll/v1
kind: NodeGroup
metadata: {name: spot}
spec:
  minSize: 0
  maxSize: 20
  hourlyPrice: 0.07
  capacityType: spot
  nodeSelector: {pool: spot}
  template:
    labels: {pool: spot}
    capacity: {cpu: 4, memory: 16Gi, pods: 58}
status: {targetSize: 2}
---
apiVersion: plimsoll/v1
kind: NodeGroup
metadata: {name: on-demand}
spec:
  minSize: 0
  maxSize: 20
  hourlyPrice: 0.192
  nodeSelector: {pool: on-demand}
  template:
    labels: {pool: on-demand}
    capacity: {cpu: 4, memory: 16Gi, pods: 58}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: worker}
spec:
  replicas: 6
  selector: {matchLabels: {app: worker}}
  template:
    metadata: {labels: {app: worker}}
    spec:
      containers:
      - {name: worker, image: worker, resources: {requests: {cpu: 1, memory: 2Gi}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cluster-autoscaler-priority-expander, namespace: kube-system}
data:
  priorities: |
    50: [^spot$]
    10: [^on-demand$]
