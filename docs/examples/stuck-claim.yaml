apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: shop
  deletionTimestamp: "2026-06-01T09:00:00Z"
  finalizers: [kubernetes.io/pvc-protection]
---
apiVersion: v1
kind: Pod
metadata:
  name: db-0
  namespace: shop
  deletionTimestamp: "2026-06-01T09:00:30Z"
spec:
  nodeName: worker-b
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-b
status:
  conditions:
    - {type: Ready, status: Unknown}
