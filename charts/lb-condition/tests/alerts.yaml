# promtool runs these on the rendered rules: npm run test:alerts -w packages/charts
rule_files: [rules.yaml]
tests:
  - name: an unhealthy load balancer alerts once, but not while its cluster is being deleted
    interval: 1m
    input_series:
      - series: deckhands_condition{job="lb-condition",pod="a",namespace="fleet",name="shop",type="LoadBalancerHealthy",status="False"}
        values: 1x8 stale
      - series: deckhands_condition{job="lb-condition",pod="b",namespace="fleet",name="shop",type="LoadBalancerHealthy",status="False"}
        values: _x8 1x20
      - series: deckhands_condition{job="lb-condition",namespace="fleet",name="well",type="LoadBalancerHealthy",status="True"}
        values: 1x20
      - series: deckhands_condition{job="lb-condition",namespace="fleet",name="old",type="LoadBalancerHealthy",status="False"}
        values: 1x20
      - series: deckhands_condition{job="lb-condition",namespace="fleet",name="old",type="LoadBalancersReleased",status="False"}
        values: 1x20
      - series: deckhands_condition{job="lb-condition",namespace="fleet",name="denied",type="LoadBalancerHealthy",status="Unknown"}
        values: 1x20
    alert_rule_test:
      - { alertname: LoadBalancerUnhealthy, eval_time: 14m, exp_alerts: [] }
      - alertname: LoadBalancerUnhealthy
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: fleet, name: shop }
            exp_annotations:
              summary: The API load balancer of AWSCluster fleet/shop is unhealthy.
      - alertname: LoadBalancerUnknown
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: fleet, name: denied }
            exp_annotations:
              summary: The load balancers of cluster fleet/denied cannot be checked.
  - name: lost redundancy alerts, but a rollout, a new cluster and a dead API do not
    interval: 1m
    input_series:
      - series: deckhands_load_balancer_targets_healthy{job="lb-condition",namespace="fleet",name="shop",load_balancer="api"}
        values: 1x30
      - series: deckhands_load_balancer_targets_wanted{job="lb-condition",namespace="fleet",name="shop",load_balancer="api"}
        values: 3x30
      - series: deckhands_load_balancer_targets_healthy{job="lb-condition",namespace="fleet",name="surge",load_balancer="api"}
        values: 3x5 4 3x5 4 3x20
      - series: deckhands_load_balancer_targets_wanted{job="lb-condition",namespace="fleet",name="surge",load_balancer="api"}
        values: 3x30
      - series: deckhands_load_balancer_targets_healthy{job="lb-condition",namespace="fleet",name="no-surge",load_balancer="api"}
        values: 2x8 3 2x8 3 2x12
      - series: deckhands_load_balancer_targets_wanted{job="lb-condition",namespace="fleet",name="no-surge",load_balancer="api"}
        values: 2x7 3 3 2x7 3 3 2x12
      - series: deckhands_load_balancer_targets_healthy{job="lb-condition",namespace="fleet",name="new",load_balancer="api"}
        values: 1x4 2x4 3x22
      - series: deckhands_load_balancer_targets_wanted{job="lb-condition",namespace="fleet",name="new",load_balancer="api"}
        values: 3x30
      - series: deckhands_load_balancer_targets_healthy{job="lb-condition",namespace="fleet",name="dead",load_balancer="api"}
        values: 0x30
      - series: deckhands_load_balancer_targets_wanted{job="lb-condition",namespace="fleet",name="dead",load_balancer="api"}
        values: 3x30
    alert_rule_test:
      - { alertname: LoadBalancerDegraded, eval_time: 14m, exp_alerts: [] }
      - alertname: LoadBalancerDegraded
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: fleet, name: shop, load_balancer: api }
            exp_annotations:
              summary: AWSCluster fleet/shop has lost redundancy, with only 1 healthy behind api.
  - name: leftovers alert only when they last
    interval: 1m
    input_series:
      - series: deckhands_load_balancer_leftovers{job="lb-condition",namespace="fleet",name="shop",account="123456789012",region="eu-west-1"}
        values: 2x40
      - series: deckhands_load_balancer_leftovers{job="lb-condition",namespace="fleet",name="tidy",account="123456789012",region="eu-west-1"}
        values: 2x5 0x35
    alert_rule_test:
      - { alertname: LoadBalancerLeaked, eval_time: 29m, exp_alerts: [] }
      - alertname: LoadBalancerLeaked
        eval_time: 30m
        exp_alerts:
          - exp_labels:
              {
                severity: warning,
                namespace: fleet,
                name: shop,
                account: '123456789012',
                region: eu-west-1,
              }
            exp_annotations:
              summary: The deleted cluster fleet/shop still has 2 load balancing resources in 123456789012, eu-west-1.
