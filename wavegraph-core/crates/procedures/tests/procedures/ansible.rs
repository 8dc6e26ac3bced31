use super::*;

fn play(tasks: &str, more: Files) -> Vec<String> {
    let indented = tasks.replace('\n', "\n  ");
    let playbook = format!("- hosts: localhost\n  tasks:{indented}");
    does(
        &[&[("site.yml", playbook.as_str())], more].concat(),
        "site.yml",
    )
}

#[test]
fn roles_and_imports_run_in_order_with_their_variables() {
    let space = "- k8s: {kind: namespace, name: '{{ item }}'}\n  loop: '{{ spaces }}'";
    let files = [
        (
            "ansible.cfg",
            "[defaults]\nroles_path = ./lib\ninventory = inventory/hosts",
        ),
        ("inventory/group_vars/all.yml", "stage: dev"),
        ("site.yml", "- import_playbook: plays/up.yml"),
        (
            "plays/up.yml",
            "- hosts: all\n  post_tasks:\n    - kubernetes.core.k8s: {src: '{{ playbook_dir }}/../{{ stage }}.yaml'}\n  roles: [main]",
        ),
        (
            "lib/main/meta/main.yml",
            "dependencies: [{role: spaces, spaces: [first]}]",
        ),
        ("lib/main/tasks/main.yml", "- include_role: {name: spaces}"),
        ("lib/spaces/defaults/main.yml", "spaces: [a, '{{ stage }}']"),
        ("lib/spaces/tasks/main.yml", space),
        ("up.sh", "ansible-playbook site.yml -e stage=live"),
    ];
    assert_eq!(
        does(&files, "site.yml"),
        [
            "Namespace/first",
            "Namespace/a",
            "Namespace/dev",
            "dev.yaml"
        ]
    );
    assert_eq!(does(&files, "up.sh")[2..], ["Namespace/live", "live.yaml"]);
}

#[test]
fn conditions_are_decided_where_they_can_be() {
    let tasks = "
- set_fact: {wanted: {a: true, b: false}}
- k8s: {kind: Namespace, name: '{{ item.key }}'}
  with_dict: '{{ wanted }}'
  when: item.value | bool
- k8s_info: {kind: Namespace, name: c}
  register: found
- block:
    - k8s: {kind: Namespace, name: '{{ other | default(\"c\") }}'}
      ignore_errors: yes
  when: found.resources | length == 0
- k8s: {kind: Namespace, name: '{{ unset }}-d'}
  when: ansible_os_family == 'Debian'
- k8s: {kind: Namespace, name: e, state: absent}";
    assert_eq!(
        play(tasks, &[]),
        ["Namespace/a", "~Namespace/c", "?Namespace/${unset}-d"]
    );
}

#[test]
fn lookups_keep_paths_and_render_templates() {
    let tasks = r#"
- k8s: {definition: "{{ lookup('file', 'ns.yaml') | from_yaml }}"}
- k8s: {definition: "{{ lookup('kubernetes.core.kustomize', dir=playbook_dir + '/apps') }}"}
- k8s: {definition: "{{ lookup('template', 'all.j2') | from_yaml_all }}"}
  vars: {names: [p, q]}
- k8s: {src: "{{ item }}"}
  with_fileglob: ["*.yaml"]
- template: {src: all.j2, dest: /tmp/all.yaml}
  vars: {names: [r]}
- shell: kubectl apply -f /tmp/all.yaml"#;
    let template = "{% for name in names %}\n---\nkind: Namespace\nmetadata:\n  name: {{ name }}\n{% endfor %}\n";
    assert_eq!(
        play(
            tasks,
            &[("files/ns.yaml", SPACE), ("templates/all.j2", template)]
        ),
        [
            "files/ns.yaml",
            "kustomize apps",
            "Namespace/p + Namespace/q",
            "files/ns.yaml",
            "Namespace/r"
        ]
    );
}

#[test]
fn charts_waits_and_states() {
    let tasks = "
- kubernetes.core.helm_repository: {name: r, repo_url: 'https://r.example'}
- kubernetes.core.helm: {name: a, chart_ref: r/one, chart_version: 1.2.3, release_namespace: x}
- kubernetes.core.k8s_info: {kind: Deployment, name: a, namespace: x, wait: true}
- kubernetes.core.helm_template: {chart_ref: ./two}
  register: rendered
- k8s: {definition: '{{ rendered.stdout | from_yaml_all }}'}
- command: {argv: [kubectl, apply, -k, .], chdir: apps}
- community.general.terraform: {project_path: infra}";
    assert_eq!(
        play(tasks, &[]),
        [
            "helm a https://r.example#one@1.2.3 in x",
            "wait Deployment/a in x",
            "template two",
            "kustomize apps",
            "terraform infra"
        ]
    );
}
