# Drains a worker that has not been Ready for five minutes. It needs no other remediator.
apiVersion: deckhands.dev/v1alpha1
kind: NodeActionTemplate
metadata:
  name: drain
spec:
  template:
    spec:
      action: Drain
---
apiVersion: remediation.medik8s.io/v1alpha1
kind: NodeHealthCheck
metadata:
  name: workers
  annotations:
    # Remove this once the check's records show what you expect.
    deckhands.dev/observe-only: 'true'
spec:
  selector:
    matchExpressions:
      - { key: node-role.kubernetes.io/control-plane, operator: DoesNotExist }
  minHealthy: 51%
  remediationTemplate:
    apiVersion: deckhands.dev/v1alpha1
    kind: NodeActionTemplate
    name: drain
