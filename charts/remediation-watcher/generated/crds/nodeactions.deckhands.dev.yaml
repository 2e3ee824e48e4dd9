# Generated from the operator and settings.yaml by `npm run generate -w packages/charts`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodeactions.deckhands.dev
spec:
  group: deckhands.dev
  scope: Cluster
  names:
    kind: NodeAction
    plural: nodeactions
    singular: nodeaction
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
          name: Action
          jsonPath: .spec.action
        - type: string
          name: Succeeded
          jsonPath: .status.conditions[?(@.type=="Succeeded")].status
        - type: string
          name: Reason
          jsonPath: .status.conditions[?(@.type=="Succeeded")].reason
        - type: string
          name: Message
          jsonPath: .status.conditions[?(@.type=="Succeeded")].message
          priority: 1
        - type: date
          name: Age
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: Drains or deletes one node. A NodeHealthCheck makes it from a NodeActionTemplate.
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
                - action
              properties:
                action:
                  type: string
                  enum:
                    - Drain
                    - Delete
                  description: Drain cordons the node and evicts its pods. Delete drains it, then deletes the Node for
                    Karpenter to terminate its machine.
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: cannot be changed
                deleteEmptyDirData:
                  default: false
                  description: Also evicts pods that have an emptyDir volume, whose data is then lost.
                  type: boolean
                evictUnmanagedPods:
                  default: false
                  description: Also evicts pods that have no controller, which nothing will start again.
                  type: boolean
            status:
              description: The observed state.
              type: object
              properties:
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
                blockingPods:
                  description: The pods that the drain is waiting for, or was when it was stopped.
                  maxItems: 250
                  type: array
                  items:
                    type: object
                    required:
                      - namespace
                      - name
                      - reason
                    properties:
                      namespace:
                        type: string
                        description: The pod's namespace.
                      name:
                        type: string
                        description: The pod's name.
                      reason:
                        type: string
                        description: Why it is still on the node.
