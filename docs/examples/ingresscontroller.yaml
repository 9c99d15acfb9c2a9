apiVersion: operator.openshift.io/v1
kind: IngressController
metadata:
  name: shard
  namespace: openshift-ingress-operator
spec:
  domain: shard.example.com
