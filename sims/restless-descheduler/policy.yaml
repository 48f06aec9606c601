apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
- name: even-out
  pluginConfig:
  - name: LowNodeUtilization
    args:
      thresholds: {memory: 25}
      targetThresholds: {memory: 70}
  plugins:
    balance: {enabled: [LowNodeUtilization]}
