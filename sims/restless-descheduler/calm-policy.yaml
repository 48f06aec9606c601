apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
- name: even-out
  pluginConfig:
  - name: LowNodeUtilization
    args:
      thresholds: {memory: 25}
      targetThresholds: {memory: 80}
  plugins:
    balance: {enabled: [LowNodeUtilization]}
