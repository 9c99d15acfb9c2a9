# What the ingress operator makes for ingresscontroller.yaml, in brief.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: router-shard
  namespace: openshift-ingress
  labels: {ingresscontroller.operator.openshift.io/owning-ingresscontroller: shard}
spec:
  selector: {matchLabels: {router: shard}}
  template:
    metadata: {labels: {router: shard}}
    spec: {containers: [{name: router, image: registry.invalid/router}]}
---
apiVersion: v1
kind: Service
metadata:
  name: router-shard
  namespace: openshift-ingress
  labels: {ingresscontroller.operator.openshift.io/owning-ingresscontroller: shard}
spec:
  selector: {router: shard}
  ports: [{port: 443}]
