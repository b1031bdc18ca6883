#!/usr/bin/env bash
# Installs what is missing, builds the Debian packages in build/, and prints their paths.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages dpkg-dev file libopenmpi-dev
rm -f "$root"/build/ridgeline*.deb
build release package

# Without dpkg-shlibdeps's list the package would install, and then not start.
depends=$(dpkg-deb --field "$root"/build/ridgeline_*.deb Depends)
if [[ $depends != *libqt6widgets6* || $depends == *mpi* ]]; then
    echo "The package must depend on Qt and not on MPI, and it depends on: $depends" >&2
    exit 1
fi
printf '%s\n' "$root"/build/ridgeline*.deb
