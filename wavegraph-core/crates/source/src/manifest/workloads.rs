//! Objects that run pods.

use super::Object;
use crate::Node;

/// The `metadata` and `spec` of the pods that `object` runs.
pub fn pod_template(object: &Object) -> Option<&Node> {
    match object.kind() {
        "Pod" => Some(&object.node),
        "CronJob" => object.spec().at("jobTemplate.spec").get("template"),
        "Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet" | "Job" | "Rollout" => {
            object.spec().get("template")
        }
        _ => None,
    }
}
