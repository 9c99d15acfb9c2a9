# The core of the cluster-id rule, with no webhook: see ../comparison.md.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: machine-cluster-id
spec:
  paramKind: {apiVersion: config.openshift.io/v1, kind: Infrastructure}
  matchConstraints:
    resourceRules:
      - {apiGroups: [machine.openshift.io], apiVersions: ["*"], resources: [machines], operations: [CREATE]}
  matchConditions:
    # It copies the label from the existing masters, and must be able to replace them.
    - name: not-the-control-plane-operator
      expression: >-
        request.userInfo.username !=
        'system:serviceaccount:openshift-machine-api:control-plane-machine-set-operator'
  validations:
    - expression: >-
        object.metadata.?labels[?'machine.openshift.io/cluster-api-cluster'].orValue(params.status.infrastructureName)
        == params.status.infrastructureName
      message: the cluster-api-cluster label must be this cluster's infrastructure name
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: machine-cluster-id
spec:
  policyName: machine-cluster-id
  paramRef: {name: cluster, parameterNotFoundAction: Allow}
  validationActions: [Deny]
