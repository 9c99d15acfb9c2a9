groups:
  - name: clustermark
    rules:
      - alert: ClustermarkControllerDenied
        expr: sum(increase(clustermark_controller_denials_total[10m])) > 0
        labels: {severity: critical}
        annotations:
          summary: A controller's Machine was denied, so a set cannot scale or heal.
          description: Run `clustermark audit` to find the set and its repair.
      - alert: ClustermarkDown
        expr: absent(up{job="clustermark"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No clustermark server is up.
          description: People cannot create Machines, and controllers' Machines go unchecked. Run `clustermark doctor`.
      - alert: ClustermarkCertificateExpiring
        expr: min(clustermark_certificate_expiry_timestamp_seconds) - time() < 14 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The webhook's certificate expires within 14 days.
          description: Renew it; the server loads the new one by itself.
      - alert: ClustermarkReloadFailed
        expr: sum by (file) (increase(clustermark_reload_failures_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: The server refused a changed config or certificate, and would not start with it.
          description: Its log names the cause.
      - alert: ClustermarkStuckFinalizer
        expr: max(clustermark_audit_findings{rule="stuck-finalizer"}) > 0
        labels: {severity: warning}
        annotations:
          summary: An object has been terminating for over an hour.
          description: Run `clustermark audit` to find it, and `clustermark explain` on it.
      - alert: ClustermarkAuditFindings
        expr: max by (rule) (clustermark_audit_findings{severity="deny"}) > 0
        labels: {severity: warning}
        annotations:
          summary: Existing objects break a rule that denies new ones.
          description: Run `clustermark audit` for the repairs.
