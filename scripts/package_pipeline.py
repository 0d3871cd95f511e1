"""Build a workflow's pipeline as a wheel: python scripts/package_pipeline.py NAME VERSION"""

import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import srsly
from spacy.cli.package import package

NO_TERMS = "The training data states no licence"
# By the start of a workflow's name: the data's credit, and the terms that the pipeline inherits.
DATA = {
    "demo": ("spacy-graphre's model-labelled demo sentences", "MIT"),
    "webnlg": ("WebNLG (Gardent et al. 2017; Yu et al. 2020)", "CC BY-NC-SA 4.0"),
    "nyt": ("NYT (Riedel et al. 2010; Zeng et al. 2018)", NO_TERMS),
    "conll04": ("CoNLL04 (Roth and Yih 2004; Eberts and Ulges 2020)", NO_TERMS),
    "semeval": ("SemEval-2010 task 8 (Hendrickx et al. 2010)", "CC BY 3.0"),
    "redocred": ("Re-DocRED (Yao et al. 2019; Tan et al. 2022)", "MIT; Wikipedia text"),
    "kbp37": ("KBP37 (Zhang and Wang 2015)", NO_TERMS),
    "tacred": ("TACRED (Zhang et al. 2017)", "The training data is under an LDC licence"),
}


def package_pipeline(name: str, wheel_version: str) -> None:
    pipeline = Path("training", name, "model-best")
    if not pipeline.exists():
        sys.exit(f"Error: {pipeline} does not exist. Train it first: spacy project run {name}")
    meta = srsly.read_json(pipeline / "meta.json")
    assert isinstance(meta, dict)
    # Without this, spaCy pins the wheel below our next minor version.
    meta["requirements"] = [f"spacy-graphre>={version('spacy-graphre')}"]
    if data := DATA.get(name.partition("-")[0]):
        meta["description"] = f"Relation extraction with spacy-graphre, trained on {data[0]}."
        meta["license"] = data[1]
    Path("packages").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        srsly.write_json(Path(folder, "meta.json"), meta)
        package(
            pipeline,
            Path("packages"),
            meta_path=Path(folder, "meta.json"),
            name=f"graphre_{name.replace('-', '_')}",
            version=wheel_version,
            create_sdist=False,
            create_wheel=True,
            force=True,
            silent=False,
        )


if __name__ == "__main__":
    package_pipeline(*sys.argv[1:])
