//! The finer points of what an AppProject permits.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

const OPEN: [(&str, &str); 3] = [
    ("sourceRepos", "['*']"),
    ("destinations", "[{server: '*', namespace: '*'}]"),
    ("clusterResourceWhitelist", "[{group: '*', kind: '*'}]"),
];

/// A project that permits all but what `spec` narrows.
fn project(name: &str, spec: &str) -> String {
    let mut text = format!("  namespace: argocd\nspec:\n  {spec}");
    for (key, value) in OPEN.iter().filter(|(key, _)| !spec.contains(key)) {
        text += &format!("\n  {key}: {value}");
    }
    object("argoproj.io/v1alpha1", "AppProject", name, &text)
}

/// `user` is in the project `team`, and the root applies `others` too.
fn team(spec: &str, others: &[String]) -> Repo {
    let member = app("user").replace("project: default", "project: team");
    platform(&[
        (
            "root",
            &[project("team", spec), in_wave(member, 1), others.concat()],
        ),
        ("user", &[config_map("plain")]),
    ])
}

fn is_denied(repo: &Repo) -> bool {
    !repo
        .check(&[])
        .find("blocked project-denied user")
        .is_empty()
}

fn secret(kind: &str, data: &str) -> String {
    let rest = format!(
        "  namespace: argocd\n  labels: {{argocd.argoproj.io/secret-type: {kind}}}\nstringData: {{{data}}}"
    );
    object("v1", "Secret", kind, &rest)
}

/// The answers are those of Go's URL parser and gobwas/glob 0.2.3.
#[test]
fn a_source_pattern_is_a_url_first_and_then_a_glob() {
    for (pattern, permits) in [
        ("https://git.example/*", false),
        ("https://git.example/**", true),
        ("https://git.example/te**", true),
        ("https://*.example/*/*", true),
        ("https://git.example/team/**/infra", true),
        ("**/infra", true),
        ("*git.example*", false),
        ("HTTPS://git.example/Team/*.git", true),
        ("https://git.example/tea[a-z]/*", true),
        ("https://git.example/tea[!m]/*", false),
        ("https://git.example/{team,other}/*", false),
        ("*://git.example/**", false),
        ("https://git.example/team/infra/", false),
        ("git@git.example:team/*", false),
        ("!https://git.example/*", true),
        ("!https://git.example/**", false),
        ("${REPOSITORY}", true),
    ] {
        assert_eq!(
            is_denied(&team(&format!("sourceRepos: ['{pattern}']"), &[])),
            !permits,
            "{pattern}"
        );
    }
    team("sourceRepos: ['https://git.example/*']", &[])
        .wavegraph(&["check"])
        .says("write `**`");
}

#[test]
fn a_scoped_repository_adds_its_own_url_alone() {
    let denied = |other: String| is_denied(&team("sourceRepos: []", &[other]));
    assert!(!denied(secret(
        "repository",
        &format!("project: team, url: '{URL}.git'")
    )));
    assert!(denied(secret(
        "repository",
        "project: team, url: 'https://git.example/other'"
    )));
    assert!(denied(secret(
        "repository",
        &format!("project: other, url: '{URL}'")
    )));
    assert!(!denied(secret(
        "repository",
        &format!("project: '${{PROJECT}}', url: '{URL}'")
    )));
    let sealed = "spec: {encryptedData: {project: AgA, url: AgB}, \
        template: {metadata: {labels: {argocd.argoproj.io/secret-type: repository}}}}";
    assert!(!denied(object(
        "bitnami.com/v1alpha1",
        "SealedSecret",
        "private",
        sealed
    )));
}

#[test]
fn a_scoped_cluster_adds_its_namespaces_and_may_be_required() {
    let denied = |spec: &str, scope: &str| {
        let own = secret(
            "cluster",
            &format!("name: in-cluster, server: 'https://kubernetes.default.svc', {scope}"),
        );
        is_denied(&team(spec, &[own]))
    };
    assert!(!denied("destinations: []", "project: team"));
    assert!(!denied(
        "destinations: []",
        "project: team, namespaces: 'other,user'"
    ));
    assert!(denied(
        "destinations: []",
        "project: team, namespaces: other"
    ));
    assert!(denied("destinations: []", "project: other"));
    assert!(denied(
        "destinations: [{server: '*', namespace: '!user'}]",
        "project: team"
    ));
    assert!(!denied(
        "permitOnlyProjectScopedClusters: true",
        "project: team"
    ));
    assert!(denied("permitOnlyProjectScopedClusters: true", ""));
}

#[test]
fn a_rule_names_objects_only_of_cluster_scoped_kinds() {
    let with_crd = |spec| {
        let repo = team(spec, &[]);
        repo.write("user/crd.yaml", crd());
        repo
    };
    let named = "clusterResourceWhitelist: [{group: '', kind: Namespace}, {group: '*', kind: '*', name: 'yoyos.*'}]";
    assert!(is_denied(&with_crd(named)));
    assert!(!is_denied(with_crd(named).replace(
        "root/all.yaml",
        "yoyos",
        "kites"
    )));
    assert!(!is_denied(with_crd(named).write(
        "wavegraph.yaml",
        "{version: 1, versions: {argocd: '3.2'}}"
    )));
    assert!(is_denied(&team(
        "namespaceResourceBlacklist: [{group: '', kind: ConfigMap, name: other}]",
        &[]
    )));
    assert!(is_denied(&team(
        "namespaceResourceWhitelist: [{group: '', kind: '{ConfigMap,Secret}'}]",
        &[]
    )));
    assert!(!is_denied(&team(
        "namespaceResourceBlacklist: [{group: '', kind: '${KIND}'}]",
        &[]
    )));
}

#[test]
fn a_global_project_adds_permissions_and_denials() {
    let repo = |own: &str, global: &str, selector: &str| {
        let list = format!("- {{projectName: common, labelSelector: {{{selector}}}}}");
        team(
            own,
            &[settings("globalProjects", &list), project("common", global)],
        )
    };
    assert!(!is_denied(&repo("sourceRepos: []", "", "")));
    assert!(is_denied(&repo(
        "sourceRepos: []",
        "",
        "matchLabels: {tier: gold}"
    )));
    assert!(is_denied(&repo(
        "",
        "namespaceResourceBlacklist: [{group: '', kind: ConfigMap}]",
        ""
    )));
    assert!(!is_denied(repo("sourceRepos: []", "", "").replace(
        "root/all.yaml",
        "name: common",
        "name: other"
    )));
}

#[test]
fn only_a_window_that_never_opens_is_a_fault() {
    let faults = |windows: &[&str]| {
        let windows: Vec<_> = windows
            .iter()
            .map(|window| format!("{{kind: deny, {window}}}"))
            .collect();
        team(&format!("syncWindows: [{}]", windows.join(", ")), &[])
            .check(&[])
            .faults()
    };
    let always = "schedule: '* * * * *', duration: 1h";
    for denying in [
        format!("{always}, applications: ['*']"),
        format!("{always}, applications: [other], namespaces: [user]"),
        "schedule: '0 0 * * *', duration: 24h, clusters: [in-cluster]".into(),
        "schedule: '0 0 * * sun', duration: 1d, applications: [user]".into(),
        "schedule: '@daily', duration: 1h, applications: [user]".into(),
    ] {
        assert_eq!(
            faults(&[&denying]),
            ["blocked project-denied user"],
            "{denying}"
        );
    }
    for opening in [
        always.into(),
        format!("{always}, applications: [other], namespaces: [user], andOperator: true"),
        "schedule: '0 0 * * *', duration: 23h, applications: [user]".into(),
        "schedule: '* * * 1-11 *', duration: 24h, applications: [user]".to_owned(),
    ] {
        assert!(faults(&[&opening]).is_empty(), "{opening}");
    }
    let weekdays = "schedule: '0 0 * * MON-FRI', duration: 24h, applications: [user]";
    let weekend = "schedule: '0 */12 * * 0,6', duration: 12h, applications: [user]";
    assert!(faults(&[weekdays]).is_empty());
    assert_eq!(
        faults(&[weekdays, weekend]),
        ["blocked project-denied user"]
    );
    assert_eq!(
        faults(&[weekdays, &format!("{weekend}, manualSync: true")]),
        ["manual manual-step user"]
    );
}

#[test]
fn impersonation_needs_an_account_for_the_destination() {
    let denied = |account: &str, more: &str| {
        let spec = format!("destinationServiceAccounts: [{{server: '*', {account}}}]");
        is_denied(&team(
            &spec,
            &[settings("application.sync.impersonation.enabled", "true") + more],
        ))
    };
    let elsewhere = "namespace: other, defaultServiceAccount: deployer";
    assert!(!denied(
        "namespace: 'us*', defaultServiceAccount: deployer",
        ""
    ));
    assert!(denied("namespace: user, defaultServiceAccount: '*'", ""));
    assert!(denied(elsewhere, ""));
    assert!(!denied(
        elsewhere,
        "  application.sync.impersonation.enforced: 'false'\n"
    ));
}

#[test]
fn create_namespace_is_denied_unless_the_namespace_comes_from_elsewhere() {
    let closed = "clusterResourceWhitelist: []";
    let repo = team(closed, &[]);
    assert_eq!(repo.check(&[]).faults(), ["blocked project-denied user"]);
    repo.write("wavegraph.yaml", "{version: 1, present: [Namespace/user]}")
        .check(&[])
        .clean();

    let repo = team(closed, &[object("v1", "Namespace", "user", "")]);
    repo.check(&[]).clean();
    repo.write(
        "root/all.yaml",
        repo.read("root/all.yaml").replace(
            "automated: {}",
            "automated: {}, managedNamespaceMetadata: {}",
        ),
    );
    assert!(is_denied(&repo));
}

#[test]
fn a_pattern_past_the_limit_is_a_blind_spot() {
    let repo = team(
        &format!("sourceRepos: ['https://{}*']", "a".repeat(5000)),
        &[],
    );
    repo.check(&[]).blind_in(&["user"]).clean();
    repo.wavegraph(&["check", "-v"]).says("limit of 4096 bytes");
}
