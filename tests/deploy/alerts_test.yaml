# A healthy server for two hours, and then one of each fault.
rule_files: [../../deploy/chart/files/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="clustermark"}', values: 1+0x120 0+0x120}
      - {series: clustermark_controller_denials_total, values: 0+0x120 1+1x120}
      - {series: 'clustermark_reload_failures_total{file="config"}', values: 0+0x200 1+0x40}
      - {series: clustermark_certificate_expiry_timestamp_seconds, values: 9000000+0x120 90000+0x120}
      - {series: 'clustermark_audit_findings{rule="stuck-finalizer",severity="warn"}', values: 0+0x120 1+0x120}
      - {series: 'clustermark_audit_findings{rule="cluster-id",severity="deny"}', values: 0+0x120 1+0x120}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 110m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 230m
        exp_samples:
          - {labels: '{alertname="ClustermarkAuditFindings"}', value: 1}
          - {labels: '{alertname="ClustermarkCertificateExpiring"}', value: 1}
          - {labels: '{alertname="ClustermarkControllerDenied"}', value: 1}
          - {labels: '{alertname="ClustermarkDown"}', value: 1}
          - {labels: '{alertname="ClustermarkReloadFailed"}', value: 1}
          - {labels: '{alertname="ClustermarkStuckFinalizer"}', value: 1}
