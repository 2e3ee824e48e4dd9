# Generated from the operator and settings.yaml by `npm run generate -w packages/charts`.
flags:
  logLevel: --log-level
  watchNamespaces: --namespace
  watchFilter: --watch-filter
  helmNamespaces: --helm-namespace
files: {}
aggregationLabel: deckhands.dev/aggregate-to-status-aggregator
hasRelease: false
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
          - config.openshift.io
        resources:
          - clusteroperators
        verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
      - apiGroups:
          - config.openshift.io
        resources:
          - clusteroperators/status
        verbs:
          - patch
      - apiGroups:
          - deckhands.dev
        resources:
          - clusterstatusaggregates
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - deckhands.dev
        resources:
          - clusterstatusaggregates/finalizers
        verbs:
          - update
      - apiGroups:
          - deckhands.dev
        resources:
          - clusterstatusaggregates/status
        verbs:
          - patch
      - apiGroups:
          - deckhands.dev
        resources:
          - statusaggregates
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - deckhands.dev
        resources:
          - statusaggregates/status
        verbs:
          - patch
  - namespacesFrom: helmNamespaces
    rules:
      - apiGroups:
          - ""
        resources:
          - secrets
        verbs:
          - list
          - watch
limitedRights:
  - namespacesFrom: helmNamespaces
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
          - deckhands.dev
        resources:
          - statusaggregates
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - deckhands.dev
        resources:
          - statusaggregates/status
        verbs:
          - patch
presets:
  workloads:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - ""
          resources:
            - persistentvolumeclaims
            - pods
            - services
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - apps
          resources:
            - daemonsets
            - deployments
            - replicasets
            - statefulsets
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
  configuration:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - ""
          resources:
            - configmaps
            - limitranges
            - resourcequotas
            - serviceaccounts
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - autoscaling
          resources:
            - horizontalpodautoscalers
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - networking.k8s.io
          resources:
            - networkpolicies
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - policy
          resources:
            - poddisruptionbudgets
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - rbac.authorization.k8s.io
          resources:
            - rolebindings
            - roles
          verbs:
            - get
            - list
            - watch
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
            - admissionregistration.k8s.io
          resources:
            - mutatingwebhookconfigurations
            - validatingadmissionpolicies
            - validatingadmissionpolicybindings
            - validatingwebhookconfigurations
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - networking.k8s.io
          resources:
            - ingressclasses
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - rbac.authorization.k8s.io
          resources:
            - clusterrolebindings
            - clusterroles
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - scheduling.k8s.io
          resources:
            - priorityclasses
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - storage.k8s.io
          resources:
            - csidrivers
            - storageclasses
          verbs:
            - get
            - list
            - watch
  cluster:
    - rules:
        - apiGroups:
            - ""
          resources:
            - nodes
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
            - apiregistration.k8s.io
          resources:
            - apiservices
          verbs:
            - get
            - list
            - watch
  flux:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - kustomize.toolkit.fluxcd.io
          resources:
            - kustomizations
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - helm.toolkit.fluxcd.io
          resources:
            - helmreleases
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - source.toolkit.fluxcd.io
          resources:
            - buckets
            - externalartifacts
            - gitrepositories
            - helmcharts
            - helmrepositories
            - ocirepositories
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - image.toolkit.fluxcd.io
          resources:
            - imagepolicies
            - imagerepositories
            - imageupdateautomations
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - notification.toolkit.fluxcd.io
          resources:
            - alerts
            - providers
            - receivers
          verbs:
            - get
            - list
            - watch
  argo-cd:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - argoproj.io
          resources:
            - applications
            - applicationsets
            - appprojects
          verbs:
            - get
            - list
            - watch
  argo-rollouts:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - argoproj.io
          resources:
            - analysisruns
            - analysistemplates
            - experiments
            - rollouts
          verbs:
            - get
            - list
            - watch
    - rules:
        - apiGroups:
            - argoproj.io
          resources:
            - clusteranalysistemplates
          verbs:
            - get
            - list
            - watch
  argo-workflows:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - argoproj.io
          resources:
            - cronworkflows
            - workflows
            - workflowtemplates
          verbs:
            - get
            - list
            - watch
    - rules:
        - apiGroups:
            - argoproj.io
          resources:
            - clusterworkflowtemplates
          verbs:
            - get
            - list
            - watch
  flagger:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - flagger.app
          resources:
            - alertproviders
            - canaries
            - metrictemplates
          verbs:
            - get
            - list
            - watch
  cert-manager:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - cert-manager.io
          resources:
            - certificaterequests
            - certificates
            - issuers
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - acme.cert-manager.io
          resources:
            - challenges
            - orders
          verbs:
            - get
            - list
            - watch
    - rules:
        - apiGroups:
            - cert-manager.io
          resources:
            - clusterissuers
          verbs:
            - get
            - list
            - watch
  gateway-api:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - gateway.networking.k8s.io
          resources:
            - backendtlspolicies
            - gateways
            - grpcroutes
            - httproutes
            - referencegrants
            - tcproutes
            - tlsroutes
            - udproutes
          verbs:
            - get
            - list
            - watch
    - rules:
        - apiGroups:
            - gateway.networking.k8s.io
          resources:
            - gatewayclasses
          verbs:
            - get
            - list
            - watch
  crossplane:
    - rules:
        - apiGroups:
            - pkg.crossplane.io
          resources:
            - configurationrevisions
            - configurations
            - deploymentruntimeconfigs
            - functionrevisions
            - functions
            - providerrevisions
            - providers
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - apiextensions.crossplane.io
          resources:
            - compositeresourcedefinitions
            - compositions
            - environmentconfigs
          verbs:
            - get
            - list
            - watch
  cluster-api:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - cluster.x-k8s.io
          resources:
            - clusterclasses
            - clusters
            - machinedeployments
            - machinehealthchecks
            - machinepools
            - machines
            - machinesets
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - controlplane.cluster.x-k8s.io
          resources:
            - kubeadmcontrolplanes
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - addons.cluster.x-k8s.io
          resources:
            - clusterresourcesets
          verbs:
            - get
            - list
            - watch
  keda:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - keda.sh
          resources:
            - scaledjobs
            - scaledobjects
            - triggerauthentications
          verbs:
            - get
            - list
            - watch
    - rules:
        - apiGroups:
            - keda.sh
          resources:
            - clustertriggerauthentications
          verbs:
            - get
            - list
            - watch
  karpenter:
    - rules:
        - apiGroups:
            - karpenter.sh
          resources:
            - nodeclaims
            - nodepools
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - karpenter.k8s.aws
          resources:
            - ec2nodeclasses
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - karpenter.azure.com
          resources:
            - aksnodeclasses
          verbs:
            - get
            - list
            - watch
  external-secrets:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - external-secrets.io
          resources:
            - externalsecrets
            - pushsecrets
            - secretstores
          verbs:
            - get
            - list
            - watch
    - rules:
        - apiGroups:
            - external-secrets.io
          resources:
            - clusterexternalsecrets
            - clustersecretstores
          verbs:
            - get
            - list
            - watch
  sealed-secrets:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - bitnami.com
          resources:
            - sealedsecrets
          verbs:
            - get
            - list
            - watch
  prometheus-operator:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - monitoring.coreos.com
          resources:
            - alertmanagerconfigs
            - alertmanagers
            - podmonitors
            - probes
            - prometheusagents
            - prometheuses
            - prometheusrules
            - scrapeconfigs
            - servicemonitors
            - thanosrulers
          verbs:
            - get
            - list
            - watch
  cloudnative-pg:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - postgresql.cnpg.io
          resources:
            - backups
            - clusters
            - databases
            - poolers
            - publications
            - scheduledbackups
            - subscriptions
          verbs:
            - get
            - list
            - watch
  strimzi:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - kafka.strimzi.io
          resources:
            - kafkabridges
            - kafkaconnectors
            - kafkaconnects
            - kafkamirrormaker2s
            - kafkanodepools
            - kafkarebalances
            - kafkas
            - kafkatopics
            - kafkausers
          verbs:
            - get
            - list
            - watch
  knative:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - serving.knative.dev
          resources:
            - configurations
            - domainmappings
            - revisions
            - routes
            - services
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - eventing.knative.dev
          resources:
            - brokers
            - triggers
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - messaging.knative.dev
          resources:
            - channels
            - subscriptions
          verbs:
            - get
            - list
            - watch
  kserve:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - serving.kserve.io
          resources:
            - inferencegraphs
            - inferenceservices
            - llminferenceservices
            - servingruntimes
            - trainedmodels
          verbs:
            - get
            - list
            - watch
    - rules:
        - apiGroups:
            - serving.kserve.io
          resources:
            - clusterservingruntimes
          verbs:
            - get
            - list
            - watch
  olm:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - operators.coreos.com
          resources:
            - catalogsources
            - clusterserviceversions
            - installplans
            - operatorgroups
            - subscriptions
          verbs:
            - get
            - list
            - watch
    - rules:
        - apiGroups:
            - olm.operatorframework.io
          resources:
            - clustercatalogs
            - clusterextensions
          verbs:
            - get
            - list
            - watch
  openshift:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - apps.openshift.io
          resources:
            - deploymentconfigs
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - build.openshift.io
          resources:
            - buildconfigs
            - builds
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - image.openshift.io
          resources:
            - imagestreams
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - route.openshift.io
          resources:
            - routes
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - operator.openshift.io
          resources:
            - ingresscontrollers
          verbs:
            - get
            - list
            - watch
    - rules:
        - apiGroups:
            - config.openshift.io
          resources:
            - clusterversions
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - machineconfiguration.openshift.io
          resources:
            - machineconfigpools
          verbs:
            - get
            - list
            - watch
  kubevirt:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - kubevirt.io
          resources:
            - kubevirts
            - virtualmachineinstances
            - virtualmachines
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - cdi.kubevirt.io
          resources:
            - datavolumes
          verbs:
            - get
            - list
            - watch
  kyverno:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - kyverno.io
          resources:
            - cleanuppolicies
            - policies
            - policyexceptions
          verbs:
            - get
            - list
            - watch
    - rules:
        - apiGroups:
            - kyverno.io
          resources:
            - clustercleanuppolicies
            - clusterpolicies
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - policies.kyverno.io
          resources:
            - generatingpolicies
            - imagevalidatingpolicies
            - mutatingpolicies
            - validatingpolicies
          verbs:
            - get
            - list
            - watch
  elastic:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - elasticsearch.k8s.elastic.co
          resources:
            - elasticsearches
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - kibana.k8s.elastic.co
          resources:
            - kibanas
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - apm.k8s.elastic.co
          resources:
            - apmservers
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - beat.k8s.elastic.co
          resources:
            - beats
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - agent.k8s.elastic.co
          resources:
            - agents
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - logstash.k8s.elastic.co
          resources:
            - logstashes
          verbs:
            - get
            - list
            - watch
  rook:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - ceph.rook.io
          resources:
            - cephblockpools
            - cephclusters
            - cephfilesystems
            - cephnfses
            - cephobjectstores
            - cephobjectstoreusers
          verbs:
            - get
            - list
            - watch
  rabbitmq:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - rabbitmq.com
          resources:
            - bindings
            - exchanges
            - federations
            - permissions
            - policies
            - queues
            - rabbitmqclusters
            - shovels
            - users
            - vhosts
          verbs:
            - get
            - list
            - watch
  open-cluster-management:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - addon.open-cluster-management.io
          resources:
            - managedclusteraddons
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - cluster.open-cluster-management.io
          resources:
            - placements
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - policy.open-cluster-management.io
          resources:
            - configurationpolicies
            - operatorpolicies
            - policies
            - policysets
          verbs:
            - get
            - list
            - watch
    - rules:
        - apiGroups:
            - cluster.open-cluster-management.io
          resources:
            - managedclusters
          verbs:
            - get
            - list
            - watch
