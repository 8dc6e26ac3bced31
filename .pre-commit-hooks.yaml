# Each hook runs the wavegraph on PATH over the whole repository, since one file can break another.
# pre-commit leaves deleted files out when it matches `files`, so only `always_run` sees every commit.
- id: wavegraph-check
  name: wavegraph check
  description: Check that the repository would come up from nothing.
  entry: wavegraph check
  language: system
  always_run: true
  pass_filenames: false

- id: wavegraph-fix
  name: wavegraph fix --check
  description: Fail when sync waves or dependsOn entries are out of date.
  entry: wavegraph fix --check
  language: system
  always_run: true
  pass_filenames: false
