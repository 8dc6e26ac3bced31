# Each hook runs the wavegraph on PATH over the whole repository, since one file can break another.
- id: wavegraph-check
  name: wavegraph check
  description: Check that the repository would come up from nothing.
  entry: wavegraph check
  language: system
  files: &read \.(ya?ml|json|tf|tofu|tfvars|hcl|tpl|gotmpl|tgz)$|(^|/)(Kustomization|\.sourceignore|\.helmignore)$
  pass_filenames: false

- id: wavegraph-fix
  name: wavegraph fix --check
  description: Fail when sync waves or dependsOn entries are out of date.
  entry: wavegraph fix --check
  language: system
  files: *read
  pass_filenames: false
