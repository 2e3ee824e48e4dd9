# Generated from the operator and settings.yaml by `npm run generate -w packages/charts`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: remediationrecords.deckhands.dev
spec:
  group: deckhands.dev
  scope: Cluster
  names:
    kind: RemediationRecord
    plural: remediationrecords
    singular: remediationrecord
    categories:
      - deckhands
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - type: string
          name: Node
          jsonPath: .spec.node
        - type: string
          name: Cause
          jsonPath: .spec.cause
        - type: string
          name: Steps
          jsonPath: .spec.summary.steps
        - type: string
          name: Waits
          jsonPath: .spec.summary.waits
        - type: string
          name: Outcome
          jsonPath: .spec.outcome
        - type: string
          name: Check
          jsonPath: .spec.check
          priority: 1
        - type: string
          name: Started
          jsonPath: .spec.startedAt
          priority: 1
        - type: string
          name: Ended
          jsonPath: .spec.endedAt
          priority: 1
        - type: date
          name: Age
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: What happened to one unhealthy node. The operator writes it, and no decision rests on it.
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
              description: The incident.
              type: object
              required:
                - node
                - check
                - cause
                - startedAt
                - steps
                - waits
                - outcome
                - summary
              properties:
                node:
                  type: string
                  description: The name of the node.
                nodeUid:
                  description: Its uid.
                  type: string
                check:
                  type: string
                  description: The NodeHealthCheck that found it unhealthy.
                cause:
                  type: string
                  description: The condition that it was found to have, such as Ready=False.
                startedAt:
                  type: string
                  format: date-time
                  description: When it began.
                endedAt:
                  description: When it was seen to have ended.
                  type: string
                  format: date-time
                steps:
                  maxItems: 32
                  type: array
                  description: What was tried, in order.
                  items:
                    type: object
                    required:
                      - template
                      - object
                      - startedAt
                      - result
                    properties:
                      template:
                        type: string
                        description: The name of its template.
                      object:
                        type: string
                        description: The kind and name of its remediation object.
                      startedAt:
                        type: string
                        format: date-time
                        description: When it began.
                      endedAt:
                        description: When it was seen to have ended.
                        type: string
                        format: date-time
                      result:
                        type: string
                        enum:
                          - Running
                          - Succeeded
                          - Failed
                          - TimedOut
                          - Withdrawn
                        description: Withdrawn means that the object was deleted before it had a result.
                      message:
                        description: What its remediator said of the result.
                        type: string
                waits:
                  maxItems: 32
                  type: array
                  description: What held the node back, in order.
                  items:
                    type: object
                    required:
                      - reason
                      - message
                      - startedAt
                    properties:
                      reason:
                        type: string
                        description: What the node waited for, in a word.
                      message:
                        type: string
                        description: The same, explained.
                      startedAt:
                        type: string
                        format: date-time
                        description: When it began.
                      endedAt:
                        description: When it was seen to have ended.
                        type: string
                        format: date-time
                outcome:
                  type: string
                  enum:
                    - Ongoing
                    - Recovered
                    - NodeDeleted
                    - Deselected
                    - CheckDeleted
                    - Unknown
                  description: Unknown means that it ended while the operator was not following it.
                summary:
                  type: object
                  description: The lists as text, for the columns of kubectl get.
                  properties:
                    steps:
                      description: Each template and its result.
                      type: string
                    waits:
                      description: Each reason and how long it held.
                      type: string
