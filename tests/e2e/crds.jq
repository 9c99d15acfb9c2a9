# Turns each line of kinds.txt (group, version, kind, scope) into a CRD that accepts any fields.
split(" ") as [$group, $version, $kind, $scope]
| ($kind | ascii_downcase + "s") as $plural
| {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: {name: "\($plural).\($group)", annotations: {"api-approved.kubernetes.io": "unapproved"}},
    spec: {
      $group,
      $scope,
      names: {$kind, $plural},
      versions: [{
        name: $version,
        served: true,
        storage: true,
        subresources: ({status: {}} + if $kind == "MachineSet" then
          {scale: {specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas"}}
        else {} end),
        schema: {openAPIV3Schema: {type: "object", "x-kubernetes-preserve-unknown-fields": true}}
      }]
    }
  }
