#!/usr/bin/env bash
# The scan step of action.yml, which sets the variables read here. It runs in
# the workspace, and exits as vetgate does: 0, 1 for a failing verdict, or 2.
set -Eeuo pipefail
trap 'exit 2' ERR
unset VETGATE_POLICY

work=$(mktemp -d "$RUNNER_TEMP/vetgate.XXXXXX")
base=${BASE_COMMIT:-}
flags=(--fail-on "${INPUT_FAIL_ON:-review}")
paths=()

# A line break in a message would start a workflow command of its own.
annotate() { echo "::$1 title=vetgate::${2//[$'\r\n']/ }"; }
refuse() {
  annotate error "$1"
  exit 2
}

# is_on NAME VALUE reads an input that is true or false.
is_on() {
  [[ ${2:-false} =~ ^(true|false)$ ]] || refuse "$1 takes true or false, not '$2'"
  [[ $2 == true ]]
}

read_inputs() {
  changed_only=false comment=false
  if is_on each "${INPUT_EACH:-}"; then flags+=(--each); fi
  if is_on resolve "${INPUT_RESOLVE:-}"; then flags+=(--resolve); fi
  if is_on comment "${INPUT_COMMENT:-}"; then comment=true; fi
  if is_on changed-only "${INPUT_CHANGED_ONLY:-}"; then
    is_on each "${INPUT_EACH:-}" || refuse "changed-only needs each: true"
    [[ -z $base ]] || changed_only=true
  fi
  local path
  while IFS=$' \t\r' read -r path; do
    [[ -z $path ]] || flags+=("--exclude=$path")
  done <<<"${INPUT_EXCLUDE:-}"
  while IFS=$' \t\r' read -r path; do
    [[ -n $path ]] || continue
    # A pull request could turn the path into a link to the runner's own files.
    if [[ -n $base && $path != /* && -e $path && $(realpath -- "$path")/ != "$(pwd -P)"/* ]]; then
      refuse "'$path' leads out of the workspace"
    fi
    paths+=("$path")
  done <<<"${INPUT_PATHS:-.}"
  ((${#paths[@]})) || refuse "paths names nothing to scan"
}

fetch_base() {
  [[ $base =~ ^[0-9a-f]{40,64}$ ]] || refuse "the base commit '$base' is no commit ID"
  git cat-file -e "$base^{commit}" 2>/dev/null && return
  (
    if [[ -n ${INPUT_TOKEN:-} ]]; then
      # The empty value drops the header that actions/checkout may have left.
      key="http.$GITHUB_SERVER_URL/.extraheader"
      login=$(printf 'x-access-token:%s' "$INPUT_TOKEN" | base64 | tr -d '\n')
      export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=$key GIT_CONFIG_VALUE_0='' \
        GIT_CONFIG_KEY_1=$key GIT_CONFIG_VALUE_1="Authorization: basic $login"
    fi
    GIT_TERMINAL_PROMPT=0 git fetch --quiet --depth=1 --no-tags --no-recurse-submodules origin "$base"
  ) || refuse "the base commit $base cannot be fetched; check out the repository at the root of the workspace, with fetch-depth: 0"
}

# use_file NAME PATH adds --NAME, with the base commit's copy on a pull request.
use_file() {
  local name=$1 path=$2 entry mode id
  [[ -n $path ]] || return 0
  if [[ -z $base ]]; then
    flags+=("--$name" "$path")
    return
  fi
  [[ $path != /* && /$path/ != */../* && $path != */ ]] || refuse "$name must be a file of the repository, named from its root"
  entry=$(git --literal-pathspecs ls-tree "$base" -- "$path")
  read -r mode _ id _ <<<"$entry"
  case $mode in
    '') annotate notice "The base commit has no '$path', so no $name is used." ;;
    100*)
      git cat-file blob "$id" >"$work/$name"
      flags+=("--$name" "$work/$name")
      ;;
    *) refuse "'$path' is not an ordinary file in the base commit" ;;
  esac
}

# Without --policy, a self-hosted runner's own policy file would apply.
default_policy() {
  local flag
  for flag in "${flags[@]}"; do
    [[ $flag != --policy ]] || return 0
  done
  echo 'version: 1' >"$work/policy"
  flags+=(--policy "$work/policy")
}

# scan NAME FLAG... writes NAME.sarif and NAME.markdown, and sets status to vetgate's exit code.
scan() {
  local name=$1
  shift
  status=0
  "$VETGATE" scan --format sarif --output "$work/$name.sarif" --also "markdown=$work/$name.markdown" \
    "${flags[@]}" "$@" -- "${paths[@]}" || status=$?
  [[ $status -le 1 && -f $work/$name.sarif ]] || refuse "the scan did not finish (exit code $status)"
}

# scan_base writes base.json, unless the base commit has none of the paths.
scan_base() (
  local path old=()
  GIT_INDEX_FILE=$work/index git read-tree "$base"
  GIT_INDEX_FILE=$work/index git checkout-index --all --prefix="$work/base/"
  mkdir -p "$work/base"
  cd "$work/base"
  for path in "${paths[@]}"; do
    # What lies outside the repository has no base, so all of it counts as changed.
    [[ $path == /* || /$path/ == */../* || ! -e $path ]] || old+=("$path")
  done
  ((${#old[@]})) || return 0
  "$VETGATE" scan --format json --output "$work/base.json" "${flags[@]}" -- "${old[@]}" 2>/dev/null ||
    [[ -s $work/base.json ]] || annotate notice "The base commit cannot be scanned, so every bundle counts as changed."
)

# The SARIF lists the targets' verdicts. Their text cannot match, since JSON
# escapes the quotes in it.
worst_verdict() {
  local verdict
  for verdict in DO-NOT-INSTALL REVIEW VETTED; do
    if grep -Eq "\"verdict\": ?\"$verdict\"" "$work/$judged.sarif"; then
      echo "$verdict"
      return
    fi
  done
  [[ $judged != changed ]] || echo VETTED
}

# Later steps, such as vetgate check, get the base's pins. This comes after the
# scan, or a pull request could hide code from it in a file named vetgate.lock.
restore_locks() {
  local locks=':(top,glob,icase)**/vetgate.lock'
  git diff --quiet --no-ext-diff --no-textconv "$base" -- "$locks" && return
  annotate notice "The pull request changes a vetgate.lock. Later steps see the base commit's."
  git restore --source="$base" --worktree -- "$locks"
}

publish() {
  local sarif=${INPUT_SARIF_FILE:-$work/report.sarif}
  if [[ -n ${INPUT_SARIF_FILE:-} ]]; then
    # The target may have put a link there.
    rm -f -- "$sarif"
    mkdir -p -- "$(dirname -- "$sarif")"
    cp -- "$work/report.sarif" "$sarif"
  fi
  printf 'verdict=%s\nsarif-file=%s\n' "$verdict" "$sarif" >>"$GITHUB_OUTPUT"
  # GitHub drops a summary of over 1 MiB.
  if (($(wc -c <"$work/$judged.markdown") < 1000000)); then
    cat "$work/$judged.markdown"
  else
    echo "vetgate: **$verdict**. The report is too long to show here; the SARIF holds the findings."
  fi >>"$GITHUB_STEP_SUMMARY"
}

# post_comment replaces the Action's earlier comment. A fork's token cannot write, which is no reason to fail.
post_comment() {
  local marker='<!-- vetgate -->' issues="repos/$GITHUB_REPOSITORY/issues" ids
  local -x GH_TOKEN=${INPUT_TOKEN:-} GH_ENTERPRISE_TOKEN=${INPUT_TOKEN:-} GH_HOST=${GITHUB_SERVER_URL#*://}
  { echo "$marker" && cat "$work/$judged.markdown"; } >"$work/comment"
  # Anyone can write the marker, so the author counts too.
  ids=$(gh api --paginate "$issues/$PULL_REQUEST/comments" --jq ".[] | select(.user.type == \"Bot\" and (.body | startswith(\"$marker\"))) | .id") || return
  if [[ -n $ids ]]; then
    gh api --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$work/comment"
  elif grep -q '"verdict"' "$work/$judged.sarif"; then
    gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$work/comment"
  fi
}

read_inputs
[[ -z $base ]] || fetch_base
use_file policy "${INPUT_POLICY:-}"
use_file baseline "${INPUT_BASELINE:-}"
default_policy
# The SARIF is always whole, or code scanning would take the other bundles' alerts for fixed.
judged=report
scan report
! $changed_only || scan_base
if [[ -s $work/base.json ]]; then
  judged=changed
  scan changed --since "$work/base.json"
fi
verdict=$(worst_verdict)
[[ -n $verdict ]] || refuse "the scan gave no verdict"
publish
if $comment && [[ -n ${PULL_REQUEST:-} ]]; then
  post_comment || annotate warning "The comment was not posted. It needs gh, and a token with pull-requests: write."
fi
[[ -z $base ]] || restore_locks
if ((status)); then
  annotate error "The verdict is $verdict. The job summary lists the findings."
else
  echo "The verdict is $verdict."
fi
exit "$status"
