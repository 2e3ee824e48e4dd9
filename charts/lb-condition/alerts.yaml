# Prometheus rules. The chart replaces $JOB with the name of the release's Service.
- alert: LoadBalancerUnhealthy
  # A cluster that is being deleted has LoadBalancersReleased, and is expected to be unhealthy.
  expr: >-
    max by (namespace, name) (deckhands_condition{job="$JOB", type="LoadBalancerHealthy", status="False"})
    unless on (namespace, name) deckhands_condition{job="$JOB", type="LoadBalancersReleased"}
  # A new cluster is unhealthy until its first control-plane machine is up.
  for: 15m
  labels: { severity: critical }
  annotations:
    summary: The API load balancer of AWSCluster {{ $labels.namespace }}/{{ $labels.name }} is unhealthy.
- alert: LoadBalancerDegraded
  # A routine rollout lowers the wanted count, or leaves enough healthy. With none, the alert above fires.
  expr: >-
    0 < max by (namespace, name, load_balancer) (deckhands_load_balancer_targets_healthy{job="$JOB"})
    < max by (namespace, name, load_balancer) (deckhands_load_balancer_targets_wanted{job="$JOB"})
  # A new control plane gains its members one at a time.
  for: 15m
  labels: { severity: warning }
  annotations:
    summary: AWSCluster {{ $labels.namespace }}/{{ $labels.name }} has lost redundancy, with only {{ $value }} healthy behind {{ $labels.load_balancer }}.
- alert: LoadBalancerUnknown
  expr: max by (namespace, name) (deckhands_condition{job="$JOB", status="Unknown"})
  for: 15m
  labels: { severity: warning }
  annotations:
    summary: The load balancers of cluster {{ $labels.namespace }}/{{ $labels.name }} cannot be checked.
- alert: LoadBalancerLeaked
  expr: max by (namespace, name, account, region) (deckhands_load_balancer_leftovers{job="$JOB"}) > 0
  for: 30m
  labels: { severity: warning }
  annotations:
    summary: The deleted cluster {{ $labels.namespace }}/{{ $labels.name }} still has {{ $value }} load balancing resources in {{ $labels.account }}, {{ $labels.region }}.
