apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: one-off
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: demo-x7k2p
spec:
  providerSpec:
    value:
      kind: GCPMachineProviderSpec
      projectID: demo-project
      zone: us-central1-a
