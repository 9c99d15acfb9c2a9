apiVersion: v2
name: clustermark
description: Keeps OpenShift's Machines from outliving their cluster or hanging in deletion.
type: application
version: 0.2.0
appVersion: 0.2.0
# matchConditions, which keep an outage from blocking controllers, need Kubernetes 1.28.
kubeVersion: ">=1.28.0-0"
