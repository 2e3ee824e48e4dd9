# Drains an unhealthy node of Karpenter's, and has it replaced if it has not recovered in ten minutes.
apiVersion: deckhands.dev/v1alpha1
kind: NodeActionTemplate
metadata:
  name: drain
spec:
  template:
    spec:
      action: Drain
---
apiVersion: deckhands.dev/v1alpha1
kind: NodeActionTemplate
metadata:
  name: delete
spec:
  template:
    spec:
      action: Delete
      # The machine goes, and its disks with it.
      deleteEmptyDirData: true
---
apiVersion: remediation.medik8s.io/v1alpha1
kind: NodeHealthCheck
metadata:
  name: karpenter
  annotations:
    deckhands.dev/max-in-flight: '2'
spec:
  selector:
    matchExpressions:
      - { key: karpenter.sh/nodepool, operator: Exists }
  minHealthy: 51%
  escalatingRemediations:
    - order: 1
      timeout: 10m
      remediationTemplate:
        { apiVersion: deckhands.dev/v1alpha1, kind: NodeActionTemplate, name: drain }
    - order: 2
      timeout: 30m
      remediationTemplate:
        { apiVersion: deckhands.dev/v1alpha1, kind: NodeActionTemplate, name: delete }
