#!/usr/bin/env bash
# Install this checkout, its test tools and spaCy's pipelines into the environment of PYTHON.
# usage: scripts/install.sh PYTHON PIPELINE...
set -euo pipefail
python=$1
shift

has() { "$python" -c "import importlib.util as u, sys; sys.exit(not u.find_spec('$1'))"; }

# On Linux, PyPI's torch brings gigabytes of CUDA libraries. Without a GPU, try the CPU build first.
if ! has torch && [ "$(uname)" = Linux ] && ! nvidia-smi >/dev/null 2>&1; then
    "$python" -m pip install --quiet --retries 0 --index-url https://download.pytorch.org/whl/cpu \
        "torch>=2.16" 2>/dev/null || echo "Cannot get torch's CPU build; taking the one from PyPI."
fi
"$python" -m pip install --quiet --editable ".[dev]"

for pipeline in "$@"; do
    has "$pipeline" && continue
    "$python" -m spacy download "$pipeline" 2>/dev/null && continue
    if ! command -v micromamba >/dev/null; then
        echo "Cannot download $pipeline. Check the network, or install micromamba to get it" \
            "from conda-forge." >&2
        exit 1
    fi
    echo "spacy download failed; taking $pipeline from conda-forge."
    scratch=$(mktemp -d)
    micromamba create -q -y -p "$scratch/env" --no-deps -c conda-forge "spacy-model-$pipeline"
    site=$("$python" -c "import sysconfig; print(sysconfig.get_path('purelib'))")
    cp -R "$scratch/env/$pipeline"* "$site"
    rm -rf "$scratch"
done
