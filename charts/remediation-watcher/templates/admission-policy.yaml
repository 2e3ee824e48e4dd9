{{- if dig "enabled" true (.Values.admissionPolicy | default dict) }}
# Deleting a check deletes its remediation objects, and a new selector or template can strand them.
# This refuses both while the check's status lists a remediation. Pausing is always allowed.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: remediation-watcher
  labels: {{- include "deckhands.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [remediation.medik8s.io]
        apiVersions: ['*']
        resources: [nodehealthchecks]
        operations: [UPDATE, DELETE]
  matchConditions:
    - name: is-remediating
      expression: >-
        oldObject.?status.?unhealthyNodes.orValue([]).exists(node,
          size(node.?remediations.orValue([])) > 0)
  validations:
    - expression: request.operation != 'DELETE'
      message: a check cannot be deleted while it is remediating
    - expression: >-
        request.operation == 'DELETE' ||
        object.?spec.?selector.orValue({}) == oldObject.?spec.?selector.orValue({})
      message: the selector cannot be changed while the check is remediating
    - expression: >-
        request.operation == 'DELETE' ||
        object.?spec.?remediationTemplate == oldObject.?spec.?remediationTemplate &&
        object.?spec.?escalatingRemediations.orValue([]) ==
        oldObject.?spec.?escalatingRemediations.orValue([])
      message: the templates cannot be changed while the check is remediating
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: remediation-watcher
  labels: {{- include "deckhands.labels" . | nindent 4 }}
spec:
  policyName: remediation-watcher
  validationActions: [Deny]
{{- end }}
