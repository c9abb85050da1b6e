#!/bin/sh
# Builds the kernels and runs them. Arguments go to CMake: sh run.sh -DCMAKE_ASC_RUN_MODE=sim
set -eu
cd "$(dirname "$0")"

# Were the build to fail, an earlier run's results must not be taken for this one's.
rm -f {{ file_format.OUTPUT }}
cmake -S . -B build "$@"
cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"
build/demo .
