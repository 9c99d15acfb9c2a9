# What `preset: IngressController` means to the server, so that the chart can grant its rights.
parent: {apiVersion: operator.openshift.io/v1, kind: IngressController, namespace: openshift-ingress-operator}
children:
  - {apiVersion: apps/v1, kind: Deployment, namespace: openshift-ingress}
  - {apiVersion: v1, kind: Service, namespace: openshift-ingress}
  - {apiVersion: ingress.operator.openshift.io/v1, kind: DNSRecord, namespace: openshift-ingress-operator}
