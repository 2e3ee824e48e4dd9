{{- if dig "enabled" true (.Values.admissionPolicy | default dict) }}
# Enforces `mode: Deny`. It looks only at objects that hub-finalizer has labelled.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hub-finalizer-deny
  labels: {{- include "deckhands.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
        - { key: deckhands.dev/in-use, operator: Exists }
    resourceRules:
      - apiGroups: ['*']
        apiVersions: ['*']
        resources: ['*']
        operations: [DELETE]
  variables:
    # The label holds the object's own uid, so a copy of it on another object does nothing.
    - name: inUse
      expression: oldObject.metadata.?labels[?'deckhands.dev/in-use'].orValue('') == oldObject.metadata.uid
    # These work even while hub-finalizer is not running.
    - name: exempt
      expression: >-
        oldObject.metadata.?annotations[?'deckhands.dev/force-release'].orValue('') == 'true' ||
        oldObject.metadata.?annotations[?'clusterctl.cluster.x-k8s.io/delete-for-move'].hasValue()
  validations:
    - expression: '!variables.inUse || variables.exempt'
      reason: Forbidden
      message: it is in use; see kubectl get deletionguards
      messageExpression: >-
        'it is in use; see kubectl describe deletionguard ' +
        oldObject.metadata.labels
        .filter(key, key.startsWith('deckhands.dev/guard-'))
        .map(key, key.substring(20)).join(' ')
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hub-finalizer-deny
  labels: {{- include "deckhands.labels" . | nindent 4 }}
spec:
  policyName: hub-finalizer-deny
  validationActions: [Deny]
---
# hub-finalizer binds this to the objects of a Helm release while it is in use. A binding refuses
# their deletion unless it finds a parameter, which is Helm's record of an upgrade or a rollback.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hub-finalizer-release-in-use
  labels: {{- include "deckhands.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  paramKind: { apiVersion: v1, kind: Secret }
  matchConstraints:
    resourceRules:
      - apiGroups: ['*']
        apiVersions: ['*']
        resources: ['*']
        operations: [DELETE]
  validations:
    - expression: 'true'
---
# And this to its records, so that a refused uninstall leaves the release deployed.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hub-finalizer-release-record
  labels: {{- include "deckhands.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [secrets]
        operations: [UPDATE]
  validations:
    # A record that stayed pending could pass for an upgrade, and let the deletions through.
    - expression: >-
        object.metadata.?labels.?status.orValue('') != 'uninstalling' ||
        oldObject.metadata.?labels.?status.orValue('').matches('^(pending-|uninstalling)')
      reason: Forbidden
      message: the release is in use, so nothing of it will be deleted; see kubectl get deletionguards
{{- end }}
