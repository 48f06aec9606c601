# Ten replicas, of which three must stay off spot nodes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  annotations:
    webhook-demo.com/schedule-compensation: "true"
    webhook-demo.com/low-water-level: "3"
    webhook-demo.com/high-water-level: "10"
spec:
  replicas: 10
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: web, image: "web:3.1", resources: {requests: {cpu: 900m, memory: 2Gi}}}
