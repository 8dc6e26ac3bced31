#!/usr/bin/env bash
# Moves resources that exist already from one state into the states that it was split into.
# It changes no resource. Stop every other run on these states first: no lock spans the steps.
#
# If it is interrupted, run it again. A lock that a kill left behind needs `force-unlock`.
# With workspaces, select each one in the old directory in turn, and run it for each.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
export TF_INPUT=0

# @PLAN@

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

in_state() {
  (cd "$1" && "${runner[@]}" "${@:2}")
}

# Works on files in the work directory, where there is no backend.
on_files() {
  (cd "$work" && unset TF_WORKSPACE TF_DATA_DIR && "$tool" "$@")
}

entries() {
  if [[ -s $work/$1 ]]; then on_files state list -state="$1"; fi
}

# An address without its instance keys.
block_of() {
  sed -E 's/\[([0-9]+|"([^"\\]|\\.)*")\]//g' <<<"$1"
}

is_data() {
  [[ $(block_of "$1") =~ ^(module\.[^.]+\.)*data\. ]]
}

resources() {
  local all entry
  all=$(entries "$1") || return
  while IFS= read -r entry; do
    if [[ -n $entry ]] && ! is_data "$entry"; then printf '%s\n' "$entry"; fi
  done <<<"$all"
}

# Divides a copy of the backup into one file for each state. No backend is touched.
divide() {
  local all entry block move
  rm -f "$work"/[0-9]*.tfstate* "$work"/.[0-9]*.tfstate*
  cp "$work/backup.tfstate" "$work/$home.tfstate"
  all=$(entries backup.tfstate)
  while IFS= read -r entry; do
    # The next plan reads data sources again, in the states that have them.
    if is_data "$entry"; then
      on_files state rm -state="$home.tfstate" "$entry" >/dev/null
      continue
    fi
    block=$(block_of "$entry")
    for move in "${moves[@]}"; do
      if [[ $block. == "${move#* }".* ]]; then
        echo "  $entry -> ${states[${move%% *}]}"
        on_files state mv -state="$home.tfstate" -state-out="${move%% *}.tfstate" "$entry" "$entry" >/dev/null
      fi
    done
  done <<<"$all"
  touch "$work/divided"
}

push() {
  local directory=${states[$1]} wanted present
  in_state "$directory" state pull >"$work/current.tfstate"
  wanted=$(resources "$1.tfstate")
  present=$(resources current.tfstate)
  if [[ $present == "$wanted" ]]; then
    return
  elif [[ $1 == "$home" ]]; then
    cmp -s "$work/current.tfstate" "$work/backup.tfstate" ||
      fail "The old state has changed since its backup in $work." "It has not been touched. Compare the two by hand."
  elif [[ -n $present ]]; then
    fail "The state of $directory holds resources already. Does it have a backend key of its own?"
  fi
  in_state "$directory" state push "$work/$1.tfstate"
}

# Records the outputs that later states read, but only once no resource would change.
settle() {
  in_state "$1" plan -json >"$work/plan.json" || fail "The plan of $1 fails. Run it there to see why."
  if grep '"type":"planned_change"' "$work/plan.json" | grep -Ev '"action":"(read|noop|move)"' >/dev/null; then
    fail "The plan of $1 would change resources. Read it there; mend the code or apply it; then run this again."
  fi
  in_state "$1" apply -refresh-only -auto-approve >/dev/null
  in_state "$1" plan -detailed-exitcode >/dev/null || fail "The plan of $1 is not empty. Run it there to see why."
}

echo "1. Initialising"
for directory in "${states[@]}"; do
  in_state "$directory" init >/dev/null
done
workspace=default
if $has_workspaces; then workspace=$(in_state . workspace show); fi
if [[ $workspace != default ]]; then
  for directory in "${states[@]}"; do
    in_state "$directory" workspace select -or-create "$workspace" >/dev/null
  done
fi

echo "2. Backing up"
work=$PWD/.$(basename "${BASH_SOURCE[0]}" .sh)/$workspace
(umask 077 && mkdir -p "$work" && echo '*' >"$work/../.gitignore")
if [[ ! -e $work/backup.tfstate ]]; then
  in_state . state pull >"$work/current.tfstate"
  [[ -n $(resources current.tfstate) ]] || fail "The old state is empty, so there is nothing to migrate."
  mv "$work/current.tfstate" "$work/backup.tfstate"
fi

echo "3. Dividing the backup"
[[ -e $work/divided ]] || divide

# The old state goes last, so that an interruption leaves resources in two states, never in none.
echo "4. Pushing"
for index in "${!states[@]}"; do
  if [[ $index != "$home" && -s $work/$index.tfstate ]]; then push "$index"; fi
done
push "$home"

echo "5. Requiring empty plans"
for directory in "${states[@]}"; do
  settle "$directory"
done

echo "Done. $work holds the backup, secrets included: delete it, and this script, when you are sure."
