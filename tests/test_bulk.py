"""graphre extract."""

import contextlib
import datetime
import json
import os
import resource
import signal
import subprocess
import sys
import threading
import time

import psutil
import pyarrow.parquet
import pytest
import ray
from spacy.tokens import DocBin
from support import RECORDS, TEXTS, expected, graphre, write_jsonl

from spacy_graphre import GraphRelex
from spacy_graphre.workflows import batch

MANY = [{"id": i, "text": TEXTS[i % 4] * (i % 3 + 1)} for i in range(900)]


@pytest.fixture(scope="module")
def model(joint, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    joint.to_disk(folder)
    return folder


@pytest.fixture(scope="module")
def many(model, tmp_path_factory):
    """An input of several batches, and its output from one process."""
    folder = tmp_path_factory.mktemp("many")
    source = write_jsonl(folder / "in.jsonl", MANY)
    assert graphre("extract", model, source, folder / "out.jsonl", "--n-process", 1) == 0
    return source, read(folder / "out.jsonl")


def read(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def gist(records):
    return [(record["id"], expected(record)) for record in records]


def start(*arguments, **options):
    command = [sys.executable, "-m", "spacy_graphre", "extract", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, **options)


def test_a_folder_of_every_format(model, joint, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    rows = f'Export\r\n\r\nID;Text;note\r\na;"{TEXTS[0]}";=1+1\r\n'
    (folder / "a.csv").write_bytes(rows.encode("utf-8-sig"))
    write_jsonl(folder / "b.jsonl", [{"text": TEXTS[1], "meta": {"x": [1]}}])
    table = pyarrow.table({"text": [TEXTS[2]], "day": [datetime.date(2020, 1, 2)]})
    pyarrow.parquet.write_table(table, folder / "c.parquet")
    DocBin(docs=[joint.make_doc(TEXTS[3])]).to_disk(folder / "d.spacy")
    (folder / "e.txt").write_text(TEXTS[0])
    assert graphre("extract", model, folder, tmp_path / "out.jsonl") == 0
    found = read(tmp_path / "out.jsonl")
    assert list(map(expected, found)) == list(map(expected, [*RECORDS, RECORDS[0]]))
    kept = [found[0]["id"], found[0]["note"], found[1]["meta"], found[2]["day"], found[4]["id"]]
    assert kept == ["a", "=1+1", {"x": [1]}, "2020-01-02", "e.txt"]
    assert "--overwrite" in graphre("extract", model, folder, tmp_path / "out.jsonl")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out.jsonl"]


def test_failures_are_recorded_in_place(model, tmp_path, monkeypatch):
    predict = GraphRelex.predict

    def fragile(self, docs):
        assert all("boom" not in doc.text for doc in docs), "no booms"
        return predict(self, docs)

    monkeypatch.setattr(GraphRelex, "predict", fragile)
    lines = [
        b'{"id": 1, "text": null}',
        b"{cut",
        b'{"text": "caf\xe9"}',
        b'{"text": "boom"}',
        json.dumps({"text": "a" * 1_000_001}).encode(),
        json.dumps({"text": "Look " + "!" * 900_000}).encode(),
        json.dumps({"text": "a" * 900_000 + ")" * 500}).encode(),
        json.dumps({"text": TEXTS[2]}).encode(),
    ]
    (tmp_path / "in.jsonl").write_bytes(b"\n".join(lines))
    assert (
        graphre("extract", model, tmp_path / "in.jsonl", tmp_path / "out.jsonl", "--n-process", 1)
        == 3
    )
    *failed, last = read(tmp_path / "out.jsonl")
    causes = ["valid string", "not a JSON object", "not UTF-8", "no booms", "at most 1000000"]
    causes += ["from 5 have no space", "too much punctuation"]
    for number, (record, cause) in enumerate(zip(failed, causes, strict=True), 1):
        assert (
            f"line {number}" in record["extraction_error"] and cause in record["extraction_error"]
        )
    assert (failed[0]["id"], expected(last)) == (1, expected(RECORDS[2]))


def test_entities_made_elsewhere(model, given, tmp_path):
    given.to_disk(tmp_path / "given")
    record = json.loads(json.dumps(RECORDS[2]).replace("Tarn", "Torn"))
    record["entities"] = [record["entities"][1] | {"mine": 1}, record["entities"][0]]
    source = write_jsonl(tmp_path / "in.jsonl", [record])
    for options in ([tmp_path / "given"], [model, "--keep-entities"]):
        assert graphre("extract", *options, source, tmp_path / "out.jsonl", "--overwrite") == 0
        (found,) = read(tmp_path / "out.jsonl")
        assert found["entities"] == record["entities"]
        assert expected(found) == {("Velo", "acquired", "Torn")}


def test_standard_input_and_output(model):
    process = start(model, "-", "-", "--lines", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    output, _ = process.communicate("\n".join(TEXTS).encode())
    assert [expected(json.loads(line)) for line in output.splitlines()] == list(
        map(expected, RECORDS)
    )


def test_a_plain_script_can_use_two_processes(model, many, tmp_path):
    script, target = tmp_path / "script.py", tmp_path / "out.jsonl"
    script.write_text(
        "import sys\n"
        "from spacy_graphre.workflows.extract import extract\n"
        "from spacy_graphre.workflows.extractor import Extractor\n"
        "extract(Extractor(sys.argv[1]), *sys.argv[2:], n_process=2)\n"
    )
    subprocess.run([sys.executable, script, model, many[0], target], check=True)
    assert gist(read(target)) == gist(many[1])


def test_resuming_after_a_full_disk_and_after_a_kill(model, many, tmp_path):
    (source, wanted), target = many, tmp_path / "out.jsonl"
    partial = tmp_path / "out.jsonl.partial"
    full = start(
        model,
        source,
        target,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (90_000,) * 2),
    )
    assert b"pass --resume" in full.communicate()[1]
    assert "--resume" in graphre("extract", model, source, target)
    other = write_jsonl(tmp_path / "in.jsonl", MANY[::-1])
    assert "input changed" in graphre("extract", model, other, target, "--resume")
    assert "options changed" in graphre(
        "extract", model, source, target, "--resume", "--threshold", 0.1
    )
    (model / "extra").write_text("weights")
    assert "model changed" in graphre("extract", model, source, target, "--resume")
    (model / "extra").unlink()

    killed = start(model, source, target, "--resume", "--n-process", 2)
    while partial.stat().st_size <= 90_000:
        assert killed.poll() is None
        time.sleep(0.005)
    killed.kill()
    killed.communicate(timeout=30)  # Returns once its workers have gone too.
    assert not target.exists()
    assert graphre("extract", model, source, target, "--resume", "--n-process", 2) == 0
    assert gist(read(target)) == gist(wanted)


def test_ray_gives_the_same_records_though_a_worker_dies(model, many, tmp_path):

    (source, wanted), victims = many, []
    cluster = ray.init(
        "local",
        num_cpus=2,
        include_dashboard=False,
        _node_ip_address="127.0.0.1",
        object_store_memory=2**27,
    )

    def kill_a_busy_worker():
        while not victims and ray.is_initialized():
            for child in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    if (
                        not victims
                        and child.cmdline()[:1]
                        and child.cmdline()[0].startswith("ray::Map")
                    ):
                        os.kill(child.pid, signal.SIGKILL)
                        victims.append(child.pid)
            time.sleep(0.05)

    threading.Thread(target=kill_a_busy_worker, daemon=True).start()
    try:
        address = cluster.address_info["gcs_address"]
        assert address.startswith("127.0.0.1:")
        assert graphre("extract", model, source, tmp_path / "out.jsonl", "--ray", address) == 0
    finally:
        ray.shutdown()
    assert victims
    assert gist(read(tmp_path / "out.jsonl")) == gist(wanted)


def test_batches_are_bounded_by_characters():
    sizes = [10] * 200 + [50_000, 30_000, 30_000]
    assert list(map(len, batch.batch_texts(sizes, int))) == [128, 72, 1, 1, 1]


@pytest.mark.parametrize("command", ["evaluate", "extract"])
def test_a_gpu_that_is_not_there(command, tmp_path):
    data = write_jsonl(tmp_path / "data.jsonl", RECORDS)
    target = [tmp_path / "out.jsonl"] * (command == "extract")
    assert "Cannot use GPU 99" in graphre(command, "blank:en", data, *target, "--gpu-id", 99)
    assert list(tmp_path.iterdir()) == [data]
