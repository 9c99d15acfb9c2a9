apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata:
  name: cluster
spec: {}
status:
  infrastructureName: demo-x7k2p
  platformStatus:
    type: GCP
    gcp: {projectID: demo-project, region: us-central1}
