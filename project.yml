title: "spacy-graphre"
description: >-
  Train and score relation extractors on public corpora. `spacy project run NAME` fetches,
  converts, trains and evaluates, and leaves `training/NAME/model-best`. See docs/workflows.md.

vars:
  # Where the corpora are, or where to download them: spacy project run NAME . --vars.data DIR
  data: "assets/data"
  # The workflow whose pipeline `package` packs, and the wheel's version.
  name: "webnlg"
  version: "0.1.0"
  gpu_id: -1

directories: ["corpus", "training", "packages"]

assets:
  - dest: "assets/data/webnlg/train_triples.json"
    url: "https://raw.githubusercontent.com/hy-struggle/PRGC/8bbaf340472d232f09a0b8004457b712e1ff1a66/data/WebNLG/train_triples.json"
    checksum: "f2f78affe47070d52288c72dae1aac61"
  - dest: "assets/data/webnlg/val_triples.json"
    url: "https://raw.githubusercontent.com/hy-struggle/PRGC/8bbaf340472d232f09a0b8004457b712e1ff1a66/data/WebNLG/val_triples.json"
    checksum: "2e4332b5eb410a0f27f915a3fc4c47bd"
  - dest: "assets/data/webnlg/test_triples.json"
    url: "https://raw.githubusercontent.com/hy-struggle/PRGC/8bbaf340472d232f09a0b8004457b712e1ff1a66/data/WebNLG/test_triples.json"
    checksum: "ea358d83a003e3b58f1b3a27eecb27c4"
  - dest: "assets/data/nyt/val_triples.json"
    url: "https://raw.githubusercontent.com/hy-struggle/PRGC/8bbaf340472d232f09a0b8004457b712e1ff1a66/data/NYT/val_triples.json"
    checksum: "dc9d49e5c4b4827920e50f3a86d0d62a"
  - dest: "assets/data/nyt/test_triples.json"
    url: "https://raw.githubusercontent.com/hy-struggle/PRGC/8bbaf340472d232f09a0b8004457b712e1ff1a66/data/NYT/test_triples.json"
    checksum: "c818a67563f5cef64319fcee711c6f30"
  # Pinned by its commit only: we have no copy to take a checksum from.
  - dest: "assets/data/nyt/train_triples.json"
    url: "https://raw.githubusercontent.com/hy-struggle/PRGC/8bbaf340472d232f09a0b8004457b712e1ff1a66/data/NYT/train_triples.json"
    extra: true
  - dest: "assets/data/conll04/conll04_train.json"
    url: "https://raw.githubusercontent.com/Coopercoppers/PFN/6173b3e6b048d1307766ee5d2f8178b30d6675b2/data/CONLL04/train_triples.json"
    checksum: "131743b131daa6d558c4b6005adcd1ba"
  - dest: "assets/data/conll04/conll04_dev.json"
    url: "https://raw.githubusercontent.com/Coopercoppers/PFN/6173b3e6b048d1307766ee5d2f8178b30d6675b2/data/CONLL04/dev_triples.json"
    checksum: "56272cbdf45a49eb54e237c0641ba84f"
  - dest: "assets/data/conll04/conll04_test.json"
    url: "https://raw.githubusercontent.com/Coopercoppers/PFN/6173b3e6b048d1307766ee5d2f8178b30d6675b2/data/CONLL04/test_triples.json"
    checksum: "7bbe3590eaf09372842f249b8b7c5990"
  - dest: "assets/data/semeval2010_task8/TRAIN_FILE.TXT"
    url: "https://raw.githubusercontent.com/sahitya0000/Relation-Classification/8eebbf2727013aaaa5ecd18b1f4732bd848e1e1c/corpus/SemEval2010_task8_training/TRAIN_FILE.TXT"
    checksum: "00313246d2c0987371ec18478a69ebdc"
  - dest: "assets/data/semeval2010_task8/TEST_FILE_FULL.TXT"
    url: "https://raw.githubusercontent.com/sahitya0000/Relation-Classification/8eebbf2727013aaaa5ecd18b1f4732bd848e1e1c/corpus/SemEval2010_task8_testing_keys/TEST_FILE_FULL.TXT"
    checksum: "992ced37aa4d4da04eba94ad29639b18"
  - dest: "assets/data/kbp37/train.txt"
    url: "https://raw.githubusercontent.com/zhangdongxu/kbp37/7d88486ad632a9c6e9fe6adbc2468049e89bc11d/train.txt"
    checksum: "6cfe2f9f959f51bab689238ee58cad63"
  - dest: "assets/data/kbp37/dev.txt"
    url: "https://raw.githubusercontent.com/zhangdongxu/kbp37/7d88486ad632a9c6e9fe6adbc2468049e89bc11d/dev.txt"
    checksum: "4d79182d3eb71735b868e07d1ba22f31"
  - dest: "assets/data/kbp37/test.txt"
    url: "https://raw.githubusercontent.com/zhangdongxu/kbp37/7d88486ad632a9c6e9fe6adbc2468049e89bc11d/test.txt"
    checksum: "e02d78a8fdce88d03d046ac62a05807f"
  - dest: "assets/data/redocred/dev_revised.json"
    url: "https://raw.githubusercontent.com/tonytan48/Re-DocRED/ccfb54f5ddf5836027c87badda10f6dfc56efaac/data/dev_revised.json"
    checksum: "99f5fda2cd7c32fcd974a623fe3b9bcb"
  - dest: "assets/data/tacred_sample/train.json"
    url: "https://raw.githubusercontent.com/yuhaozhang/tacred-relation/18221efc28be400ad3ec3939f1bbd32ab74b64f5/dataset/tacred/train.json"
    checksum: "9463755ea7cbe73710b56ae360577898"
  - dest: "assets/data/tacred_sample/dev.json"
    url: "https://raw.githubusercontent.com/yuhaozhang/tacred-relation/18221efc28be400ad3ec3939f1bbd32ab74b64f5/dataset/tacred/dev.json"
    checksum: "6627038c8c46e2fdb3caf3e783f092d5"
  - dest: "assets/data/tacred_sample/test.json"
    url: "https://raw.githubusercontent.com/yuhaozhang/tacred-relation/18221efc28be400ad3ec3939f1bbd32ab74b64f5/dataset/tacred/test.json"
    checksum: "40a1c7fb9f7c900e5faf45e998397165"
  - dest: "assets/data/tacred/train.json"
    description: &tacred "TACRED needs an LDC licence. Copy its train, dev and test JSON files here."
    extra: true
  - dest: "assets/data/tacred/dev.json"
    description: *tacred
    extra: true
  - dest: "assets/data/tacred/test.json"
    description: *tacred
    extra: true

workflows:
  demo: [demo-corpus, demo-train, demo-evaluate, demo-show]
  webnlg: [webnlg-corpus, webnlg-train, webnlg-evaluate]
  nyt: [nyt-corpus, nyt-train, nyt-evaluate]
  nyt-small: [nyt-small-corpus, nyt-small-train, nyt-small-evaluate]
  nyt-small-fast: [nyt-small-corpus, nyt-small-fast-train, nyt-small-fast-evaluate]
  nyt-small-cnn: [nyt-small-corpus, nyt-small-cnn-train, nyt-small-cnn-evaluate]
  conll04: [conll04-corpus, conll04-train, conll04-evaluate]
  conll04-base: [conll04-corpus, conll04-base-train, conll04-base-evaluate]
  conll04-ner: [conll04-corpus, conll04-ner-train, conll04-ner-evaluate]
  conll04-negatives: [conll04-negatives-corpus, conll04-negatives-train, conll04-negatives-evaluate]
  redocred: [redocred-corpus, redocred-train, redocred-evaluate]
  semeval: [semeval-corpus, semeval-train, semeval-evaluate]
  semeval-static: [semeval-corpus, semeval-static-train, semeval-static-evaluate]
  kbp37: [kbp37-corpus, kbp37-train, kbp37-evaluate]
  tacred: [tacred-corpus, tacred-train, tacred-evaluate]
  tacred-sample: [tacred-sample-corpus, tacred-sample-train, tacred-sample-evaluate]

commands:
  - name: demo-corpus
    script:
      - "python -m spacy_graphre convert assets/demo/train corpus/demo/train.spacy --overwrite"
      - "python -m spacy_graphre convert assets/demo/dev.jsonl corpus/demo/dev.spacy --overwrite"
      - "python -m spacy_graphre convert assets/demo/test.jsonl corpus/demo/test.spacy --overwrite"
  - name: demo-train
    script:
      - "python scripts/merge_configs.py training/demo/config.cfg base configs/demo.cfg"
      - "python -m spacy train training/demo/config.cfg -o training/demo -g ${vars.gpu_id} --paths.train corpus/demo/train.spacy --paths.dev corpus/demo/dev.spacy"
  - name: demo-evaluate
    script: ["python -m spacy_graphre evaluate training/demo/model-best corpus/demo/test.spacy -o training/demo/test.json"]
  - name: demo-show
    script: ["python scripts/show_triples.py training/demo/model-best"]

  - name: webnlg-corpus
    script: ["python scripts/prepare_corpus.py webnlg '${vars.data}'"]
  - name: webnlg-train
    script:
      - "python scripts/merge_configs.py training/webnlg/config.cfg base strings configs/webnlg.cfg"
      - "python -m spacy train training/webnlg/config.cfg -o training/webnlg -g ${vars.gpu_id} --paths.train corpus/webnlg/train.spacy --paths.dev corpus/webnlg/dev.spacy"
  - name: webnlg-evaluate
    script: ["python -m spacy_graphre evaluate training/webnlg/model-best corpus/webnlg/test.spacy -o training/webnlg/test.json --match strings"]

  - name: nyt-corpus
    script: ["python scripts/prepare_corpus.py nyt '${vars.data}'"]
  - name: nyt-train
    script:
      - "python scripts/merge_configs.py training/nyt/config.cfg base strings configs/nyt.cfg"
      - "python -m spacy train training/nyt/config.cfg -o training/nyt -g ${vars.gpu_id} --paths.train corpus/nyt/train.spacy --paths.dev corpus/nyt/dev.spacy"
  - name: nyt-evaluate
    script: ["python -m spacy_graphre evaluate training/nyt/model-best corpus/nyt/test.spacy -o training/nyt/test.json --match strings"]

  - name: nyt-small-corpus
    script: ["python scripts/prepare_corpus.py nyt-small '${vars.data}'"]
  - name: nyt-small-train
    script:
      - "python scripts/merge_configs.py training/nyt-small/config.cfg base strings configs/nyt-small.cfg"
      - "python -m spacy train training/nyt-small/config.cfg -o training/nyt-small -g ${vars.gpu_id} --paths.train corpus/nyt-small/train.spacy --paths.dev corpus/nyt-small/dev.spacy"
  - name: nyt-small-evaluate
    script: ["python -m spacy_graphre evaluate training/nyt-small/model-best corpus/nyt-small/test.spacy -o training/nyt-small/test.json --match strings"]

  - name: nyt-small-fast-train
    script:
      - "python scripts/merge_configs.py training/nyt-small-fast/config.cfg base strings no-parser int8 configs/nyt-small.cfg"
      - "python -m spacy train training/nyt-small-fast/config.cfg -o training/nyt-small-fast -g ${vars.gpu_id} --paths.train corpus/nyt-small/train.spacy --paths.dev corpus/nyt-small/dev.spacy"
  - name: nyt-small-fast-evaluate
    script: ["python -m spacy_graphre evaluate training/nyt-small-fast/model-best corpus/nyt-small/test.spacy -o training/nyt-small-fast/test.json --match strings"]

  - name: nyt-small-cnn-train
    script:
      - "python scripts/merge_configs.py training/nyt-small-cnn/config.cfg base strings cnn configs/nyt-small-cnn.cfg"
      - "python -m spacy train training/nyt-small-cnn/config.cfg -o training/nyt-small-cnn -g ${vars.gpu_id} --paths.train corpus/nyt-small/train.spacy --paths.dev corpus/nyt-small/dev.spacy"
  - name: nyt-small-cnn-evaluate
    script: ["python -m spacy_graphre evaluate training/nyt-small-cnn/model-best corpus/nyt-small/test.spacy -o training/nyt-small-cnn/test.json --match strings"]

  - name: conll04-corpus
    script: ["python scripts/prepare_corpus.py conll04 '${vars.data}'"]
  - name: conll04-train
    script:
      - "python scripts/merge_configs.py training/conll04/config.cfg base configs/conll04.cfg"
      - "python -m spacy train training/conll04/config.cfg -o training/conll04 -g ${vars.gpu_id} --paths.train corpus/conll04/train.spacy --paths.dev corpus/conll04/dev.spacy"
  - name: conll04-evaluate
    script: ["python -m spacy_graphre evaluate training/conll04/model-best corpus/conll04/test.spacy -o training/conll04/test.json"]

  - name: conll04-base-train
    script:
      - "python scripts/merge_configs.py training/conll04-base/config.cfg base base-encoder configs/conll04.cfg configs/conll04-base.cfg"
      - "python -m spacy train training/conll04-base/config.cfg -o training/conll04-base -g ${vars.gpu_id} --paths.train corpus/conll04/train.spacy --paths.dev corpus/conll04/dev.spacy"
  - name: conll04-base-evaluate
    script: ["python -m spacy_graphre evaluate training/conll04-base/model-best corpus/conll04/test.spacy -o training/conll04-base/test.json"]

  - name: conll04-ner-train
    script:
      - "python scripts/merge_configs.py training/conll04-ner/config.cfg base pagcn ner configs/conll04-ner.cfg"
      - "python -m spacy train training/conll04-ner/config.cfg -o training/conll04-ner -g ${vars.gpu_id} --paths.train corpus/conll04/train.spacy --paths.dev corpus/conll04/dev.spacy"
  - name: conll04-ner-evaluate
    script: ["python -m spacy_graphre evaluate training/conll04-ner/model-best corpus/conll04/test.spacy -o training/conll04-ner/test.json"]

  - name: conll04-negatives-corpus
    script: ["python scripts/prepare_corpus.py conll04-negatives '${vars.data}'"]
  - name: conll04-negatives-train
    script:
      - "python scripts/merge_configs.py training/conll04-negatives/config.cfg base configs/conll04.cfg"
      - "python -m spacy train training/conll04-negatives/config.cfg -o training/conll04-negatives -g ${vars.gpu_id} --paths.train corpus/conll04-negatives/train.spacy --paths.dev corpus/conll04-negatives/dev.spacy"
  - name: conll04-negatives-evaluate
    script: ["python -m spacy_graphre evaluate training/conll04-negatives/model-best corpus/conll04-negatives/test.spacy -o training/conll04-negatives/test.json"]

  - name: redocred-corpus
    script: ["python scripts/prepare_corpus.py redocred '${vars.data}'"]
  - name: redocred-train
    script:
      - "python scripts/merge_configs.py training/redocred/config.cfg base configs/redocred.cfg"
      - "python -m spacy train training/redocred/config.cfg -o training/redocred -g ${vars.gpu_id} --paths.train corpus/redocred/train.spacy --paths.dev corpus/redocred/dev.spacy"
  - name: redocred-evaluate
    script: ["python -m spacy_graphre evaluate training/redocred/model-best corpus/redocred/test.spacy -o training/redocred/test.json"]

  - name: semeval-corpus
    script: ["python scripts/prepare_corpus.py semeval '${vars.data}'"]
  - name: semeval-train
    script:
      - "python scripts/merge_configs.py training/semeval/config.cfg base pagcn configs/semeval.cfg"
      - "python -m spacy train training/semeval/config.cfg -o training/semeval -g ${vars.gpu_id} --paths.train corpus/semeval/train.spacy --paths.dev corpus/semeval/dev.spacy"
  - name: semeval-evaluate
    script: ["python -m spacy_graphre evaluate training/semeval/model-best corpus/semeval/test.spacy -o training/semeval/test.json"]

  - name: semeval-static-train
    script:
      - "python scripts/merge_configs.py training/semeval-static/config.cfg base pagcn static-vectors configs/semeval-static.cfg"
      - "python -m spacy train training/semeval-static/config.cfg -o training/semeval-static -g ${vars.gpu_id} --paths.train corpus/semeval/train.spacy --paths.dev corpus/semeval/dev.spacy"
  - name: semeval-static-evaluate
    script: ["python -m spacy_graphre evaluate training/semeval-static/model-best corpus/semeval/test.spacy -o training/semeval-static/test.json"]

  - name: kbp37-corpus
    script: ["python scripts/prepare_corpus.py kbp37 '${vars.data}'"]
  - name: kbp37-train
    script:
      - "python scripts/merge_configs.py training/kbp37/config.cfg base pagcn configs/kbp37.cfg"
      - "python -m spacy train training/kbp37/config.cfg -o training/kbp37 -g ${vars.gpu_id} --paths.train corpus/kbp37/train.spacy --paths.dev corpus/kbp37/dev.spacy"
  - name: kbp37-evaluate
    script: ["python -m spacy_graphre evaluate training/kbp37/model-best corpus/kbp37/test.spacy -o training/kbp37/test.json"]

  - name: tacred-corpus
    script: ["python scripts/prepare_corpus.py tacred '${vars.data}'"]
  - name: tacred-train
    script:
      - "python scripts/merge_configs.py training/tacred/config.cfg base pagcn static-vectors configs/tacred.cfg"
      - "python -m spacy train training/tacred/config.cfg -o training/tacred -g ${vars.gpu_id} --paths.train corpus/tacred/train.spacy --paths.dev corpus/tacred/dev.spacy"
  - name: tacred-evaluate
    script: ["python -m spacy_graphre evaluate training/tacred/model-best corpus/tacred/test.spacy -o training/tacred/test.json"]

  - name: tacred-sample-corpus
    script: ["python scripts/prepare_corpus.py tacred-sample '${vars.data}'"]
  - name: tacred-sample-train
    script:
      - "python scripts/merge_configs.py training/tacred-sample/config.cfg base pagcn static-vectors configs/tacred.cfg configs/tacred-sample.cfg"
      - "python -m spacy train training/tacred-sample/config.cfg -o training/tacred-sample -g ${vars.gpu_id} --paths.train corpus/tacred-sample/train.spacy --paths.dev corpus/tacred-sample/dev.spacy"
  - name: tacred-sample-evaluate
    script: ["python -m spacy_graphre evaluate training/tacred-sample/model-best corpus/tacred-sample/test.spacy -o training/tacred-sample/test.json"]

  - name: benchmark
    help: "Time the pipelines in training/ against spaCy's stock transformer. See docs/speed.md."
    script: ["python -m benchmarks"]

  - name: package
    help: "Build a pipeline wheel in packages/: spacy project run package . --vars.name webnlg"
    script: ["python scripts/package_pipeline.py ${vars.name} ${vars.version}"]
