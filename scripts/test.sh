#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test. Arguments go to CTest.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_test_packages desktop-file-utils python3-numpy
build test all
if [[ -n ${RIDGELINE_TEST_DATA:-} ]]; then
    RIDGELINE_TEST_DATA=$(realpath "$RIDGELINE_TEST_DATA")
fi
cd "$root"
exec ctest --preset test --parallel "$(nproc)" "$@"
