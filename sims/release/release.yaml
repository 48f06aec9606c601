# Checkout 2.0 needs more CPU, and brings a new service with it.
apiVersion: apps/v1
kind: Deployment
metadata: {name: checkout, namespace: shop}
spec:
  selector: {matchLabels: {app: checkout}}
  strategy:
    rollingUpdate: {maxSurge: 2, maxUnavailable: 0}
  template:
    metadata: {labels: {app: checkout}}
    spec:
      containers:
      - {name: checkout, image: "checkout:2.0", resources: {requests: {cpu: 1400m, memory: 2Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: fraud-check, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: fraud-check}}
  template:
    metadata: {labels: {app: fraud-check}}
    spec:
      containers:
      - {name: fraud-check, image: "fraud-check:1.0", resources: {requests: {cpu: 2, memory: 4Gi}}}
