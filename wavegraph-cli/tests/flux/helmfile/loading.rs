//! The keys, secrets and parts of a helmfile, and the limits on what it includes.

use wavegraph_testkit::Repo;

use super::alone;
use crate::fixture::*;

const TOYS: &str = "releases: [{name: toys, chart: charts/toys}]";
const TEXT: &str = "'ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]'";
const SWITCH: &str = "'ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:bool]'";

#[test]
fn a_key_that_helmfile_does_not_know_stops_it() {
    for (file, words) in [
        (
            TOYS.replace('}', ", skipCRDs: true}"),
            "it belongs in `helmDefaults`",
        ),
        (
            TOYS.replace('}', ", atomicTemplate: 'true'}"),
            "`atomicTemplate`",
        ),
        (
            format!("helmDefaults: {{disableValidationOnInstall: true}}\n{TOYS}"),
            "it belongs in a release",
        ),
        (format!("x-common: {{}}\n{TOYS}"), "`x-common`"),
    ] {
        alone("helmfile.yaml", &file)
            .wavegraph(&["check"])
            .exits(1)
            .says(words);
    }
    let repo = alone("helmfile.yaml", TOYS);
    repo.write(
        "helmfile/stages.yaml",
        "region: west\nreleases:\n  toys: {enabled: true}",
    );
    assert!(repo.check(&[]).faults().is_empty());
}

#[test]
fn a_later_part_replaces_the_releases_of_an_earlier_one() {
    let file = format!("{}\n---\n{TOYS}", TOYS.replace("toys", "shelf"));
    assert_eq!(alone("helmfile.yaml", &file).check(&[]).phases(), ["toys"]);
}

#[test]
fn secrets_have_keys_but_switch_nothing_on() {
    let repo = alone(
        "helmfile.yaml",
        &TOYS.replace('}', ", secrets: [private.yaml]}"),
    );
    repo.write(
        "private.yaml",
        format!("db: {{password: {TEXT}}}\nextra: {SWITCH}\nsops: {{mac: {TEXT}}}"),
    );
    let login = config_map(
        "shop/a",
        "key: {{ required \"a password\" .Values.db.password | quote }}",
    );
    repo.chart("toys", std::slice::from_ref(&login));
    let report = repo.check(&[]);
    assert!(report.faults().is_empty());
    assert_eq!(report.prerequisites(), ["Namespace/shop"]);
    let switched = format!("{{{{ if .Values.extra }}}}\n{}{{{{ end }}}}", widget("a"));
    let report = repo.chart("toys", &[login, switched]).check(&[]);
    assert_eq!(
        report.blind_in(&["toys"]).prerequisites(),
        ["Namespace/shop"]
    );
}

#[test]
fn an_environments_secrets_are_unknown_state_values() {
    let blind_spots = |release: &str| {
        let file = format!(
            "environments: {{default: {{secrets: [private.yaml]}}}}\n---\nreleases:\n- name: toys\n  chart: charts/toys\n  {release}\n"
        );
        let repo = alone("helmfile.yaml.gotmpl", &file);
        repo.write(
            "private.yaml",
            format!("token: {TEXT}\ntoys: {{enabled: {SWITCH}}}\nsops: {{}}"),
        );
        repo.check(&[]).blind_spots()
    };
    assert!(blind_spots("values: [{token: {{ quote .Values.token }} }]").is_empty());
    assert_eq!(blind_spots("condition: toys.enabled"), ["toys"]);
    assert_eq!(
        blind_spots("installed: {{ if .Values.toys.enabled }}true{{ end }}"),
        ["helmfile.yaml.gotmpl"]
    );
}

#[test]
fn hundreds_of_included_files_are_all_read() {
    let repo = alone("helmfile.yaml", "helmfiles: [teams/*/releases.yaml]");
    for team in 0..250 {
        let file = format!("releases: [{{name: t{team}, chart: ../../charts/empty}}]");
        repo.write(format!("teams/{team}/releases.yaml"), file);
    }
    let report = repo.chart("empty", &[]).check(&[]);
    assert_eq!((report.phases().len(), report.faults().len()), (250, 0));
}

#[test]
fn two_long_files_keep_their_order() {
    let repo = alone("helmfile.yaml", "helmfiles: [toys.yaml, shelf.yaml]");
    for last in ["toys", "shelf"] {
        let mut file = "releases:\n".to_owned();
        for number in 0..60 {
            file += &format!("- {{name: {last}{number}, chart: charts/empty}}\n");
        }
        file += &format!("- {{name: {last}, chart: charts/{last}}}\n");
        repo.write(format!("{last}.yaml"), file);
    }
    assert!(repo.chart("empty", &[]).check(&[]).faults().is_empty());
}

/// Each file includes the next, `times` times.
fn chain(key: &str, length: usize, times: usize) -> Repo {
    let repo = alone("helmfile.yaml", &format!("{key}: [0.yaml]\nreleases: []"));
    for link in 0..length {
        let next = vec![format!("{}.yaml", link + 1); times].join(", ");
        repo.write(format!("{link}.yaml"), format!("{key}: [{next}]"));
    }
    repo.write(format!("{length}.yaml"), "releases: []");
    repo
}

#[test]
fn each_limit_is_a_blind_spot_that_names_it() {
    let says = |repo: Repo, words| {
        repo.wavegraph(&["check", "--format", "json"])
            .says(words)
            .never_says("render-failure");
    };
    for key in ["bases", "helmfiles"] {
        says(chain(key, 25, 2), "more than 5000 files, the limit");
        says(chain(key, 40, 1), "more than 32 deep, the limit");
        let file = format!("{key}: [helmfile.yaml]\nreleases: []");
        says(
            alone("helmfile.yaml", &file),
            "helmfile.yaml includes itself",
        );
    }
    let many = chain("bases", 8, 2);
    many.write(
        "8.yaml",
        format!("releases: [{}]", "{name: a},".repeat(100)),
    );
    says(many, "more than 20000 releases, the limit");
    let large = chain("bases", 8, 2);
    large.write("8.yaml", format!("# {}\nreleases: []", "-".repeat(100_000)));
    says(large, "more than 16 MB of files, the limit");
    let listed = format!("bases: [{}]\nreleases: []", "a.gotmpl,".repeat(20));
    let costly = alone("helmfile.yaml", &listed);
    costly.write(
        "a.gotmpl",
        "{{ range 8 }}{{ $_ := repeat 30000000 `a` }}{{ end }}",
    );
    says(costly, "3 times the work that one may, the limit");
}
