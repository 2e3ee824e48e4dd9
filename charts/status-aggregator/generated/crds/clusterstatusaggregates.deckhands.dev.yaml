# Generated from the operator and settings.yaml by `npm run generate -w packages/charts`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterstatusaggregates.deckhands.dev
spec:
  group: deckhands.dev
  scope: Cluster
  names:
    kind: ClusterStatusAggregate
    plural: clusterstatusaggregates
    singular: clusterstatusaggregate
    shortNames:
      - csagg
    categories:
      - deckhands
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - type: string
          name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - type: string
          name: Available
          jsonPath: .status.conditions[?(@.type=="Available")].status
        - type: string
          name: Progressing
          jsonPath: .status.conditions[?(@.type=="Progressing")].status
        - type: string
          name: Degraded
          jsonPath: .status.conditions[?(@.type=="Degraded")].status
        - type: string
          name: Reason
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - type: string
          name: Message
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
        - type: date
          name: Age
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: One status for several objects anywhere in the cluster.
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
              required:
                - sources
              properties:
                suspend:
                  default: false
                  description: Stops judging. Every condition is Unknown.
                  type: boolean
                inertia:
                  description: How long a change must last before it shows. Ready turns False at once.
                  default: {}
                  type: object
                  properties:
                    degraded:
                      default: 2m
                      description: Before Degraded turns True.
                      type: string
                      maxLength: 32
                      pattern: ^(0|(([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                      x-kubernetes-validations:
                        - rule: duration(self) <= duration('8760h')
                          message: must be at most 8760h
                    available:
                      default: 0s
                      description: Before Available turns False.
                      type: string
                      maxLength: 32
                      pattern: ^(0|(([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                      x-kubernetes-validations:
                        - rule: duration(self) <= duration('8760h')
                          message: must be at most 8760h
                    recovery:
                      default: 0s
                      description: Before either turns back.
                      type: string
                      maxLength: 32
                      pattern: ^(0|(([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                      x-kubernetes-validations:
                        - rule: duration(self) <= duration('8760h')
                          message: must be at most 8760h
                versions:
                  description: Copied to status.versions once the aggregate is Ready.
                  maxItems: 32
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  items:
                    type: object
                    required:
                      - name
                      - value
                    properties:
                      name:
                        type: string
                        minLength: 1
                        maxLength: 253
                        description: What has the version, such as operator.
                      value:
                        type: string
                        minLength: 1
                        maxLength: 512
                        description: The version, such as 1.4.0.
                sources:
                  minItems: 1
                  maxItems: 32
                  type: array
                  x-kubernetes-validations:
                    - rule: "self.map(s, (has(s.filter) ? size(s.filter) : 0) + (has(s.maxAge) ? size(s.maxAge.timestamp)
                        : 0) + (has(s.rules) ? s.rules.map(r, size(r.when) + (has(r.message) ?
                        size(r.message) : 0)).sum() : 0)).sum() <= 65536"
                      message: the expressions have more than 65536 characters in all; split the aggregate
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  description: The parts that make up the whole.
                  items:
                    type: object
                    required:
                      - name
                    x-kubernetes-validations:
                      - rule: has(self.release) || (has(self.apiVersion) && has(self.kind))
                        message: give apiVersion and kind, or release
                      - rule: "!(has(self.names) && (has(self.selector)))"
                        message: give names or selector, not both
                      - rule: "!(has(self.release) && (has(self.apiVersion) || has(self.kind) || has(self.names) ||
                          has(self.selector) || has(self.filter) || has(self.rules) ||
                          has(self.maxAge)))"
                        message: a release takes no apiVersion, kind, names, selector, filter, rules or maxAge
                      - rule: "!(has(self.namespaces) && (has(self.namespaceSelector)))"
                        message: give namespaces or namespaceSelector, not both
                      - rule: "!(has(self.release) && (has(self.namespaces) || has(self.namespaceSelector)))"
                        message: a release is found by release.namespace
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        description: Names the source in messages, status and metrics.
                      apiVersion:
                        description: The group and version, such as apps/v1.
                        type: string
                        maxLength: 317
                        pattern: ^([a-z0-9][-a-z0-9.]*\/)?[a-z][-a-z0-9]*$
                      kind:
                        description: The kind, such as Deployment.
                        type: string
                        maxLength: 63
                        pattern: ^[A-Za-z][-A-Za-z0-9]*$
                      names:
                        description: The objects, by name.
                        minItems: 1
                        maxItems: 100
                        type: array
                        items:
                          type: string
                          maxLength: 253
                          pattern: ^[^/%]+$
                      selector:
                        description: The objects, by label. With neither this nor names, every object of the kind.
                        type: object
                        x-kubernetes-map-type: atomic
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
                      filter:
                        description: "CEL over `object`: false leaves it out."
                        type: string
                        minLength: 1
                        maxLength: 1024
                      minCount:
                        description: "How many must match; 0 lets the source be absent. Default: 1, and each of names."
                        type: integer
                        minimum: 0
                      minAvailable:
                        minimum: 0
                        maxLength: 4
                        pattern: ^(100|[0-9]{1,2})%$
                        anyOf:
                          - type: integer
                          - type: string
                        x-kubernetes-int-or-string: true
                        default: 100%
                        description: How many of the matches must be available for the source to be.
                      impact:
                        default: Critical
                        description: Only Critical affects Available. Informational affects no condition.
                        type: string
                        enum:
                          - Critical
                          - Degrading
                          - Informational
                      maxAge:
                        description: Distrusts an object whose own timestamp has grown old.
                        type: object
                        required:
                          - timestamp
                          - after
                        properties:
                          timestamp:
                            type: string
                            minLength: 1
                            maxLength: 1024
                            description: "CEL over `object`: when it last showed life."
                          after:
                            type: string
                            maxLength: 32
                            pattern: ^(0|(([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                            x-kubernetes-validations:
                              - rule: duration(self) <= duration('8760h')
                                message: must be at most 8760h
                            description: The age at which it is stale.
                      rules:
                        description: Replaces the built-in rules. With an empty list, an object need only exist.
                        maxItems: 16
                        type: array
                        items:
                          type: object
                          required:
                            - condition
                            - when
                            - reason
                          x-kubernetes-validations:
                            - rule: "!has(self.status) || self.status != (self.condition in ['Available', 'Upgradeable'] ? 'True'
                                : 'False')"
                              message: a rule reports a problem, so its status cannot be the one that means all is well
                          properties:
                            condition:
                              type: string
                              enum:
                                - Available
                                - Progressing
                                - Degraded
                                - Upgradeable
                              description: The condition that the problem bears on.
                            status:
                              description: Unknown, or the condition's bad status, which is the default.
                              type: string
                              enum:
                                - "True"
                                - "False"
                                - Unknown
                            when:
                              type: string
                              minLength: 1
                              maxLength: 1024
                              description: "CEL over `object`: true if it has the problem."
                            reason:
                              type: string
                              maxLength: 64
                              pattern: ^[A-Za-z][A-Za-z0-9_]*$
                              description: The problem, in one CamelCase word.
                            message:
                              description: "CEL over `object`: the problem, for people. Default: the reason."
                              type: string
                              minLength: 1
                              maxLength: 1024
                            for:
                              description: "How long it must last. Default: as spec.inertia says."
                              type: string
                              maxLength: 32
                              pattern: ^(0|(([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                              x-kubernetes-validations:
                                - rule: duration(self) <= duration('8760h')
                                  message: must be at most 8760h
                      disabled:
                        description: Ignores the source. A True Available then has the reason OperatorDisabledByAdmin.
                        type: boolean
                      release:
                        description: Every object that a release lists, in place of apiVersion and kind.
                        type: object
                        required:
                          - kind
                          - name
                          - namespace
                        properties:
                          kind:
                            type: string
                            enum:
                              - Helm
                              - Kustomization
                              - HelmRelease
                              - Application
                            description: Helm's own record, Flux's Kustomization or HelmRelease, or Argo CD's Application.
                          name:
                            type: string
                            maxLength: 253
                            pattern: ^[^/%]+$
                            description: Its name.
                          ignore:
                            description: What not to read, as KIND or KIND/NAME, such as Secret or Ingress/web.
                            maxItems: 100
                            type: array
                            items:
                              type: string
                              maxLength: 317
                              pattern: ^[A-Za-z][-A-Za-z0-9]*(\/[^/]+)?$
                          namespace:
                            type: string
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            description: Its namespace.
                      namespaces:
                        description: "Where to look, by name. Default: everywhere."
                        minItems: 1
                        maxItems: 100
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      namespaceSelector:
                        description: Where to look, by label.
                        type: object
                        x-kubernetes-map-type: atomic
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
                clusterOperator:
                  description: Publishes the status as an OpenShift ClusterOperator.
                  type: object
                  required:
                    - name
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      description: Its name. One that somebody else made is never taken over.
                    publishUpgradeable:
                      default: false
                      description: Also publishes Upgradeable. False blocks the cluster's minor upgrades.
                      type: boolean
                    tolerateUnknown:
                      default: 2m
                      description: How long it keeps a condition that has turned Unknown here.
                      type: string
                      maxLength: 32
                      pattern: ^(0|(([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                      x-kubernetes-validations:
                        - rule: duration(self) <= duration('8760h')
                          message: must be at most 8760h
            status:
              default: {}
              description: The observed state.
              type: object
              properties:
                observedGeneration:
                  default: -1
                  description: The generation that this status describes.
                  type: integer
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
                sources:
                  description: What each source shows.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        description: The name in spec.sources.
                      matched:
                        description: How many objects match. Absent if they were not read.
                        type: integer
                      available:
                        description: How many of those are available.
                        type: integer
                      suspended:
                        description: How many of those are suspended or paused, if any are.
                        type: integer
                      completed:
                        description: Jobs that were seen complete, and so are not missed once they are cleaned up.
                        type: object
                        required:
                          - selection
                          - jobs
                        properties:
                          selection:
                            type: string
                            description: How the source chose them. They are forgotten if it changes.
                          jobs:
                            type: array
                            description: The namespace and name of each.
                            items:
                              type: string
                          failed:
                            description: Those of a release that were seen to fail.
                            type: array
                            items:
                              type: string
                      badSince:
                        description: When the oldest of its present problems began.
                        type: string
                        format: date-time
                      problems:
                        description: What is wrong, even within inertia.
                        type: array
                        items:
                          type: object
                          required:
                            - type
                            - status
                            - state
                            - reason
                            - message
                            - since
                          properties:
                            type:
                              type: string
                              enum:
                                - Available
                                - Progressing
                                - Degraded
                                - Upgradeable
                              description: The condition that it bears on.
                            status:
                              type: string
                              enum:
                                - "True"
                                - "False"
                                - Unknown
                              description: The status that it gives that condition.
                            state:
                              type: string
                              enum:
                                - Active
                                - Pending
                                - Recovering
                                - Dormant
                                - Ignored
                              description: Active and Recovering count; Pending soon will.
                            reason:
                              type: string
                              description: What is wrong, in one CamelCase word.
                            message:
                              type: string
                              description: What is wrong, and with which objects.
                            since:
                              type: string
                              format: date-time
                              description: When its clock started.
                            for:
                              description: Its own inertia, if it has one.
                              type: string
                            clearedAt:
                              description: When it went away, while recovery keeps it.
                              type: string
                              format: date-time
                versions:
                  description: The spec.versions with which it was last Ready.
                  maxItems: 32
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  items:
                    type: object
                    required:
                      - name
                      - value
                    properties:
                      name:
                        type: string
                        minLength: 1
                        maxLength: 253
                        description: What has the version, such as operator.
                      value:
                        type: string
                        minLength: 1
                        maxLength: 512
                        description: The version, such as 1.4.0.
                relatedObjects:
                  description: What the sources match, in up to 100 entries.
                  type: array
                  items:
                    type: object
                    required:
                      - group
                      - resource
                      - name
                    properties:
                      group:
                        type: string
                        description: Its API group, which is empty for the core group.
                      resource:
                        type: string
                        description: Its kind, as a lower-case plural.
                      namespace:
                        description: Its namespace, if it has one.
                        type: string
                      name:
                        type: string
                        description: Its name, or empty for every object of the kind there.
          x-kubernetes-validations:
            - rule: "!self.spec.sources.exists(s, has(s.kind) && has(s.apiVersion) && s.kind ==
                'ClusterStatusAggregate' && s.apiVersion == 'deckhands.dev/v1alpha1' && has(s.names)
                && self.metadata.name in s.names)"
              message: an aggregate cannot be its own source
