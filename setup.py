from pathlib import Path

from setuptools import find_packages, setup

# Entry points let spaCy find each registered function by name, with no import and no --code.
REGISTERED = {
    "spacy_factories": {"graph_relex": "component:make_graph_relex"},
    "spacy_architectures": {
        "spacy-graphre.MADCGCN.v1": "models.architectures:build_madcgcn",
        "spacy-graphre.PAGCN.v1": "models.architectures:build_pagcn",
        "spacy-graphre.Encoder.v1": "models.encoder:build_encoder",
        "spacy-graphre.EncoderTok2Vec.v1": "models.encoder:build_encoder_tok2vec",
        "spacy-graphre.WordVectors.v1": "models.word_vectors:build_word_vectors",
    },
    "spacy_span_getters": {"spacy-graphre.windows.v1": "models.span_getter:create_span_getter"},
    "spacy_readers": {"spacy-graphre.Corpus.v1": "corpus:create_corpus"},
    "spacy_batchers": {"spacy-graphre.similar_lengths.v1": "training.batcher:create_batcher"},
    "spacy_loggers": {"spacy-graphre.checkpoints.v1": "training.checkpoints:create_logger"},
    "spacy_callbacks": {
        "spacy-graphre.extend.v1": "extension:create_extender",
        "spacy-graphre.tune.v1": "models.tuning:create_callback",
    },
    "spacy_misc": {
        f"spacy-graphre.{name}.v1": f"teachers.{name}:create_{name}"
        for name in ("entailment", "facts", "patterns", "records")
    },
    "spacy_scorers": {"spacy-graphre.scorer.v1": "scoring:create_scorer"},
    "console_scripts": {"graphre": "cli.main:main"},
}

setup(
    name="spacy-graphre",
    version="0.1.0",
    description="Relation extraction for spaCy with graph convolutional networks",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.14",
    packages=find_packages(include=["spacy_graphre*"]),
    package_data={"spacy_graphre": ["py.typed", "configs/*.cfg", "export/templates/*"]},
    install_requires=[
        "spacy>=3.8.21,<3.9",
        "spacy-transformers>=2.0.3,<3",
        "torch>=2.16",
        "transformers>=5.27,<6",
        "bioc>=2.1",
        "dkpro-cassis>=0.12",
        # From 6.1, no parser reads the local files that an XML entity names.
        "lxml>=6.1",
        "matplotlib>=3.11",
        "filelock>=4.7",
        "jinja2>=3.1",
        "networkx>=3.7",
        "tqdm>=4.70",
        "numpy>=2.6",
        "pydantic>=2.14,<3",
        "safetensors>=0.8",
        "typer>=0.37",
        "wasabi>=1.1",
    ],
    extras_require={
        "parquet": ["pyarrow>=27.0"],
        "graph": ["pandas>=3.1", "pyarrow>=27.0", "pyoxigraph>=0.5"],
        "ray": ["ray[data]>=2.61"],
        "dev": [
            *("spacy-graphre[graph,ray]", "build", "import-linter", "mypy", "ruff"),
            *("hypothesis", "playwright", "psutil", "pytest", "pytest-xdist", "rdflib"),
        ],
    },
    entry_points={
        group: [f"{name} = spacy_graphre.{target}" for name, target in entries.items()]
        for group, entries in REGISTERED.items()
    },
)
