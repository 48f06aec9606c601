apiVersion: plimsoll/v1
kind: Scenario
metadata: {name: spot-sold-out}
spec:
  files: [cluster.yaml]
  flags: [--expander=priority]
  duration: 3h
  nodeStartup: 90s
  events:
  - {at: 30m, stockOut: spot, for: 2h}
  - {at: 40m, scale: deploy/worker=24}
