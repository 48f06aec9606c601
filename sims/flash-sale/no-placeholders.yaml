# The same Deployment, switched off.
apiVersion: apps/v1
kind: Deployment
metadata: {name: placeholder}
spec:
  replicas: 0
  selector: {matchLabels: {app: placeholder}}
  template:
    metadata: {labels: {app: placeholder}}
    spec:
      containers:
      - {name: placeholder, image: pause, resources: {requests: {cpu: 4, memory: 8Gi}}}
