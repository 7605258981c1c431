#!/usr/bin/env bash
# Install NVIDIA's Python bindings, without their libraries, under the given folder, for tests/runtime/test_gpu_bindings.py.
set -euo pipefail
folder=${1:?give a folder}

fetch() { pip install --quiet --upgrade --no-deps --only-binary :all: --target "$folder/$1" "${@:2}"; }

fetch tensorrt10 'tensorrt-cu13-bindings==10.*'
fetch tensorrt11 'tensorrt-cu13-bindings==11.*'
fetch cuda12 'cuda-bindings==12.*' cuda-pathfinder
fetch cuda13 'cuda-bindings==13.*' cuda-pathfinder
