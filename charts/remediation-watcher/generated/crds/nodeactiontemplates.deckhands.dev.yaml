# Generated from the operator and settings.yaml by `npm run generate -w packages/charts`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodeactiontemplates.deckhands.dev
spec:
  group: deckhands.dev
  scope: Cluster
  names:
    kind: NodeActionTemplate
    plural: nodeactiontemplates
    singular: nodeactiontemplate
    categories:
      - deckhands
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - type: string
          name: Action
          jsonPath: .spec.template.spec.action
        - type: date
          name: Age
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: "A step for a NodeHealthCheck that needs no other remediator: a drain, or a Node's
            deletion."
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
                - template
              properties:
                template:
                  type: object
                  required:
                    - spec
                  description: What each NodeAction is made from.
                  properties:
                    spec:
                      type: object
                      required:
                        - action
                      description: The spec of each NodeAction.
                      properties:
                        action:
                          type: string
                          enum:
                            - Drain
                            - Delete
                          description: Drain cordons the node and evicts its pods. Delete drains it, then deletes the Node for
                            Karpenter to terminate its machine.
                        deleteEmptyDirData:
                          default: false
                          description: Also evicts pods that have an emptyDir volume, whose data is then lost.
                          type: boolean
                        evictUnmanagedPods:
                          default: false
                          description: Also evicts pods that have no controller, which nothing will start again.
                          type: boolean
