# Generated from the operator and settings.yaml by `npm run generate -w packages/charts`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodehealthchecks.remediation.medik8s.io
spec:
  group: remediation.medik8s.io
  scope: Cluster
  names:
    kind: NodeHealthCheck
    plural: nodehealthchecks
    singular: nodehealthcheck
    shortNames:
      - nhc
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - type: string
          name: Phase
          jsonPath: .status.phase
        - type: integer
          name: Nodes
          jsonPath: .status.observedNodes
        - type: integer
          name: Healthy
          jsonPath: .status.healthyNodes
        - type: string
          name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - type: string
          name: Reason
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - type: string
          name: Details
          jsonPath: .status.reason
          priority: 1
        - type: date
          name: Age
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: Watches the nodes that it selects, and has the unhealthy ones remediated.
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: The desired state.
              type: object
              x-kubernetes-validations:
                - rule: (size(self.?selector.?matchLabels.orValue({})) +
                    size(self.?selector.?matchExpressions.orValue([])) > 0) || (oldSelf.hasValue()
                    && !(size(oldSelf.value().?selector.?matchLabels.orValue({})) +
                    size(oldSelf.value().?selector.?matchExpressions.orValue([])) > 0))
                  optionalOldSelf: true
                  message: selector must not be empty
                - rule: has(self.minHealthy) != has(self.maxUnhealthy)
                  message: set exactly one of minHealthy and maxUnhealthy
                - rule: has(self.remediationTemplate) != (size(self.?escalatingRemediations.orValue([])) > 0)
                  message: set exactly one of remediationTemplate and escalatingRemediations
                - rule: "!has(self.maxUnhealthy) || (self.?remediationTemplate.kind.orValue('') !=
                    'MachineDeletionRemediationTemplate' && (!has(self.escalatingRemediations) ||
                    self.escalatingRemediations.all(s, s.remediationTemplate.kind !=
                    'MachineDeletionRemediationTemplate')))"
                  message: maxUnhealthy cannot limit a MachineDeletionRemediationTemplate, because deleted nodes stop
                    counting; use minHealthy
              properties:
                selector:
                  description: The nodes to watch. It must not be empty.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-validations:
                    - rule: "!has(self.matchLabels) || self.matchLabels.all(key,
                        key.matches('^([-a-z0-9.]+/)?[A-Za-z0-9]([-\\\\w.]{0,61}[A-Za-z0-9])?$'))"
                      message: matchLabels has a key that is not a valid label key
                  properties:
                    matchLabels:
                      description: Labels that must match.
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 63
                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                    matchExpressions:
                      description: Tests that must pass.
                      maxItems: 64
                      type: array
                      items:
                        type: object
                        required:
                          - key
                          - operator
                        x-kubernetes-validations:
                          - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                            message: In and NotIn need values; Exists and DoesNotExist take none
                        properties:
                          key:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            description: The label to test.
                          operator:
                            type: string
                            enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                            description: How to test it.
                          values:
                            description: The values for In and NotIn.
                            maxItems: 1000
                            type: array
                            items:
                              type: string
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                unhealthyConditions:
                  default:
                    - type: Ready
                      status: "False"
                      duration: 300s
                    - type: Ready
                      status: Unknown
                      duration: 300s
                  description: A node is unhealthy once any of these has held for its duration.
                  maxItems: 64
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                    - status
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - duration
                    properties:
                      type:
                        type: string
                        minLength: 1
                        maxLength: 316
                        description: The type of one of the node's conditions.
                      status:
                        type: string
                        minLength: 1
                        maxLength: 32
                        description: The status that is unhealthy.
                      duration:
                        type: string
                        maxLength: 32
                        pattern: ^(0|(([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                        description: How long the condition must have had that status.
                minHealthy:
                  minimum: 0
                  maxLength: 9
                  pattern: ^((100|[0-9]{1,2})%|[0-9]+)$
                  anyOf:
                    - type: integer
                    - type: string
                  x-kubernetes-int-or-string: true
                  description: Remediate only while this many nodes are healthy. A percentage rounds up.
                maxUnhealthy:
                  minimum: 0
                  maxLength: 9
                  pattern: ^((100|[0-9]{1,2})%|[0-9]+)$
                  anyOf:
                    - type: integer
                    - type: string
                  x-kubernetes-int-or-string: true
                  description: Remediate only while at most this many are not healthy. A percentage rounds up.
                remediationTemplate:
                  description: The template from which each remediation object is made.
                  type: object
                  required:
                    - apiVersion
                    - kind
                    - name
                  x-kubernetes-map-type: atomic
                  properties:
                    apiVersion:
                      type: string
                      maxLength: 317
                      pattern: ^([a-z0-9][-a-z0-9.]*\/)?[a-z][-a-z0-9]*$
                      description: The group and version, such as apps/v1.
                    kind:
                      type: string
                      maxLength: 63
                      pattern: ^[A-Za-z][-A-Za-z0-9]*$
                      description: The kind, such as Deployment.
                    name:
                      type: string
                      maxLength: 253
                      pattern: ^[^/%]+$
                      description: The name of the object.
                    namespace:
                      description: Its namespace, if its kind has them.
                      type: string
                      maxLength: 63
                    uid:
                      description: Its uid. Not used to find a template.
                      type: string
                      maxLength: 1024
                    resourceVersion:
                      description: Accepted, and not used.
                      type: string
                      maxLength: 1024
                    fieldPath:
                      description: Accepted, and not used.
                      type: string
                      maxLength: 1024
                escalatingRemediations:
                  description: Templates to try in turn, for as long as the node stays unhealthy.
                  maxItems: 16
                  type: array
                  x-kubernetes-validations:
                    - rule: self.all(a, self.exists_one(b, a.order == b.order))
                      message: each step needs its own order
                    - rule: self.all(a, self.exists_one(b, a.remediationTemplate == b.remediationTemplate))
                      message: each step needs its own template
                  items:
                    type: object
                    required:
                      - remediationTemplate
                      - order
                      - timeout
                    properties:
                      remediationTemplate:
                        type: object
                        required:
                          - apiVersion
                          - kind
                          - name
                        x-kubernetes-map-type: atomic
                        description: The template for this step's remediation object.
                        properties:
                          apiVersion:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9][-a-z0-9.]*\/)?[a-z][-a-z0-9]*$
                            description: The group and version, such as apps/v1.
                          kind:
                            type: string
                            maxLength: 63
                            pattern: ^[A-Za-z][-A-Za-z0-9]*$
                            description: The kind, such as Deployment.
                          name:
                            type: string
                            maxLength: 253
                            pattern: ^[^/%]+$
                            description: The name of the object.
                          namespace:
                            description: Its namespace, if its kind has them.
                            type: string
                            maxLength: 63
                          uid:
                            description: Its uid. Not used to find a template.
                            type: string
                            maxLength: 1024
                          resourceVersion:
                            description: Accepted, and not used.
                            type: string
                            maxLength: 1024
                          fieldPath:
                            description: Accepted, and not used.
                            type: string
                            maxLength: 1024
                      order:
                        type: integer
                        description: Steps run from the lowest order to the highest.
                      timeout:
                        type: string
                        maxLength: 32
                        pattern: ^(0|(([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                        x-kubernetes-validations:
                          - rule: duration(self) >= duration('60s')
                            message: a timeout must be at least 60s
                        description: How long this step may take before the next starts. At least 60s.
                pauseRequests:
                  description: While there is any entry, nothing starts or escalates. Each says who and why.
                  maxItems: 256
                  type: array
                  items:
                    type: string
                healthyDelay:
                  description: How long a node must stay healthy before its remediation objects are deleted. If
                    negative, they stay until someone confirms its health.
                  type: string
                  maxLength: 32
                  pattern: ^[-+]?(0|(([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                stormCooldownDuration:
                  description: After too few nodes were healthy, how long to wait once enough are again.
                  type: string
                  maxLength: 32
                  pattern: ^(0|(([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
            status:
              description: The observed state.
              type: object
              properties:
                observedNodes:
                  type: integer
                  description: How many nodes the selector matches.
                healthyNodes:
                  type: integer
                  description: How many match no unhealthy condition and have no remediation object.
                unhealthyNodes:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  description: Nodes that are unhealthy or have remediation objects, up to 1 MiB, the latter first.
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        description: The node's name.
                      reason:
                        description: What it is waiting for, if it is.
                        type: string
                      remediations:
                        description: Its remediations, in order of step.
                        type: array
                        items:
                          type: object
                          required:
                            - resource
                            - started
                          properties:
                            resource:
                              type: object
                              required:
                                - apiVersion
                                - kind
                                - name
                              x-kubernetes-map-type: atomic
                              description: The remediation object.
                              properties:
                                apiVersion:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9][-a-z0-9.]*\/)?[a-z][-a-z0-9]*$
                                  description: The group and version, such as apps/v1.
                                kind:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[A-Za-z][-A-Za-z0-9]*$
                                  description: The kind, such as Deployment.
                                name:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[^/%]+$
                                  description: The name of the object.
                                namespace:
                                  description: Its namespace, if its kind has them.
                                  type: string
                                  maxLength: 63
                                uid:
                                  description: Its uid. Not used to find a template.
                                  type: string
                                  maxLength: 1024
                                resourceVersion:
                                  description: Accepted, and not used.
                                  type: string
                                  maxLength: 1024
                                fieldPath:
                                  description: Accepted, and not used.
                                  type: string
                                  maxLength: 1024
                            started:
                              type: string
                              format: date-time
                              description: When it was created.
                            timedOut:
                              description: When its step ended.
                              type: string
                              format: date-time
                            templateName:
                              description: The template that it was made from.
                              type: string
                      conditionsHealthyTimestamp:
                        description: Since when it has been healthy, while its remediation objects remain.
                        type: string
                        format: date-time
                      healthyDelayed:
                        description: Whether healthyDelay is keeping them.
                        type: boolean
                inFlightRemediations:
                  type: object
                  description: Deprecated, and always empty.
                  additionalProperties:
                    type: string
                    format: date-time
                phase:
                  type: string
                  description: "Disabled, Paused, Remediating or Enabled: the first that holds."
                reason:
                  type: string
                  description: The phase, explained.
                lastUpdateTime:
                  type: string
                  format: date-time
                  description: When anything else in the status last changed.
                conditions:
                  description: The latest observations of this object.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                        maxLength: 316
                        description: What the condition is about.
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        type: string
                        minLength: 1
                        maxLength: 1024
                        description: Why, in one CamelCase word.
                      message:
                        type: string
                        maxLength: 32768
                        description: Why, for people.
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When the status last changed.
                      observedGeneration:
                        description: The generation that it describes.
                        type: integer
                        minimum: 0
