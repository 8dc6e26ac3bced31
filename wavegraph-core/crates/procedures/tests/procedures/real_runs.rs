//! Compares the reading of scripts written here with a real run, in which `kubectl` only notes its arguments.

use std::os::unix::fs::PermissionsExt;
use std::{fs, process};

use super::*;

const MOCK: &str = "#!/bin/sh\necho \"Namespace/$3\" >> \"$LOG\"\n";

fn compare(files: Files, name: &str, command: &[&str]) {
    let directory = tempfile::tempdir().expect("there is room");
    for (name, text) in files.iter().chain(&[("mock/kubectl", MOCK)]) {
        let file = directory.path().join(name);
        fs::create_dir_all(file.parent().expect("it has a directory")).expect("there is room");
        fs::write(&file, text).expect("there is room");
        fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).expect("it is ours");
    }
    let log = directory.path().join("log");
    let search_path = format!("{}/mock:/usr/bin:/bin", directory.path().display());
    let mut run = process::Command::new(command[0]);
    run.args(&command[1..])
        .current_dir(&directory)
        .env_clear()
        .env("PATH", search_path)
        .env("LOG", &log);
    let Ok(output) = run.output() else {
        return eprintln!("skipped: {} is not installed", command[0]);
    };
    assert!(output.status.success(), "{output:?}");
    let real = fs::read_to_string(log).expect("the mock was called");
    let read: Vec<String> = does(files, name)
        .iter()
        .map(|line| line.replace('~', ""))
        .collect();
    assert_eq!(read, real.lines().collect::<Vec<_>>());
}

#[test]
fn bash_agrees() {
    let text = r#"#!/usr/bin/env bash
set -euo pipefail
HERE="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
source "$HERE/lib.sh"
f=dir/sub/name.tar.gz
ns "${f##*/}"; ns "${f%%.*}"; ns ${f#*/}; ns "${f%.*}"; ns "${f//\//-}"; ns "${f:4:3}"; ns "${#f}"
ns "${UNSET:-${ALSO:-"a b"}}"
list=(a "b c" # one more
  d)
list+=(e)
for item in "${list[@]}"; do ns "$item"; done
ns "${#list[@]}-${list[1]}"
for item in x{1,2} {3..4}; do [[ $item == x2 ]] && continue; ns $item; done
for dir in "$HERE"/../apps/*/; do ns "$(basename "$dir")"; done
find apps -name '*.yaml' -type f | sort | while read -r file; do ns "$file"; done
while IFS=: read -r left right; do ns "$right-$left"; done <<< "a:b"
while read -r name; do ns "$name"; done < <(ls apps)
echo a b | tr ' ' '\n' | sort -r | xargs -I{} kubectl create ns {}
echo one | cat | cat
ns after-pipeline 2>/dev/null
i=0; while [ $i -lt 2 ]; do ns "n$i"; i=$((i + 1)); done
for ((j = 0; j < 2; j++)); do ns "c$j"; done
outer=1; shadow() { local outer=2; ns "$outer"; return 1; }
shadow || ns "$outer"
(cd apps/one; ns "$(basename "$PWD")"); [ -d apps ] && ns back
pushd apps >/dev/null; [[ -f one/a.yaml && ! -f gone ]] && ns there; popd >/dev/null
case "$f" in *.zip) ns zip ;; dir/*|x) ns dir ;; *) ns other ;; esac
if [ "$f" = x ]; then ns no; elif test -n "$f"; then ns elif; else ns no; fi
hidden=1 && export shown=2
./scripts/child.sh -n given rest
bash -c 'kubectl create ns "$1"' _ inline
ns `echo ticks`; ns "$(printf '%s-%s' a b)"; ns "pre $(echo post)"
cmd="kubectl create ns"; $cmd split; eval "$cmd evaluated"
"#;
    let child = "#!/bin/bash\nwhile getopts n: flag; do case $flag in n) name=$OPTARG;; esac; done\nshift $((OPTIND - 1))\nkubectl create ns \"$name-$1-${hidden:-unset}-$shown\"";
    let files = [
        ("scripts/up.sh", text),
        (
            "scripts/lib.sh",
            "function ns {\n  kubectl create ns \"$@\"\n}",
        ),
        ("scripts/child.sh", child),
        ("apps/one/a.yaml", SPACE),
        ("apps/two/b.yaml", SPACE),
    ];
    compare(&files, "scripts/up.sh", &["bash", "scripts/up.sh"]);
}

#[test]
fn make_agrees() {
    let text = "include common.mk
LATE = $(NAME)-late
NAME ?= a
EARLY := $(NAME)
NAME += b
APPS := $(notdir $(patsubst %/,%,$(dir $(wildcard apps/*/*.yaml))))
export SHOWN = $(shell echo shown)
ifeq ($(EARLY),a)
PICK = yes # a comment
else
PICK = no
endif
up: first $(APPS:%=app-%) | last first
\t@$(NS) $(strip $(PICK)); $(NS) $(lastword $(LATE))
\t$(call twice,x)
\t$(foreach n,1 2,$(NS) f$(n);)
\tfor n in p q; do \\
\t  $(NS) $$n$$SHOWN; \\
\tdone
\t$(MAKE) -C sub GIVEN=$@
first: ; $(NS) $@
last: OWN = own
last:
\t$(NS) $(OWN)
app-%:
\t$(NS) $*
";
    let common = "NS := kubectl create ns\ndefine twice\n@$(NS) $(1)1\n$(NS) $(1)2\nendef\n";
    let files = [
        ("Makefile", text),
        ("common.mk", common),
        (
            "sub/Makefile",
            "GIVEN = no\nall:\n\tN=$(GIVEN) && kubectl create ns $$N\n",
        ),
        ("apps/one/a.yaml", SPACE),
        ("apps/two/b.yaml", SPACE),
    ];
    compare(&files, "Makefile:up", &["make", "up"]);
}
