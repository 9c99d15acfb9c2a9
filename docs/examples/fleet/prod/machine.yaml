apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: bastion
  labels:
    machine.openshift.io/cluster-api-cluster: prod-b2c8d
