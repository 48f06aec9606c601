# An on-demand node and two spot nodes, with nothing on them yet.
apiVersion: v1
kind: List
items:
- apiVersion: plimsoll/v1
  kind: NodeGroup
  metadata: {name: on-demand}
  spec:
    minSize: 1
    maxSize: 2
    nodeSelector: &on-demand {node.kubernetes.io/capacity: on-demand}
    hourlyPrice: 0.192
- apiVersion: plimsoll/v1
  kind: NodeGroup
  metadata: {name: spot}
  spec:
    maxSize: 6
    nodeSelector: &spot {node.kubernetes.io/capacity: spot}
    capacityType: spot
    hourlyPrice: 0.07

- &node
  apiVersion: v1
  kind: Node
  metadata: {name: on-demand-1, labels: *on-demand}
  status:
    capacity: {cpu: 4, memory: 16Gi, pods: 58}
    allocatable: {cpu: 3920m, memory: 14162Mi, pods: 58}
    conditions: [{type: Ready, status: "True"}]
- {<<: *node, metadata: {name: spot-1, labels: *spot}}
- {<<: *node, metadata: {name: spot-2, labels: *spot}}
