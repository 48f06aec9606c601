# Pods that only hold room: any other may preempt them, and then they bring up the next nodes.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: placeholder}
value: -1
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: placeholder}
spec:
  replicas: 6
  selector: {matchLabels: {app: placeholder}}
  template:
    metadata: {labels: {app: placeholder}}
    spec:
      priorityClassName: placeholder
      terminationGracePeriodSeconds: 0
      containers:
      - {name: placeholder, image: pause, resources: {requests: {cpu: 4, memory: 8Gi}}}
