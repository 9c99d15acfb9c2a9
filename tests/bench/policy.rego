# clustermark's rules and edits for Machines, for OPA. It leaves out the config, exemptions, logs
# and metrics, so OPA has the lighter job.
package clustermark

id := "prod-x7k2p"

label := "machine.openshift.io/cluster-api-cluster"

mark := "kubernetes-io-cluster-prod-x7k2p"

machine := input.request.object

spec := machine.spec.providerSpec.value

wrong_id(subject) := {message} if {
	found := object.get(subject, ["metadata", "labels", label], null)
	found != id
	message := sprintf("[cluster-id] the label %s is %v, but this cluster's id is %s", [label, found, id])
} else := set()

foreign(subject) := {sprintf("[foreign-owner] %s names another cluster", [key]) |
	some key, "owned" in subject.spec.providerSpec.value.labels
	startswith(key, "kubernetes-io-cluster-")
	key != mark
} | {sprintf("[foreign-owner] %s names another cluster", [tag.name]) |
	some tag in subject.spec.providerSpec.value.tags
	tag.name == "KubernetesCluster"
	tag.value != id
}

faults(subject) := wrong_id(subject) | foreign(subject)

default old_faults := set()

old_faults := faults(input.request.oldObject) if input.request.operation == "UPDATE"

default denials := set()

denials := faults(machine) - old_faults if spec.kind != "BareMetalMachineProviderSpec"

warnings contains "[destroy-blocker] deletionProtection is true" if spec.deletionProtection

warnings contains "[destroy-blocker] a disk outlives its Machine" if {
	some disk in spec.disks
	not disk.autoDelete
}

review(response) := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": object.union({"uid": input.request.uid}, response),
}

validate := review({"allowed": true, "warnings": warnings}) if {
	count(denials) == 0
} else := review({"allowed": false, "status": {"code": 403, "message": concat("\n", denials)}})

creating if input.request.operation == "CREATE"

worker if not machine.metadata.labels["machine.openshift.io/cluster-api-machine-role"] == "master"

add(path, value) := {"op": "add", "path": path, "value": value}

edits contains add("/metadata/labels/machine.openshift.io~1cluster-api-cluster", id) if {
	creating
	not machine.metadata.labels[label]
}

edits contains add(concat("", ["/metadata/labels/", mark]), "owned") if {
	creating
	not machine.metadata.labels[mark]
}

edits contains add("/spec/providerSpec/value/labels", {mark: "owned"}) if {
	creating
	worker
	spec.kind == "GCPMachineProviderSpec"
}

edits contains edit if {
	creating
	worker
	spec.kind == "OpenstackProviderSpec"
	some edit in [
		add("/spec/providerSpec/value/serverMetadata", {"openshiftClusterID": id}),
		add("/spec/providerSpec/value/tags", [concat("=", ["openshiftClusterID", id])]),
	]
}

mutate := review({"allowed": true}) if {
	count(edits) == 0
} else := review({"allowed": true, "patchType": "JSONPatch", "patch": base64.encode(json.marshal(edits))})

# For `opa eval` on files: a List or one object as the input, or a folder as the data.
listed := count([item | some item in object.get(input, "items", [input]); count(faults(item)) == 0])
