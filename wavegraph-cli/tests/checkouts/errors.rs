//! `Loader::try_load` says where a fault lies, and what caused it.

use std::error::Error;
use std::io;

use wavegraph_core::Loader;

#[test]
fn a_fault_in_the_config_or_the_catalog_has_its_line() {
    let catalog = "version: 1\ncharts:\n- name: a\n  rules:\n  - {}\n  - needs: [Secret/a/b]\n";
    for (config, place, message) in [
        ("roots: [", "wavegraph.yaml:2", "wavegraph.yaml:2: "),
        ("\ncomplete: 7", "wavegraph.yaml:3", "expected a boolean"),
        (
            "roots:\n- path: a\n  valueFile: []",
            "wavegraph.yaml:4",
            "roots[0]: unknown key `valueFile`; did you mean `valueFiles`?",
        ),
        (
            "versions: {zzz: '1'}",
            "wavegraph.yaml:2",
            "versions: unknown key `zzz`, expected one of `argocd`, `flux`, `helm`",
        ),
        ("roots:\n- path: gone", "wavegraph.yaml:3", "does not exist"),
        ("repos:\n  a: ../b", "wavegraph.yaml:3", "lies outside"),
        (
            "catalog:\n- gone.yaml",
            "wavegraph.yaml:3",
            "does not exist",
        ),
        (
            "catalog: [mine.yaml]",
            "mine.yaml:6",
            "belong to one of a rule's `objects`",
        ),
    ] {
        let config = format!("version: 1\n{config}");
        let loader = Loader::from_files([("wavegraph.yaml", &*config), ("mine.yaml", catalog)]);
        let error = loader.try_load().err().unwrap();
        assert_eq!(error.location().unwrap().to_string(), place, "{config}");
        assert!(error.to_string().contains(message), "{error}");
        assert_eq!(loader.load().err().unwrap().to_string(), error.to_string());
    }
}

#[test]
fn a_missing_repository_has_the_systems_error_as_its_source() {
    let scratch = tempfile::tempdir().unwrap();
    let error = Loader::new(scratch.path().join("gone"))
        .try_load()
        .err()
        .unwrap();
    let source = error.source().unwrap().downcast_ref::<io::Error>();
    assert_eq!(source.unwrap().kind(), io::ErrorKind::NotFound);
}
