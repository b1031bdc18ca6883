#!/usr/bin/env bash
# Checks the format of all C++ and kernels, then runs shellcheck, ruff, mypy and clang-tidy.
# With --fix it formats first.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_test_packages clang-format clang-tidy shellcheck python3-venv
cd "$root"
mapfile -t sources < <(find app benchmarks examples kernels tests ui -name '*.cpp' -o -name '*.h' -o -name '*.cl')
sources+=(scripts/peers/*.cu)
python_tools=build-lint/python/bin
if [[ ! -x $python_tools/mypy ]]; then
    /usr/bin/python3 -m venv build-lint/python
    "$python_tools/pip" install --quiet ruff==0.6.9 mypy==1.11.2 numpy==1.26.4
fi
if [[ ${1:-} == --fix ]]; then
    "$python_tools/ruff" format --quiet
    clang-format -i "${sources[@]}"
fi
clang-format --dry-run --Werror "${sources[@]}"
shellcheck --external-sources scripts/*.sh tests/package/*.sh resources/*.bash .ci/run
"$python_tools/ruff" format --quiet --diff
"$python_tools/ruff" check --quiet
"$python_tools/mypy" --no-error-summary

# clang-tidy needs what moc generates, but nothing compiled. It reads one unit a target, which includes all sources.
cmake --preset lint --log-level=WARNING >/dev/null
cmake --build build-lint --target generated >/dev/null
sed -nE 's/^ *"file": "(.*)",?$/\1/p' build-lint/compile_commands.json | grep -vE '/(qrc_[^/]*|mocs_compilation)\.cpp$' |
    xargs --delimiter '\n' --max-args 1 --max-procs "$(nproc)" clang-tidy --quiet -p build-lint 2>&1 |
    { grep -vE '^[0-9]+ warnings? generated' || true; }
echo "Format and lint are clean"
