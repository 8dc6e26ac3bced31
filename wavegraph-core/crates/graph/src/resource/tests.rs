use super::*;

fn covers(pattern: &str, text: &str) -> bool {
    Resource::from_text(pattern).covers(&Resource::from_text(text))
}

#[test]
fn patterns_cover_their_own_kind() {
    assert!(covers("cilium.io/*", "cilium.io/CiliumNode"));
    assert!(covers("*.upbound.io/*", "s3.aws.upbound.io/Bucket"));
    assert!(covers("Secret/a/b", "Secret/a/b"));
    assert!(covers("Secret/*", "Secret/a/b"));
    assert!(covers("s3://states/*", "s3://states/net/main.tfstate"));
    assert!(!covers("Secret/a/b", "Secret/a/bc"));
    assert!(!covers("*/*", "Secret/a/b"));
    assert!(!covers("*/*", "s3://states/main.tfstate"));
}

#[test]
fn every_resource_is_covered_by_the_text_that_reports_write() {
    let resources = [
        (Resource::api("a.example", "Kind"), "a.example/Kind"),
        (Resource::namespace("shop"), "Namespace/shop"),
        (Resource::webhook("shop/hook"), "Webhook/shop/hook"),
        (
            Resource::injector("mesh"),
            "MutatingWebhookConfiguration/mesh",
        ),
        (Resource::object("Secret", Some("a"), "b"), "Secret/a/b"),
        (
            Resource::object("Bucket.a.example", None, "b"),
            "Bucket.a.example/b",
        ),
        (
            Resource::object("Cluster", None, "https://k.example/a"),
            "Cluster/https://k.example/a",
        ),
        (
            Resource::controller("cert-manager"),
            "Controller/cert-manager",
        ),
        (Resource::state("TerraformState/a/b"), "TerraformState/a/b"),
        (Resource::state("s3://states/a"), "s3://states/a"),
        (
            Resource::state("aws_ssm_parameter./a/b"),
            "aws_ssm_parameter./a/b",
        ),
        (
            Resource::state("organisation/workspace"),
            "organisation/workspace",
        ),
    ];
    for (resource, text) in resources {
        assert_eq!(resource.to_string(), text);
        assert!(Resource::from_text(text).covers(&resource), "{text}");
    }
}

#[test]
fn an_unknown_name_becomes_a_pattern_for_all_that_it_could_be() {
    let unknown = Resource::object("Secret", Some("shop"), "${APP}-login");
    let pattern = as_pattern(&unknown);
    assert!(unknown.is_unknown() && pattern.is_unknown() && pattern.is_pattern());
    assert!(pattern.covers(&Resource::from_text("Secret/shop/till-login")));
    assert!(!pattern.covers(&Resource::from_text("Secret/shop/till-key")));
}

#[test]
fn a_resource_without_a_name_is_refused() {
    for text in ["", " ", "Secret/", "Secret/shop/", "a.example/"] {
        assert!(
            matches!(text.parse::<Resource>(), Err(Error::Invalid(_))),
            "{text:?}"
        );
    }
}

#[test]
fn a_star_matches_any_run_but_no_character_twice() {
    assert!(matches_pattern("a*b*c", "a-b-b-c") && matches_pattern("*", ""));
    assert!(!matches_pattern("ab*ba", "aba") && !matches_pattern("a*b*b", "ab"));
}
