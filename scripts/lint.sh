#!/usr/bin/env bash
# Checks the format of all C++ and kernels, then runs shellcheck and clang-tidy. With --fix it formats first.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages clang-format clang-tidy shellcheck
cd "$root"
mapfile -t sources < <(find app benchmarks examples kernels tests ui -name '*.cpp' -o -name '*.h' -o -name '*.cl')
if [[ ${1:-} == --fix ]]; then
    clang-format -i "${sources[@]}"
fi
clang-format --dry-run --Werror "${sources[@]}"
shellcheck --external-sources scripts/*.sh tests/package/*.sh resources/*.bash .ci/run

# clang-tidy needs what moc generates, but nothing compiled. It reads one unit a target, which includes all sources.
cmake --preset lint --log-level=WARNING >/dev/null
cmake --build build-lint --target generated >/dev/null
sed -nE 's/^ *"file": "(.*)",?$/\1/p' build-lint/compile_commands.json | grep -vE '/(qrc_[^/]*|mocs_compilation)\.cpp$' |
    xargs --delimiter '\n' --max-args 1 --max-procs "$(nproc)" clang-tidy --quiet -p build-lint 2>&1 |
    { grep -vE '^[0-9]+ warnings? generated' || true; }
echo "Format and lint are clean"
