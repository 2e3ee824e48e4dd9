# promtool runs these on the rendered rules: npm run test:alerts -w packages/charts
rule_files: [rules.yaml]
tests:
  - name: a pause that is asked for and not complete alerts, and no other state does
    interval: 1m
    input_series:
      - series: deckhands_pause_duration_seconds{job="pause-handler",kind="PausePolicy",namespace="fleet",name="stuck",cause="spec.paused"}
        values: 0+60x20
      - series: deckhands_condition{job="pause-handler",kind="PausePolicy",namespace="fleet",name="stuck",type="Paused",status="False"}
        values: 1x20
      - series: deckhands_pause_duration_seconds{job="pause-handler",kind="ClusterPausePolicy",name="freeze",cause="spec.paused"}
        values: 0+60x20
      - series: deckhands_condition{job="pause-handler",kind="ClusterPausePolicy",name="freeze",type="Paused",status="True"}
        values: 1x20
      - series: deckhands_condition{job="pause-handler",kind="PausePolicy",namespace="fleet",name="idle",type="Paused",status="False"}
        values: 1x20
    alert_rule_test:
      - { alertname: PauseIncomplete, eval_time: 4m, exp_alerts: [] }
      - alertname: PauseIncomplete
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: warning, kind: PausePolicy, namespace: fleet, name: stuck }
            exp_annotations: { summary: PausePolicy stuck has a pause that is not complete. }
  - name: a pause alerts after a day, unless a window asks for it
    interval: 1m
    input_series:
      - series: deckhands_pause_duration_seconds{job="pause-handler",kind="ClusterPausePolicy",name="freeze",cause="spec.paused"}
        values: 86340+60x5
      - series: deckhands_pause_duration_seconds{job="pause-handler",kind="ClusterPausePolicy",name="holidays",cause="spec.windows"}
        values: 86340+60x5
    alert_rule_test:
      - { alertname: PauseTooLong, eval_time: 1m, exp_alerts: [] }
      - alertname: PauseTooLong
        eval_time: 2m
        exp_alerts:
          - exp_labels:
              { severity: warning, kind: ClusterPausePolicy, name: freeze, cause: spec.paused }
            exp_annotations:
              summary: ClusterPausePolicy freeze has been paused by spec.paused for 1d 0h 1m 0s.
  - name: a policy that goes from False to Unknown is still not ready
    interval: 1m
    input_series:
      - series: deckhands_condition{job="pause-handler",kind="PausePolicy",namespace="fleet",name="prod",type="Ready",status="False"}
        values: 1x9 stale
      - series: deckhands_condition{job="pause-handler",kind="PausePolicy",namespace="fleet",name="prod",type="Ready",status="Unknown"}
        values: _x10 1x10
      - series: deckhands_condition{job="hub-finalizer",kind="DeletionGuard",name="other",type="Ready",status="False"}
        values: 1x20
    alert_rule_test:
      - alertname: PausePolicyNotReady
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, kind: PausePolicy, namespace: fleet, name: prod }
            exp_annotations:
              summary: PausePolicy prod is not ready, so a pause may miss targets.
  - name: holds alert once they have been orphaned for a while
    interval: 1m
    input_series:
      - series: deckhands_pause_orphaned_holds{job="pause-handler",policy="PausePolicy/fleet/prod",kind="CronJob.batch"}
        values: 2x20
    alert_rule_test:
      - { alertname: PauseHoldsOrphaned, eval_time: 14m, exp_alerts: [] }
      - alertname: PauseHoldsOrphaned
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, policy: PausePolicy/fleet/prod, kind: CronJob.batch }
            exp_annotations:
              summary: PausePolicy/fleet/prod has gone, and left 2 CronJob.batch paused. See pause-handler list.
