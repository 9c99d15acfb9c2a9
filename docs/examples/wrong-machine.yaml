apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-x7k2p-worker-a
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: demo-x7k2p-invalid
spec:
  providerSpec:
    value:
      kind: GCPMachineProviderSpec
      projectID: demo-project
      zone: us-central1-a
