#!/usr/bin/env bash
# Moves resources that exist already from one state into the states that it was split into.
# It changes no resource, and pushes nothing until every state plans empty on a local copy.
# Stop every other run on these states first: no lock spans the steps.
# If it is interrupted, run it again. A lock that a kill left behind needs `force-unlock`.
#
# Variables that are set in a subshell are meant to end with it.
# shellcheck disable=SC2030,SC2031
set -eo pipefail

usage() {
  cat <<'END'
Options. Paths start from the old state's directory.
  --dry-run               Prove empty plans on local copies, and push nothing
  --rollback              Put the old state back, and empty the new ones
  --var-file FILE         As for `plan`; may be repeated
  --backend-config FILE   As for `init`, a file or NAME=VALUE; may be repeated; `none` for the block alone
  --workspace NAME        The workspace to migrate [default: the selected one]
  --binary PROGRAM        tofu, terraform or a path [default: $TOFU, else what the repository uses]
  --allow-updates         Accept plans that update resources in place; the updates are not applied
END
}

# @PLAN@

script=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/$(basename "${BASH_SOURCE[0]}")
old_directory=$(dirname "$script")
scratch=$old_directory/.$(basename "$script" .sh)
export TF_INPUT=0

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# ---- Options ----

read_options() {
  mode=migrate allows_updates=false tool=$TOFU workspace=$TF_WORKSPACE
  while (($#)); do
    case $1 in
      -*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
      --dry-run | --rollback)
        [[ $mode == migrate ]] || fail "Give --dry-run or --rollback, not both."
        mode=${1#--}
        ;;
      --allow-updates) allows_updates=true ;;
      --help | -h) usage && exit ;;
      --var-file | -var-file | --backend-config | -backend-config | --workspace | --binary)
        [[ -n $2 ]] || fail "$1 needs a value."
        case $1 in
          *-var-file) variable_files+=("$(existing_file "$2")") ;;
          *-backend-config) add_backend_setting "$2" ;;
          --workspace) workspace=$2 ;;
          --binary) tool=$2 ;;
        esac
        shift
        ;;
      *) fail "There is no option $1." "$(usage)" ;;
    esac
    shift
  done
}

# A file's absolute path. It may also be named from where the script was started.
existing_file() {
  local file=$old_directory/$1
  [[ -f $file ]] || file=$1
  [[ -f $file ]] || fail "There is no file $1 in $old_directory."
  echo "$(cd "$(dirname "$file")" && pwd)/$(basename "$file")"
}

# A new state takes its own copy of a known file. Anything else is shared, so it may not hold a key.
add_backend_setting() {
  local setting=$1 text=$1 index
  has_backend_choice=true
  if [[ $setting == none ]]; then return; fi
  if [[ $setting != *=* ]]; then
    setting=$(existing_file "$1")
    for index in "${!backend_files[@]}"; do
      if [[ $setting -ef $old_directory/${backend_files[index]} ]]; then
        old_backend+=("-backend-config=${backend_files[index]}")
        new_backend+=("-backend-config=${backend_copies[index]}")
        old_backend_file=${backend_files[index]} new_backend_file=${backend_copies[index]}
        return
      fi
    done
    text=$(cat "$setting")
  fi
  if grep -Eq "(^|[{,[:space:]])\"?($key_settings)\"?[[:space:]]*[=:]" <<<"$text"; then
    fail "--backend-config ${1%%=*} sets the key, which would make all the states one." "Each has its key in its own code."
  fi
  old_backend+=("-backend-config=$setting")
  new_backend+=("-backend-config=$setting")
}

choose_backend() {
  if [[ -n $has_backend_choice || ${#backend_files[@]} == 0 ]]; then return; fi
  $has_one_backend || fail "Say which state to migrate with --backend-config. These files are known:" "${backend_files[@]}"
  add_backend_setting "${backend_files[0]}"
}

choose_tool() {
  if [[ -z $tool ]] && $is_terragrunt; then tool=$TG_TF_PATH; fi
  tool=${tool:-$program}
  if [[ -z $tool ]]; then
    if grep -qs registry.terraform.io/ .terraform.lock.hcl || ! command -v tofu >/dev/null; then
      tool=terraform
    elif $is_terragrunt && [[ $(in_directory . version 2>/dev/null) == Terraform* ]]; then
      tool=terraform
    else
      tool=tofu
    fi
  fi
  command -v "$tool" >/dev/null || fail "These states are run with $tool, which is not installed. See --binary."
  export TG_TF_PATH=$tool
}

# ---- The real states ----

in_directory() {
  if $is_terragrunt; then
    (cd "$1" && terragrunt run --tf-forward-stdout --log-level=warn -- "${@:2}")
  else
    (cd "$1" && "$tool" "${@:2}")
  fi
}

# Runs a command in the directory of state $1, in the workspace and with the backend file that were chosen.
for_state() (
  if $has_workspaces; then export TF_WORKSPACE=$workspace; fi
  file=$new_backend_file
  if [[ $1 == "$home" ]]; then file=$old_backend_file; fi
  if [[ -n $backend_variable ]]; then export "TF_VAR_$backend_variable=${file:-none}"; fi
  "${@:2}"
)

in_state() {
  for_state "$1" in_directory "${states[$1]}" "${@:2}"
}

# Sets `variables` to the options for state $1. A file that a new state has no copy of is read in the old one.
set_variables() {
  local file copy automatic=("$old_directory"/terraform.tfvars{,.json} "$old_directory"/*.auto.tfvars{,.json})
  local files=("${variable_files[@]}")
  for file in "${automatic[@]}"; do
    if [[ -f $file && ! -f $old_directory/${states[$1]}/${file##*/} ]]; then
      files=("${automatic[@]}" "${variable_files[@]}")
    fi
  done
  variables=()
  for file in "${files[@]}"; do
    copy=$old_directory/${states[$1]}/${file#"$old_directory"/}
    if [[ -f $copy ]]; then file=$copy; fi
    if [[ -f $file ]]; then variables+=("-var-file=$file"); fi
  done
}

# Since 1.8, OpenTofu reads variables to find its backend and its encryption keys.
takes_variables_early() {
  [[ $flavour == OpenTofu* && $flavour != "OpenTofu v1."[67].* ]]
}

# Runs `init`, or a command of two words such as `state pull`, for state $1.
on_backend() {
  local words=2
  if [[ $2 == init ]]; then words=1; fi
  set_variables "$1"
  if ! takes_variables_early; then variables=(); fi
  in_state "$1" "${@:2:words}" "${variables[@]}" "${@:2+words}"
}

# `init` and `workspace` refuse to work under TF_WORKSPACE.
outside_workspace() {
  has_workspaces=false on_backend "$@"
}

initialise() {
  local index settings lock=.terraform.lock.hcl
  for index in "${!states[@]}"; do
    settings=("${new_backend[@]}")
    if [[ $index == "$home" ]]; then settings=("${old_backend[@]}"); fi
    if [[ -n $has_backend_choice ]]; then settings+=(-reconfigure); fi
    # The split copies no file that Git ignores, but the same providers must read the moved resources.
    if [[ -f $lock && ! -e ${states[index]}/$lock ]] && git check-ignore -q "${states[index]}/$lock" 2>/dev/null; then
      cp "$lock" "${states[index]}/$lock"
    fi
    outside_workspace "$index" init "${settings[@]}" >/dev/null || fail "init fails in ${states[index]}. No state was changed."
  done
}

workspaces() {
  outside_workspace "$1" workspace list | sed -n 's/^[* ] //p'
}

has_workspace() {
  local all
  if ! $has_workspaces || [[ $workspace == default ]]; then return; fi
  all=$(workspaces "$1") || exit
  grep -qxF "$workspace" <<<"$all"
}

choose_workspace() {
  if ! $has_workspaces; then
    workspace=default
    return
  fi
  selected=$(outside_workspace "$home" workspace show | tail -n 1)
  workspace=${workspace:-$selected}
  has_workspace "$home" || fail "The old state has no workspace $workspace."
  other_workspaces=$(workspaces "$home" | grep -vxF -e "$workspace" -e default | tr '\n' ' ' || true)
}

# A new workspace gets selected. That stays so only if the old directory has it selected too.
add_workspace() {
  local before
  before=$(outside_workspace "$1" workspace show | tail -n 1)
  outside_workspace "$1" workspace new "$workspace" >/dev/null
  if [[ $workspace != "$selected" ]]; then outside_workspace "$1" workspace select "$before" >/dev/null; fi
}

# Pulls state $1 into $1.current. Pulling from a workspace that is missing would create it.
pull() {
  if has_workspace "$1"; then on_backend "$1" state pull; fi >"$work/$1.current"
}

# ---- State files in the work directory ----

on_files() {
  (cd "$work" && unset TF_WORKSPACE TF_DATA_DIR TF_ENCRYPTION && "$tool" "$@")
}

entries() {
  if grep -qs '"resources"' "$work/$1"; then on_files state list -state="$1"; fi
}

# An address without its instance keys.
block_of() {
  sed -E 's/\[([0-9]+|"([^"\\]|\\.)*")\]//g' <<<"$1"
}

is_data() {
  [[ $(block_of "$1") =~ ^(module\.[^.]+\.)*data\. ]]
}

holds_resources() {
  grep -Eq '"mode": ?"managed"' "$work/$1"
}

# The serial, lineage or version at the top of a state.
header() {
  [[ ${2:0:400} =~ \"$1\":\ ?\"?([^\",]*) ]] && echo "${BASH_REMATCH[1]}"
}

# A push renumbers a state, and the results of checks come in no fixed order.
content() {
  tr -d '\n' <"$work/$1" | sed -E 's/"serial": ?[0-9]+, *"lineage": ?"[^"]*"//; s/, *"check_results":.*//'
}

is_same() {
  [[ $(content "$1") == "$(content "$2")" ]]
}

empty_state() {
  printf '{"version":4,"terraform_version":"%s","serial":%s,"lineage":"%s","outputs":{},"resources":[]}\n' \
    "$(header terraform_version "$old_state")" "$1" "$2"
}

# Divides a copy of the backup into one file for each state.
divide() {
  local all entry block move index
  for index in "${!states[@]}"; do
    empty_state 1 "$lineage-$index" >"$work/$index.tfstate"
  done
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
}

# ---- The proof ----

# Shows a command's output only if it fails.
quietly() {
  "$@" >"$work/plan.txt" || { cat "$work/plan.txt" >&2 && return 1; }
}

# Succeeds if the plan that the arguments make is empty. Otherwise it shows the plan.
plans_empty() {
  local status=0
  "$@" -detailed-exitcode >"$work/plan.txt" || status=$?
  if [[ $status == 0 ]]; then return; fi
  cat "$work/plan.txt" >&2
  [[ $status == 2 ]] && $allows_updates && "$@" -json >"$work/plan.json" || return 1
  ! grep '"type":"planned_change"' "$work/plan.json" | grep -Ev '"action":"(read|noop|move|update)"' >/dev/null
}

hcl_string() {
  sed -e 's/[\\"]/\\&/g' -e 's/\([$%]\){/\1\1{/g' -e 's/.*/"&"/' <<<"$1"
}

local_backend() {
  printf 'terraform {\n  backend "local" {\n    path = %s\n    workspace_dir = %s\n  }\n}\n' \
    "$(hcl_string "$work/$1.copy/default/terraform.tfstate")" "$(hcl_string "$work/$1.copy")"
}

local_reader() {
  printf 'data "terraform_remote_state" "%s" {\n  backend = "local"\n  workspace = "default"\n  config = { path = %s }\n}\n' \
    "$1" "$(hcl_string "$work/$2.stored")"
}

# Points the module in this directory, which is that of state $1, at its local copy.
override_backend() {
  echo "$PWD" >"$scratch/overridden"
  echo "# Left by $script. Delete it." | tee zz_migration.tf >zz_migration_override.tf
  local_backend "$1" >>zz_migration_override.tf
}

# Tries the settings with which state $1 will read the old state, while that is the only one that exists.
reads_old_state() {
  local entry reader earlier name
  for entry in "${reads[@]}"; do
    read -r reader earlier name <<<"$entry"
    if [[ $reader != "$1" || $earlier != "$home" ]] || $reads_tfe_outputs; then continue; fi
    quietly "$tool" plan "${@:2}" -refresh-only "-target=data.terraform_remote_state.$name" || return
  done
}

# Makes state $1 read the local copies of the earlier ones.
override_readers() {
  local entry reader earlier name
  for entry in "${reads[@]}"; do
    read -r reader earlier name <<<"$entry"
    if [[ $reader != "$1" ]]; then continue; fi
    if $reads_tfe_outputs; then
      local_reader "${name}_copy" "$earlier" >>zz_migration.tf
      printf 'data "tfe_outputs" "%s" {\n  count = 0\n}\n' "$name"
      printf 'locals {\n  from_%s = sensitive(data.terraform_remote_state.%s_copy.outputs)\n}\n' "$name" "$name"
    else
      local_reader "$name" "$earlier"
    fi >>zz_migration_override.tf
  done
}

remove_overrides() {
  local directory
  if [[ -f $scratch/overridden ]]; then
    directory=$(cat "$scratch/overridden")
    rm -f "$directory/zz_migration.tf" "$directory/zz_migration_override.tf" "$scratch/overridden"
  fi
}

# Plans the module in this directory against a local copy of state $1, with the other arguments.
# Its data directory knows only the local backend, so no command here can reach the real one.
prove_here() (
  index=$1 data=$work/$1.data
  shift
  own=${TF_WORKSPACE:-$("$tool" workspace show | tail -n 1)}
  mkdir -p "$data" "$work/$index.copy/$own" && local_backend "$index" >"$data/main.tf" || exit
  (cd "$data" && unset TF_WORKSPACE TF_CLI_ARGS_init TF_ENCRYPTION && TF_DATA_DIR=. "$tool" init >/dev/null) || exit
  for part in providers modules; do
    ln -s "$PWD/${TF_DATA_DIR:-.terraform}/$part" "$data/$part" || exit
  done
  early=()
  for argument in "$@"; do
    if takes_variables_early && [[ $argument == -var*=* ]]; then early+=("$argument"); fi
  done

  trap remove_overrides EXIT
  override_backend "$index" || exit
  export TF_DATA_DIR=$data TF_WORKSPACE=$own TF_CLI_ARGS_apply=
  reads_old_state "$index" "$@" && override_readers "$index" || exit
  "$tool" state push "${early[@]}" "$work/$index.tfstate" >/dev/null || exit
  # This records the outputs that later states read. A refresh-only plan cannot change a resource.
  quietly "$tool" plan "$@" -refresh-only -out="$data/refresh" || exit
  "$tool" apply "${early[@]}" "$data/refresh" >/dev/null || exit
  plans_empty "$tool" plan "$@" || exit
  "$tool" output "${early[@]}" -json >"$work/$index.outputs" || exit
  cp "$work/$index.copy/$own/terraform.tfstate" "$work/$index.stored" || exit
  "$tool" state pull "${early[@]}" >"$work/$index.pulled" && mv "$work/$index.pulled" "$work/$index.proved"
)

# Terragrunt runs this in place of the program, with a unit's inputs and generated files ready.
stand_in() {
  local index proving=${proving:?}
  if [[ $1 == plan ]]; then
    prove_here "$proving" "${@:2}"
    return
  fi
  # The workspace may not exist in a new unit yet.
  if [[ $1 == init ]]; then unset TF_WORKSPACE; fi
  for index in "${!states[@]}"; do
    if [[ $1 == output && -f $work/$index.proved && ${PWD%%/.terragrunt-cache/*} -ef $old_directory/${states[index]} ]]; then
      exec cat "$work/$index.outputs"
    fi
  done
  exec "$tool" "$@"
}

prove() {
  set_variables "$1"
  if $is_terragrunt; then
    {
      echo '#!/usr/bin/env bash'
      printf 'export work=%q tool=%q flavour=%q allows_updates=%q proving=%q\n' \
        "$work" "$tool" "$flavour" "$allows_updates" "$1"
      printf 'exec bash %q --stand-in "$@"\n' "$script"
    } >"$work/stand-in"
    chmod +x "$work/stand-in"
    TG_TF_PATH=$work/stand-in TG_DEPENDENCY_FETCH_OUTPUT_FROM_STATE=false \
      in_state "$1" plan "${variables[@]}" >/dev/null || true
  else
    (cd "${states[$1]}" && for_state "$1" prove_here "$1" "${variables[@]}") || true
  fi
  [[ -f $work/$1.proved ]] || fail "On its local copy, the plan of ${states[$1]} fails or is not empty. No state was changed." \
    "Give what it lacks (see --help), or mend the code. Changes from before the split must be applied with the old code first."
  echo "  ${states[$1]} passes"
}

# ---- The steps ----

require_untouched() {
  pull "$1"
  if [[ $1 == "$home" ]]; then
    is_same "$1.current" backup.tfstate || fail "The old state has changed since its backup in $work, and was left as it is."
  elif holds_resources "$1.current"; then
    fail "The state of ${states[$1]} holds resources already, and was left as it is." "Does it have a backend key of its own?"
  fi
}

prepare() {
  local index
  echo "2. Backing up"
  rm -rf "$work" && mkdir "$work"
  printf '%s\n' "$old_state" >"$work/backup.tfstate"
  for index in "${!states[@]}"; do
    if [[ $index != "$home" ]]; then require_untouched "$index"; fi
  done
  echo "3. Dividing the backup"
  divide
  echo "4. Planning on local copies"
  for index in "${!states[@]}"; do prove "$index"; done
  require_untouched "$home"
}

push() {
  if [[ -e $work/$1.pushed ]]; then return; fi
  if ! has_workspace "$1"; then add_workspace "$1"; fi
  pull "$1"
  if ! is_same "$1.current" "$1.proved"; then
    require_untouched "$1"
    on_backend "$1" state push "$work/$1.proved"
  fi
  touch "$work/$1.pushed"
}

migrate() {
  local index
  touch "$work/pushing"
  rm -rf "$work"/*.{copy,data,stored,outputs}
  # The old state goes last, so that an interruption leaves resources in two states, never in none.
  echo "5. Pushing"
  for index in "${!states[@]}"; do
    if [[ $index != "$home" ]]; then push "$index"; fi
  done
  push "$home"
  echo "6. Planning on the real states"
  for index in "${!states[@]}"; do
    set_variables "$index"
    plans_empty in_state "$index" plan "${variables[@]}" ||
      fail "The states are divided, but the plan of ${states[index]} fails or is not empty." \
        "Mend that and run this again, or undo it all with --rollback."
  done
  echo "Done. $scratch holds the backup in plain text, secrets included. --rollback needs it: delete it when you are sure."
  if [[ -n $other_workspaces ]]; then
    echo "Every other workspace must be migrated too, before any apply there: $other_workspaces"
  fi
}

# Whether the old state still holds all that its backup does.
is_undivided() {
  [[ ! -e $work/$home.pushed && $(entries "$home.current") == "$(entries backup.tfstate)" ]] ||
    is_same "$home.current" backup.tfstate
}

roll_back() {
  local index current
  [[ -e $work/pushing ]] || fail "Nothing has been pushed for this state and workspace, or the backup in $scratch is gone."
  for index in "${!states[@]}"; do
    pull "$index"
    if is_same "$index.current" "$index.proved"; then continue; fi
    if [[ $index == "$home" ]] && is_undivided; then continue; fi
    if [[ $index != "$home" ]] && ! holds_resources "$index.current" && [[ ! -e $work/$index.pushed ]]; then continue; fi
    fail "The state of ${states[index]} has changed since the migration, so the backup is out of date. No state was changed."
  done
  # The old state goes first, for the same reason that it went last.
  if ! is_undivided; then
    current=$(cat "$work/$home.current")
    sed -E "1,5s/(\"serial\": ?)[0-9]+/\1$(($(header serial "$current") + 1))/" "$work/backup.tfstate" >"$work/restored"
    on_backend "$home" state push "$work/restored"
  fi
  rm -f "$work/$home.pushed"
  for index in "${!states[@]}"; do
    if [[ $index == "$home" ]] || ! is_same "$index.current" "$index.proved"; then continue; fi
    rm -f "$work/$index.pushed"
    current=$(cat "$work/$index.current")
    empty_state $(($(header serial "$current") + 1)) "$(header lineage "$current")" >"$work/emptied"
    on_backend "$index" state push "$work/emptied"
  done
  rm "$work/pushing"
  echo "Rolled back. Restore the old code before any plan or apply: the split code would destroy what has moved."
}

# Copies of states are kept only while a migration needs them.
clean_up() {
  remove_overrides
  if [[ -n $work && ! -e $work/pushing ]]; then rm -rf "$work"; fi
  if [[ $(ls -A "$scratch") == .gitignore ]]; then rm -r "$scratch"; fi
}

if [[ $1 == --stand-in ]]; then
  stand_in "${@:2}"
  exit
fi

work='' other_workspaces='' has_backend_choice='' old_backend_file='' new_backend_file=''
variable_files=() old_backend=() new_backend=()
read_options "$@"
cd "$old_directory"
[[ $TF_DATA_DIR != /* ]] || fail "TF_DATA_DIR is an absolute path, so the states would share their backend settings. Unset it."
unset TF_WORKSPACE
choose_backend
choose_tool
flavour=$("$tool" version | sed -n 1p)
(umask 077 && mkdir -p "$scratch" && echo '*' >"$scratch/.gitignore")
trap clean_up EXIT
remove_overrides

echo "1. Initialising, with $flavour"
initialise
choose_workspace
old_state=$(on_backend "$home" state pull)
lineage=$(header lineage "$old_state" || true)
# Each workspace and each backend file has a state, and so a migration, of its own.
work=$scratch/$workspace-${lineage//[^[:alnum:]]/}

if [[ $mode == rollback ]]; then
  roll_back
elif [[ -e $work/pushing && $mode == dry-run ]]; then
  fail "This migration has begun to push. Finish it by running this without --dry-run, or use --rollback."
elif [[ -e $work/pushing ]]; then
  migrate
elif ! grep -Eq '"mode": ?"managed"' <<<"$old_state"; then
  fail "The old state is empty in the workspace $workspace, so there is nothing to migrate." \
    ${other_workspaces:+"Choose one of these with --workspace: $other_workspaces"}
elif [[ $mode == dry-run ]]; then
  prepare
  echo "Every plan passes. This was a dry run: no state was changed."
else
  prepare
  migrate
fi
