# Generated from the operator and settings.yaml by `npm run generate -w packages/charts`.
flags:
  logLevel: --log-level
  leaseNamespace: --lease-namespace
  nhcNamespace: --nhc-namespace
files: {}
aggregationLabel: rbac.ext-remediation/aggregate-to-ext-remediation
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
          - nodes
        verbs:
          - get
          - list
          - watch
          - patch
      - apiGroups:
          - admissionregistration.k8s.io
        resources:
          - validatingwebhookconfigurations
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - config.openshift.io
        resources:
          - clusterversions
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - config.openshift.io
        resources:
          - infrastructures
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        resourceNames:
          - e1f13584.medik8s.io
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - deckhands.dev
        resources:
          - nodeactions
        verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
      - apiGroups:
          - deckhands.dev
        resources:
          - nodeactions/status
        verbs:
          - patch
      - apiGroups:
          - deckhands.dev
        resources:
          - remediationrecords
        verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
      - apiGroups:
          - machine.openshift.io
        resources:
          - machinehealthchecks
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - machine.openshift.io
        resources:
          - machines
        verbs:
          - get
      - apiGroups:
          - rbac.authorization.k8s.io
        resources:
          - clusterrolebindings
        resourceNames:
          - node-healthcheck-operator-aggregation
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - remediation.medik8s.io
        resources:
          - nodehealthchecks
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - remediation.medik8s.io
        resources:
          - nodehealthchecks/status
        verbs:
          - patch
  - namespacesFrom: leaseNamespace
    rules:
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
presets:
  nodeActions:
    - rules:
        - apiGroups:
            - deckhands.dev
          resources:
            - nodeactiontemplates
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - ""
          resources:
            - pods
          verbs:
            - list
        - apiGroups:
            - ""
          resources:
            - pods/eviction
          verbs:
            - create
        - apiGroups:
            - ""
          resources:
            - nodes
          verbs:
            - delete
  openshift:
    - namespace: openshift-etcd
      rules:
        - apiGroups:
            - policy
          resources:
            - poddisruptionbudgets
          verbs:
            - list
        - apiGroups:
            - ""
          resources:
            - pods
          verbs:
            - list
