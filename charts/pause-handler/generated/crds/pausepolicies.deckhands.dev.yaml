# Generated from the operator and settings.yaml by `npm run generate -w packages/charts`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pausepolicies.deckhands.dev
  labels:
    clusterctl.cluster.x-k8s.io: ""
spec:
  group: deckhands.dev
  scope: Namespaced
  names:
    kind: PausePolicy
    plural: pausepolicies
    singular: pausepolicy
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
          name: Paused
          jsonPath: .status.conditions[?(@.type=="Paused")].status
        - type: integer
          name: Held
          jsonPath: .status.held
        - type: integer
          name: Targets
          jsonPath: .status.targets
        - type: string
          name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - type: string
          name: Reason
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - type: date
          name: Since
          jsonPath: .status.pausedSince
        - type: string
          name: Next start
          jsonPath: .status.nextStart
        - type: string
          name: Next end
          jsonPath: .status.nextEnd
        - type: date
          name: Age
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: Pauses objects in its namespace on a schedule, by hand or with a Cluster, and restores
            them exactly.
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
                - rule: (has(self.targets) && size(self.targets) > 0) || (has(self.source) && self.source.kind ==
                    'AzureManagedControlPlane')
                  message: give targets; only an AzureManagedControlPlane source brings its own
                - rule: has(self.source) || !has(self.targets) || self.targets.all(t, has(t.names) || has(t.selector))
                  message: without a source, each target needs names or a selector
                - rule: "!self.blockMove || (has(self.source) && has(self.source.name))"
                  message: blockMove needs a source with a name
              properties:
                source:
                  description: What to follow. Without it, only paused and windows hold the targets.
                  type: object
                  required:
                    - kind
                  x-kubernetes-validations:
                    - rule: has(self.name) != has(self.selector)
                      message: give either name or selector
                    - rule: has(self.apiVersion) || self.kind in ['Cluster', 'AzureManagedControlPlane']
                      message: this kind needs its apiVersion
                    - rule: "!has(self.apiVersion) || self.apiVersion.matches('(^|[.])cluster[.]x-k8s[.]io/')"
                      message: a source must be a Cluster API kind, in cluster.x-k8s.io or a group below it
                  properties:
                    apiVersion:
                      description: The group and version. Cluster and AzureManagedControlPlane need none.
                      type: string
                      maxLength: 317
                      pattern: ^([a-z0-9][-a-z0-9.]*\/)?[a-z][-a-z0-9]*$
                    kind:
                      type: string
                      maxLength: 63
                      pattern: ^[A-Za-z][-A-Za-z0-9]*$
                      description: Cluster, AzureManagedControlPlane or another Cluster API kind.
                    name:
                      description: The one object to follow.
                      type: string
                      maxLength: 253
                      pattern: ^[^/%]+$
                    selector:
                      description: Follows each matching object separately, with its own targets.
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
                paused:
                  default: false
                  description: Holds the targets whatever the source says.
                  type: boolean
                until:
                  description: When the hold that paused asks for ends by itself.
                  type: string
                  maxLength: 40
                  format: date-time
                windows:
                  description: The times at which to hold the targets, whatever the source says.
                  maxItems: 32
                  type: array
                  items:
                    type: object
                    x-kubernetes-validations:
                      - rule: "has(self.schedule) ? has(self.duration) && !has(self.start) && !has(self.end) :
                          has(self.start) && has(self.end) && !has(self.duration) &&
                          !has(self.timeZone)"
                        message: give either start and end, or schedule, duration and optionally timeZone
                      - rule: "!has(self.start) || !has(self.end) || self.start < self.end"
                        message: end must be after start
                    properties:
                      start:
                        description: When a single window opens, such as 2027-12-24T00:00:00Z.
                        type: string
                        maxLength: 40
                        format: date-time
                      end:
                        description: When it closes.
                        type: string
                        maxLength: 40
                        format: date-time
                      schedule:
                        description: When a repeating window opens, in cron format, such as "0 22 * * SAT".
                        type: string
                        maxLength: 200
                      duration:
                        description: How long it stays open each time, such as 8h.
                        type: string
                        maxLength: 32
                        pattern: ^(0|(([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$
                      timeZone:
                        description: "The zone of the schedule, such as Europe/Berlin. Default: UTC."
                        type: string
                        maxLength: 64
                reason:
                  description: Why, for people. It is shown on the policy and on each target.
                  type: string
                  maxLength: 256
                blockMove:
                  default: false
                  description: Makes clusterctl move wait until every target is held. The Cluster then owns this
                    policy.
                  type: boolean
                onOverride:
                  default: Yield
                  description: Whether to report a target that someone resumes mid-pause, or to pause it again.
                  type: string
                  enum:
                    - Yield
                    - Enforce
                targets:
                  default: []
                  description: What to pause. By default, a kind's objects with the source's cluster-name label.
                  maxItems: 64
                  type: array
                  items:
                    type: object
                    required:
                      - apiVersion
                      - kind
                    x-kubernetes-validations:
                      - rule: "[has(self.names), has(self.selector), has(self.ownedBySource) &&
                          self.ownedBySource].filter(given, given).size() <= 1"
                        message: give at most one of names, selector and ownedBySource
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
                      names:
                        description: Chooses objects by name.
                        minItems: 1
                        maxItems: 1000
                        type: array
                        items:
                          type: string
                          maxLength: 253
                          pattern: ^[^/%]+$
                      selector:
                        description: Chooses objects by label. With source.selector, only among each Cluster's own.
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
                      ownedBySource:
                        description: Chooses the objects that the source owns.
                        type: boolean
                      allowSelfLock:
                        description: Also pauses the Flux or Argo CD object that delivers this policy or its source.
                        type: boolean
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
                targets:
                  description: How many objects the policy chooses or still holds.
                  type: integer
                  minimum: 0
                held:
                  description: How many of them it holds paused.
                  type: integer
                  minimum: 0
                delegated:
                  description: How many of them Cluster API Provider Azure pauses itself.
                  type: integer
                  minimum: 0
                pausedSources:
                  description: How many sources are paused.
                  type: integer
                  minimum: 0
                pausedSince:
                  description: When the oldest present pause began.
                  type: string
                  format: date-time
                nextStart:
                  description: When the next window opens, after any pause under way.
                  type: string
                  maxLength: 40
                  format: date-time
                nextEnd:
                  description: When the present or next manual or timed pause ends.
                  type: string
                  maxLength: 40
                  format: date-time
                missingSources:
                  description: The sources that went missing while their namespace was not being deleted.
                  type: array
                  items:
                    type: string
                backups:
                  description: A copy of the records, from which a target that loses its own is restored.
                  type: array
                  items:
                    type: object
                    required:
                      - kind
                      - causes
                      - change
                      - objects
                    properties:
                      kind:
                        type: string
                        description: The kind, as KIND.GROUP.
                      causes:
                        type: array
                        description: Why the policy holds these objects.
                        items:
                          type: string
                      change:
                        type: string
                        description: What their records say was changed, as JSON.
                      objects:
                        type: array
                        description: The objects, as NAMESPACE/NAME.
                        items:
                          type: string
                touchedKinds:
                  description: The kinds in which the policy may have holds, as KIND.GROUP.
                  type: array
                  items:
                    type: string
                problemCount:
                  description: How many problems there are, listed or not.
                  type: integer
                  minimum: 0
                problems:
                  description: The first 20 problems, most serious first.
                  maxItems: 20
                  type: array
                  items:
                    type: object
                    required:
                      - object
                      - reason
                      - message
                    properties:
                      object:
                        type: string
                        description: The target, source or kind.
                      reason:
                        type: string
                        description: What is wrong, in one CamelCase word.
                      message:
                        type: string
                        description: What is wrong, for people.
