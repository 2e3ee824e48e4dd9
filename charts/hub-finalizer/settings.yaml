# What this chart adds to ../common/settings.yaml.
requests: { cpu: 10m, memory: 144Mi }
runbookUrl: docs/monitoring.md
values:
  admissionPolicy:
    properties:
      enabled:
        description: 'Installs the ValidatingAdmissionPolicies that enforce `mode: Deny`. A cluster has one set.'
        type: boolean
        default: true
aggregationLabel: deckhands.dev/aggregate-to-hub-finalizer
presets:
  users:
    description: Lets it read everything that can name a Secret, ConfigMap, ServiceAccount, claim or class. The presets for those need it.
    rules:
      - apiGroups: ['']
        resources: [pods, replicationcontrollers, serviceaccounts, persistentvolumeclaims]
        verbs: [get, list, watch]
      - apiGroups: [apps]
        resources: [deployments, statefulsets, daemonsets, replicasets]
        verbs: [get, list, watch]
      - apiGroups: [batch]
        resources: [cronjobs, jobs]
        verbs: [get, list, watch]
      - apiGroups: [networking.k8s.io]
        resources: [ingresses]
        verbs: [get, list, watch]
      - apiGroups: [gateway.networking.k8s.io]
        resources: [gateways, referencegrants]
        verbs: [get, list, watch]
  secrets:
    description: With `users`, lets it keep Secrets. It can then read and change every Secret in the watched namespaces.
    rules:
      - apiGroups: ['']
        resources: [secrets]
        verbs: [get, list, watch, patch]
  config:
    description: With `users`, lets it keep ConfigMaps, ServiceAccounts and PersistentVolumeClaims.
    rules:
      - apiGroups: ['']
        resources: [configmaps, serviceaccounts, persistentvolumeclaims]
        verbs: [get, list, watch, patch]
  classes:
    description: With `users`, lets it keep StorageClasses, IngressClasses and PriorityClasses.
    clusterRules:
      - apiGroups: ['']
        resources: [persistentvolumes]
        verbs: [get, list, watch]
      - apiGroups: [storage.k8s.io]
        resources: [storageclasses]
        verbs: [get, list, watch, patch]
      - apiGroups: [networking.k8s.io]
        resources: [ingressclasses]
        verbs: [get, list, watch, patch]
      - apiGroups: [scheduling.k8s.io]
        resources: [priorityclasses]
        verbs: [get, list, watch, patch]
  helm-releases:
    description: Lets it keep Helm releases. It can then read every Secret in the watched namespaces, and change any admission policy's bindings.
    rules:
      - apiGroups: ['']
        resources: [secrets]
        verbs: [get, list, watch]
    clusterRules:
      - apiGroups: [admissionregistration.k8s.io]
        resources: [validatingadmissionpolicybindings]
        verbs: [get, list, watch, create, patch, delete]
  open-cluster-management:
    description: Lets it keep InternalHubComponents until ManagedClusterAddOns have gone.
    rules:
      - apiGroups: [operator.open-cluster-management.io]
        resources: [internalhubcomponents]
        verbs: [get, list, watch, patch]
      - apiGroups: [addon.open-cluster-management.io]
        resources: [managedclusteraddons]
        verbs: [get, list, watch]
  open-cluster-management-delete:
    description: With that preset, lets it delete the three policy add-ons, and no others.
    rules:
      - apiGroups: [addon.open-cluster-management.io]
        resources: [managedclusteraddons]
        resourceNames:
          [cert-policy-controller, config-policy-controller, governance-policy-framework]
        verbs: [delete]
