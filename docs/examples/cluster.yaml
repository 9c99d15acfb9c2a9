# A small cluster on AWS, as `oc get infrastructure,machines,pv -A -o yaml` would show it.
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata: {name: cluster}
status:
  infrastructureName: demo-x7k2p
  platformStatus: {type: AWS, aws: {region: us-east-2}}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-x7k2p-worker-a
  namespace: openshift-machine-api
  labels: {machine.openshift.io/cluster-api-cluster: demo-x7k2p}
spec: {providerID: "aws:///us-east-2a/i-0a1b2c3d"}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: orders
  annotations: {pv.kubernetes.io/provisioned-by: ebs.csi.aws.com}
spec:
  persistentVolumeReclaimPolicy: Delete
  csi: {driver: ebs.csi.aws.com, volumeHandle: vol-0e4f5a6b}
