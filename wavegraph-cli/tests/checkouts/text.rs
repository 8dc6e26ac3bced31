//! Files in UTF-16, as Windows' tools write them.

use wavegraph_testkit::Repo;

#[test]
fn learning_a_chart_takes_values_in_utf_16() {
    let repo = Repo::txtar(
        "-- web/Chart.yaml --
{apiVersion: v2, name: web, version: 1.0.0}
-- web/templates/namespace.yaml --
{apiVersion: v1, kind: Namespace, metadata: {name: {{ .Values.site }} } }",
    );
    let units = "\u{feff}site: north\r\n".encode_utf16();
    repo.write(
        "site.yaml",
        units.flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    repo.wavegraph(&["catalog", "learn", "web", "--values", "site.yaml"])
        .success()
        .says("name: north");
}
