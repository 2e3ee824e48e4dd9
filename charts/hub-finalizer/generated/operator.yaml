# Generated from the operator and settings.yaml by `npm run generate -w packages/charts`.
flags:
  logLevel: --log-level
  watchNamespaces: --namespace
  watchFilter: --watch-filter
files: {}
aggregationLabel: deckhands.dev/aggregate-to-hub-finalizer
hasRelease: true
leaderElection:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - list
      - watch
      - create
      - update
rights:
  - rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - namespaces
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - admissionregistration.k8s.io
        resources:
          - validatingadmissionpolicies
        resourceNames:
          - hub-finalizer-deny
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - admissionregistration.k8s.io
        resources:
          - validatingadmissionpolicies
        resourceNames:
          - hub-finalizer-release-in-use
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - admissionregistration.k8s.io
        resources:
          - validatingadmissionpolicies
        resourceNames:
          - hub-finalizer-release-record
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - admissionregistration.k8s.io
        resources:
          - validatingadmissionpolicybindings
        resourceNames:
          - hub-finalizer-deny
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - apiextensions.k8s.io
        resources:
          - customresourcedefinitions
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - deckhands.dev
        resources:
          - deletionguards
        verbs:
          - get
          - list
          - watch
          - patch
      - apiGroups:
          - deckhands.dev
        resources:
          - deletionguards/status
        verbs:
          - patch
limitedRights:
  - rules:
      - apiGroups:
          - ""
        resources:
          - namespaces
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - admissionregistration.k8s.io
        resources:
          - validatingadmissionpolicies
        resourceNames:
          - hub-finalizer-deny
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - admissionregistration.k8s.io
        resources:
          - validatingadmissionpolicies
        resourceNames:
          - hub-finalizer-release-in-use
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - admissionregistration.k8s.io
        resources:
          - validatingadmissionpolicies
        resourceNames:
          - hub-finalizer-release-record
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - admissionregistration.k8s.io
        resources:
          - validatingadmissionpolicybindings
        resourceNames:
          - hub-finalizer-deny
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - apiextensions.k8s.io
        resources:
          - customresourcedefinitions
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - deckhands.dev
        resources:
          - deletionguards
        verbs:
          - get
          - list
          - watch
          - patch
      - apiGroups:
          - deckhands.dev
        resources:
          - deletionguards/status
        verbs:
          - patch
  - namespace: default
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
  - namespacesFrom: watchNamespaces
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
presets:
  users:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - ""
          resources:
            - pods
            - replicationcontrollers
            - serviceaccounts
            - persistentvolumeclaims
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - apps
          resources:
            - deployments
            - statefulsets
            - daemonsets
            - replicasets
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - batch
          resources:
            - cronjobs
            - jobs
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - networking.k8s.io
          resources:
            - ingresses
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - gateway.networking.k8s.io
          resources:
            - gateways
            - referencegrants
          verbs:
            - get
            - list
            - watch
  secrets:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - ""
          resources:
            - secrets
          verbs:
            - get
            - list
            - watch
            - patch
  config:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - ""
          resources:
            - configmaps
            - serviceaccounts
            - persistentvolumeclaims
          verbs:
            - get
            - list
            - watch
            - patch
  classes:
    - rules:
        - apiGroups:
            - ""
          resources:
            - persistentvolumes
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - storage.k8s.io
          resources:
            - storageclasses
          verbs:
            - get
            - list
            - watch
            - patch
        - apiGroups:
            - networking.k8s.io
          resources:
            - ingressclasses
          verbs:
            - get
            - list
            - watch
            - patch
        - apiGroups:
            - scheduling.k8s.io
          resources:
            - priorityclasses
          verbs:
            - get
            - list
            - watch
            - patch
  helm-releases:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - ""
          resources:
            - secrets
          verbs:
            - get
            - list
            - watch
    - rules:
        - apiGroups:
            - admissionregistration.k8s.io
          resources:
            - validatingadmissionpolicybindings
          verbs:
            - get
            - list
            - watch
            - create
            - patch
            - delete
  open-cluster-management:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - operator.open-cluster-management.io
          resources:
            - internalhubcomponents
          verbs:
            - get
            - list
            - watch
            - patch
        - apiGroups:
            - addon.open-cluster-management.io
          resources:
            - managedclusteraddons
          verbs:
            - get
            - list
            - watch
  open-cluster-management-delete:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - addon.open-cluster-management.io
          resources:
            - managedclusteraddons
          resourceNames:
            - cert-policy-controller
            - config-policy-controller
            - governance-policy-framework
          verbs:
            - delete
