#!/usr/bin/env bash
# Brings the platform up from nothing. Made by `wavegraph runbook --format sh`.
# shellcheck disable=SC2317,SC2329 # Each `commands` is called by the instruction that follows it.
set -euo pipefail

usage() {
  cat <<END
Usage: $0 [--dry-run] [--yes] [--from STEP] [--timeout SECONDS]

Run it from the top of the repository. It stops at the first failure.

  --dry-run          Show every step and run nothing
  --yes              Do not ask before each apply
  --from STEP        Start at this step; repeating a step is safe
  --timeout SECONDS  Give up one wait after this long (default $timeout)
END
}

dry_run=false ask=true from=1 timeout=1800 current=0
while (($#)); do
  case $1 in
    --dry-run) dry_run=true ;;
    --yes) ask=false && export TF_INPUT=0 TG_NON_INTERACTIVE=true ;;
    --from=* | --timeout=*) set -- "$1" "${1%%=*}" "${1#*=}" "${@:2}" ;;
    --from | --timeout)
      [[ ${2-} =~ ^[1-9][0-9]{0,8}$ ]] || { echo "$1 takes a positive number" >&2; exit 2; }
      if [[ $1 == --from ]]; then from=$2; else timeout=$2; fi
      shift
      ;;
    -h | --help) usage; exit ;;
    *) usage >&2; exit 2 ;;
  esac
  shift
done

stopped() {
  (($? == 0 || current == 0)) || echo "Stopped in step $current. To resume: $0 --from $current" >&2
}
trap stopped EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

# Prints a text and the commands that go with it, unless the run starts at a later step.
show() {
  local body=
  if declare -F commands >/dev/null; then
    body=$(declare -f commands | sed '1,2d;$d;s/;$//' | tr -d '\000-\011\013-\037')
  fi
  ((current == 0 || current >= from)) && printf '%s\n%s' "$1" "${body:+$body$'\n'}"
}

agree() {
  local answer=
  printf '%s [y/N] ' "$1"
  read -r answer || true
  [[ $answer == [yY] || $answer == [yY]es ]] || exit 1
}

count_steps() {
  ((from <= $1)) || { echo "There are only $1 steps" >&2; exit 2; }
}

step() {
  current=$1
  if ((current >= from)); then printf '\n== Step %s: %s\n' "$1" "$2"; fi
}

note() {
  show "$1" || true
  unset -f commands
}

prepare() {
  if show "$1" && ! "$dry_run"; then commands; fi
  unset -f commands
}

apply() {
  if show "$1" && ! "$dry_run"; then
    if "$ask"; then agree 'Apply?'; fi
    commands
  fi
  unset -f commands
}

# An engine creates objects in its own time, so a failure here only means "not yet".
await() {
  local deadline=$((SECONDS + timeout)) status
  if show "$1" && ! "$dry_run"; then
    while true; do
      set +e
      (set -e; commands)
      status=$?
      set -e
      ((status != 0)) || break
      ((SECONDS < deadline)) || exit "$status"
      sleep 2
    done
  fi
  unset -f commands
}

# No option skips this question, since the script cannot do the work itself.
by_hand() {
  if show "By hand: $1" && ! "$dry_run"; then agree 'Is it done?'; fi
  unset -f commands
}
