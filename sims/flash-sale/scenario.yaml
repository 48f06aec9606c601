apiVersion: plimsoll/v1
kind: Scenario
metadata: {name: flash-sale}
spec:
  files: [cluster.yaml]
  duration: 2h
  nodeStartup: 3m
  podStartup: 15s
  load:
  - {workload: deploy/checkout, csv: orders.csv, cpuMillisPerUnit: 100}
