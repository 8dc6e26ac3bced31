use super::*;

/// Also checks that CRLF changes nothing.
fn does_with_any_line_end(files: Files, name: &str) -> Vec<String> {
    let changed: Vec<_> = files
        .iter()
        .map(|(name, text)| (*name, text.replace('\n', "\r\n")))
        .collect();
    let changed: Vec<_> = changed
        .iter()
        .map(|(name, text)| (*name, text.as_str()))
        .collect();
    let lines = does(files, name);
    assert_eq!(does(&changed, name), lines);
    lines
}

#[test]
fn make_marks_what_is_undecided_or_ignored() {
    let makefile = "up:\n\t-@kubectl create ns a\nifdef EXTRA\n\tkubectl create ns b\nendif\n\tkubectl apply \\\n\t  -f $(CLUSTER)/root.yaml\n\tmake gone\n";
    let files = [("Makefile", makefile)];
    assert_eq!(
        does_with_any_line_end(&files, "Makefile:up"),
        [
            "~Namespace/a",
            "?Namespace/b",
            "${CLUSTER}/root.yaml",
            "unread: `Makefile` has no target `gone`"
        ]
    );
    assert_eq!(
        commands_with(&files, "Makefile:up", &[])[2].text,
        "kubectl apply -f $(CLUSTER)/root.yaml"
    );
}

#[test]
fn task_follows_includes_calls_and_loops() {
    let root = "version: '3'
vars:
  BASE: '{{.ROOT_DIR}}/k8s'
  NAMES: {sh: echo a b}
includes:
  boot: {taskfile: ./tasks, dir: k8s, vars: {KIND: ns}}
tasks:
  first: kubectl create ns {{.STAGE | default \"dev\" | upper}}
";
    let included = "version: '3'
tasks:
  up:
    deps: [':first']
    cmds:
      - for: {var: NAMES}
        task: one
        vars: {NAME: '{{.ITEM}}'}
      - cmd: kubectl apply -f x.yaml -f {{.BASE}}/{{.CLUSTER}}.yaml
        ignore_error: true
  one:
    internal: true
    status: ['kubectl get ns {{.NAME}}']
    cmd: |
      echo start
      kubectl create {{.KIND}} {{.NAME}}
";
    let files = [
        ("Taskfile.yml", root),
        ("tasks/Taskfile.yml", included),
        ("k8s/x.yaml", SPACE),
        ("up.sh", "task first STAGE=live"),
    ];
    assert_eq!(
        does_with_any_line_end(&files, "Taskfile.yml:boot:up"),
        [
            "Namespace/DEV",
            "Namespace/a",
            "Namespace/b",
            "~k8s/x.yaml + k8s/${CLUSTER}.yaml"
        ]
    );
    assert_eq!(does(&files, "up.sh"), ["Namespace/LIVE"]);
    let sources = sources(&files);
    let found = wavegraph_procedures::find(&sources, &Variables::new());
    assert_eq!(
        found
            .iter()
            .map(|found| found.name.as_str())
            .collect::<Vec<_>>(),
        ["Taskfile.yml:first", "Taskfile.yml:boot:up", "up.sh"]
    );
    assert_eq!(
        sources
            .locate(found[1].commands[1].span)
            .unwrap()
            .to_string(),
        "tasks/Taskfile.yml:16"
    );
}

#[test]
fn just_follows_modules_parameters_and_scripts() {
    let root = "import 'more.just'\nmod boot\nstage := env('STAGE', 'dev')\n\nall cluster: (space \"a\") (space \"a\") && (space stage)\n    just boot up {{ cluster }}\n";
    let more = "[private]\nspace name suffix=(if name == 'a' { '-1' } else { '' }):\n    -@kubectl create ns {{name + suffix}}\n";
    let module = "up $where:\n    #!/usr/bin/env bash\n    cd x\n\n    kubectl apply -f $where.yaml -f {{ justfile_dir() / 'y.yaml' }} -k {{ source_directory() }}\n";
    let files = [
        ("justfile", root),
        ("more.just", more),
        ("boot/mod.just", module),
    ];
    assert_eq!(
        does_with_any_line_end(&files, "justfile:all"),
        [
            "~Namespace/a-1",
            "boot/x/${cluster}.yaml + y.yaml + kustomize boot",
            "~Namespace/dev"
        ]
    );
    assert_eq!(does(&files, "justfile:boot up").len(), 1);
}

#[test]
fn a_page_is_one_procedure() {
    let page = "# Up\n\n```sh\ngit clone https://x.example/fleet.git\ncd fleet\nexport N=a\n```\n\n```yaml\nkubectl create ns no\n```\n
```\nkubectl create ns 'broken\n```\n
1. Then:\n\n   ```console\n   $ kubectl create \\\n       ns $N\n   kubectl create ns output\n   $ kubectl apply -f clusters/<cluster name>/root.yaml -f near.yaml\n   ```\n";
    let files = [
        ("docs/README.md", page),
        ("docs/near.yaml", SPACE),
        ("clusters/a/root.yaml", SPACE),
    ];
    let lines = does_with_any_line_end(&files, "docs/README.md");
    assert!(lines[0].starts_with("unread"), "{lines:?}");
    assert_eq!(
        lines[lines.len() - 2..],
        [
            "Namespace/a",
            "clusters/${cluster_name}/root.yaml + docs/near.yaml"
        ]
    );
}

#[test]
fn a_numbered_step_may_be_one_command() {
    let page = "1. `kubectl create ns a`\n2. Then\n   - `kubectl create ns b`\n3. Never `kubectl create ns c`\n\nOr:\n\n- `kubectl create ns d`\n";
    assert_eq!(
        does_with_any_line_end(&[("README.md", page)], "README.md"),
        ["Namespace/a", "Namespace/b"]
    );
}

#[test]
fn talos_applies_its_manifests() {
    let config = "cluster:\n  extraManifests: [https://x.example/a.yaml]\n  inlineManifests:\n    - name: one\n      contents: |\n        kind: Namespace\n        metadata:\n          name: a\n";
    let helper = "clusterName: c\ncontrolPlane:\n  patches:\n    - |-\n      - op: add\n        path: /cluster/extraManifests/-\n        value: https://x.example/b.yaml\n";
    let template = format!("{{% if x %}}\nname: {{{{ y }}}}\n{{% endif %}}\n{config}");
    let files = [
        ("a.yaml", config),
        ("talconfig.yaml", helper),
        ("talos.yaml.j2", &template),
    ];
    assert_eq!(
        does_with_any_line_end(&files, "a.yaml"),
        ["https://x.example/a.yaml", "Namespace/a"]
    );
    assert_eq!(does(&files, "talos.yaml.j2"), does(&files, "a.yaml"));
    assert_eq!(does(&files, "talconfig.yaml"), ["https://x.example/b.yaml"]);
}
