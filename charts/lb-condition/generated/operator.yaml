# Generated from the operator and settings.yaml by `npm run generate -w packages/charts`.
flags:
  logLevel: --log-level
  watchNamespaces: --namespace
  watchFilter: --watch-filter
  identitySecretsNamespace: --identity-secrets-namespace
files: {}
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
          - cluster.x-k8s.io
        resources:
          - clusters
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - cluster.x-k8s.io
        resources:
          - machines
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - controlplane.cluster.x-k8s.io
        resources:
          - awsmanagedcontrolplanes
        verbs:
          - get
          - list
          - watch
          - patch
      - apiGroups:
          - controlplane.cluster.x-k8s.io
        resources:
          - awsmanagedcontrolplanes/status
        verbs:
          - patch
      - apiGroups:
          - infrastructure.cluster.x-k8s.io
        resources:
          - awsclustercontrolleridentities
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - infrastructure.cluster.x-k8s.io
        resources:
          - awsclusterroleidentities
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - infrastructure.cluster.x-k8s.io
        resources:
          - awsclusters
        verbs:
          - get
          - list
          - watch
          - patch
      - apiGroups:
          - infrastructure.cluster.x-k8s.io
        resources:
          - awsclusters/status
        verbs:
          - patch
      - apiGroups:
          - infrastructure.cluster.x-k8s.io
        resources:
          - awsclusterstaticidentities
        verbs:
          - get
          - list
          - watch
  - namespacesFrom: identitySecretsNamespace
    rules:
      - apiGroups:
          - ""
        resources:
          - secrets
        verbs:
          - list
          - watch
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
          - infrastructure.cluster.x-k8s.io
        resources:
          - awsclustercontrolleridentities
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - infrastructure.cluster.x-k8s.io
        resources:
          - awsclusterroleidentities
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - infrastructure.cluster.x-k8s.io
        resources:
          - awsclusterstaticidentities
        verbs:
          - get
          - list
          - watch
  - namespacesFrom: identitySecretsNamespace
    rules:
      - apiGroups:
          - ""
        resources:
          - secrets
        verbs:
          - list
          - watch
  - namespacesFrom: watchNamespaces
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - cluster.x-k8s.io
        resources:
          - clusters
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - cluster.x-k8s.io
        resources:
          - machines
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - controlplane.cluster.x-k8s.io
        resources:
          - awsmanagedcontrolplanes
        verbs:
          - get
          - list
          - watch
          - patch
      - apiGroups:
          - controlplane.cluster.x-k8s.io
        resources:
          - awsmanagedcontrolplanes/status
        verbs:
          - patch
      - apiGroups:
          - infrastructure.cluster.x-k8s.io
        resources:
          - awsclusters
        verbs:
          - get
          - list
          - watch
          - patch
      - apiGroups:
          - infrastructure.cluster.x-k8s.io
        resources:
          - awsclusters/status
        verbs:
          - patch
presets: {}
