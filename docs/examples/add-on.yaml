# An ACM add-on whose managed cluster is gone, so that nothing will clear its finalizer.
apiVersion: v1
kind: Namespace
metadata: {name: spoke}
---
apiVersion: addon.open-cluster-management.io/v1alpha1
kind: ManagedClusterAddOn
metadata:
  name: policies
  namespace: spoke
  finalizers: [addon.open-cluster-management.io/addon-pre-delete]
