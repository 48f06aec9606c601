apiVersion: plimsoll/v1
kind: Scenario
metadata: {name: daily-cycle}
spec:
  files: [cluster.yaml]
  duration: 24h
  nodeStartup: 2m
  podStartup: 20s
  load:
  - {workload: deploy/web, csv: requests.csv, cpuMillisPerUnit: 20}
