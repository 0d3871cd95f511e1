"""Load time and peak memory, which only a fresh process can show."""

import json
import subprocess
import sys
from pathlib import Path

FIRST_TEXT = "A first sentence."
_PROGRAM = """
import json, re, sys, time
path, precision, first, texts = json.load(sys.stdin)
start = time.perf_counter()
import spacy
nlp = spacy.load(path, config={"vars.precision": precision})
nlp(first)
loaded = time.perf_counter() - start
for doc in nlp.pipe(texts):
    pass
run = time.perf_counter() - start - loaded
# Unlike ru_maxrss, this does not start from the parent's peak.
peak_kib = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(json.dumps({"load_seconds": loaded, "run_seconds": run, "peak_gib": int(peak_kib) / 2**20}))
"""


def measure_footprint(pipeline: Path, precision: str, texts: list[str]) -> dict[str, float]:
    """Linux only. Loading counts the imports and the first call."""
    job = json.dumps([str(pipeline), precision, FIRST_TEXT, texts])
    return json.loads(subprocess.check_output([sys.executable, "-c", _PROGRAM], input=job.encode()))
