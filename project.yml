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
  - dest: "assets/data/webnlg_star/train_triples.json"
    url: "https://raw.githubusercontent.com/hy-struggle/PRGC/8bbaf340472d232f09a0b8004457b712e1ff1a66/data/WebNLG-star/train_triples.json"
    checksum: "9402cb9418f9b2b50d4ab65953debe8a"
  - dest: "assets/data/webnlg_star/val_triples.json"
    url: "https://raw.githubusercontent.com/hy-struggle/PRGC/8bbaf340472d232f09a0b8004457b712e1ff1a66/data/WebNLG-star/val_triples.json"
    checksum: "52bd3abcffe1c71f8cf2fc989eea04e5"
  - dest: "assets/data/webnlg_star/test_triples.json"
    url: "https://raw.githubusercontent.com/hy-struggle/PRGC/8bbaf340472d232f09a0b8004457b712e1ff1a66/data/WebNLG-star/test_triples.json"
    checksum: "0c93ad053ae52ce6d4b9d21fe34b98bd"
  - dest: "assets/data/nyt_star/val_triples.json"
    url: "https://raw.githubusercontent.com/hy-struggle/PRGC/8bbaf340472d232f09a0b8004457b712e1ff1a66/data/NYT-star/val_triples.json"
    checksum: "1a10004ef16adabde36123aafc3d9de6"
  - dest: "assets/data/nyt_star/test_triples.json"
    url: "https://raw.githubusercontent.com/hy-struggle/PRGC/8bbaf340472d232f09a0b8004457b712e1ff1a66/data/NYT-star/test_triples.json"
    checksum: "b32a835111c7f3847d28350ffe87725f"
  - dest: "assets/data/nyt_star/train_triples.json"
    url: "https://raw.githubusercontent.com/hy-struggle/PRGC/8bbaf340472d232f09a0b8004457b712e1ff1a66/data/NYT-star/train_triples.json"
    extra: true
  - dest: "assets/data/scierc/spert/scierc_train.json"
    url: "https://raw.githubusercontent.com/Coopercoppers/PFN/6173b3e6b048d1307766ee5d2f8178b30d6675b2/data/SCIERC/train_triples.json"
    checksum: "02aa716f57a9a2e08320261d00f4684a"
  - dest: "assets/data/scierc/spert/scierc_dev.json"
    url: "https://raw.githubusercontent.com/Coopercoppers/PFN/6173b3e6b048d1307766ee5d2f8178b30d6675b2/data/SCIERC/dev_triples.json"
    checksum: "a26c05484c9a3568f97a761ecd267e43"
  - dest: "assets/data/scierc/spert/scierc_test.json"
    url: "https://raw.githubusercontent.com/Coopercoppers/PFN/6173b3e6b048d1307766ee5d2f8178b30d6675b2/data/SCIERC/test_triples.json"
    checksum: "b343388cf8a4d336f5097e5405619dd3"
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
  conll04-unlabelled:
    [conll04-unlabelled-corpus, conll04-unlabelled-label, conll04-unlabelled-train, conll04-unlabelled-evaluate]
  conll04-corrected: [conll04-corrected-train, conll04-corrected-evaluate]
  redocred: [redocred-corpus, redocred-train, redocred-evaluate]
  semeval: [semeval-corpus, semeval-train, semeval-evaluate]
  semeval-static: [semeval-corpus, semeval-static-train, semeval-static-evaluate]
  kbp37: [kbp37-corpus, kbp37-train, kbp37-evaluate]
  tacred: [tacred-corpus, tacred-train, tacred-evaluate]
  tacred-sample: [tacred-sample-corpus, tacred-sample-train, tacred-sample-evaluate]
  webnlg-star: [webnlg-star-corpus, webnlg-star-train, webnlg-star-evaluate]
  nyt-star: [nyt-star-corpus, nyt-star-train, nyt-star-evaluate]
  scierc: [scierc-corpus, scierc-train, scierc-evaluate]
  webnlg-base: [webnlg-corpus, webnlg-base-train, webnlg-base-evaluate]
  webnlg-star-base: [webnlg-star-corpus, webnlg-star-base-train, webnlg-star-base-evaluate]
  nyt-small-base: [nyt-small-corpus, nyt-small-base-train, nyt-small-base-evaluate]
  scierc-base: [scierc-corpus, scierc-base-train, scierc-base-evaluate]
  semeval-base: [semeval-corpus, semeval-base-train, semeval-base-evaluate]
  ma-dcgcn-study: [nyt-small-corpus, ma-dcgcn-rows]
  pa-gcn-study: [semeval-corpus, pa-gcn-rows]
  learning-curve: [conll04-corpus, learning-curve-rows]

commands:
  - name: demo-corpus
    script:
      - "python -m spacy_graphre convert assets/demo/train corpus/demo/train.spacy --overwrite"
      - "python -m spacy_graphre convert assets/demo/dev.jsonl corpus/demo/dev.spacy --overwrite"
      - "python -m spacy_graphre convert assets/demo/test.jsonl corpus/demo/test.spacy --overwrite"
  - name: demo-train
    script: ["python -m scripts.train_workflow demo demo configs/demo.cfg -g ${vars.gpu_id}"]
  - name: demo-evaluate
    script: ["python -m spacy_graphre evaluate training/demo/model-best corpus/demo/test.spacy -o training/demo/test.json --gpu-id ${vars.gpu_id}"]
  - name: demo-show
    script: ["python scripts/show_triples.py training/demo/model-best"]

  - name: webnlg-corpus
    script: ["python scripts/prepare_corpus.py webnlg '${vars.data}'"]
  - name: webnlg-train
    script: ["python -m scripts.train_workflow webnlg webnlg strings configs/webnlg.cfg -g ${vars.gpu_id}"]
  - name: webnlg-evaluate
    script:
      - "python -m spacy_graphre evaluate training/webnlg/model-best corpus/webnlg/test.spacy -o training/webnlg/test.json --match strings --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result webnlg"

  - name: nyt-corpus
    script: ["python scripts/prepare_corpus.py nyt '${vars.data}'"]
  - name: nyt-train
    script: ["python -m scripts.train_workflow nyt nyt strings configs/nyt.cfg -g ${vars.gpu_id}"]
  - name: nyt-evaluate
    script:
      - "python -m spacy_graphre evaluate training/nyt/model-best corpus/nyt/test.spacy -o training/nyt/test.json --match strings --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result nyt"

  - name: nyt-small-corpus
    script: ["python scripts/prepare_corpus.py nyt-small '${vars.data}'"]
  - name: nyt-small-train
    script: ["python -m scripts.train_workflow nyt-small nyt-small strings configs/nyt-small.cfg -g ${vars.gpu_id}"]
  - name: nyt-small-evaluate
    script:
      - "python -m spacy_graphre evaluate training/nyt-small/model-best corpus/nyt-small/test.spacy -o training/nyt-small/test.json --match strings --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result nyt-small"

  - name: nyt-small-fast-train
    script: ["python -m scripts.train_workflow nyt-small-fast nyt-small strings no-parser light int8 configs/nyt-small.cfg -g ${vars.gpu_id}"]
  - name: nyt-small-fast-evaluate
    script:
      - "python -m spacy_graphre evaluate training/nyt-small-fast/model-best corpus/nyt-small/test.spacy -o training/nyt-small-fast/test.json --match strings --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result nyt-small-fast"

  - name: nyt-small-cnn-train
    script: ["python -m scripts.train_workflow nyt-small-cnn nyt-small strings cnn configs/nyt-small-cnn.cfg -g ${vars.gpu_id}"]
  - name: nyt-small-cnn-evaluate
    script:
      - "python -m spacy_graphre evaluate training/nyt-small-cnn/model-best corpus/nyt-small/test.spacy -o training/nyt-small-cnn/test.json --match strings --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result nyt-small-cnn"

  - name: conll04-corpus
    script: ["python scripts/prepare_corpus.py conll04 '${vars.data}'"]
  - name: conll04-train
    script: ["python -m scripts.train_workflow conll04 conll04 configs/conll04.cfg -g ${vars.gpu_id}"]
  - name: conll04-evaluate
    script:
      - "python -m spacy_graphre evaluate training/conll04/model-best corpus/conll04/test.spacy -o training/conll04/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result conll04"

  - name: conll04-base-train
    script: ["python -m scripts.train_workflow conll04-base conll04 base-encoder configs/conll04.cfg configs/conll04-base.cfg -g ${vars.gpu_id}"]
  - name: conll04-base-evaluate
    script:
      - "python -m spacy_graphre evaluate training/conll04-base/model-best corpus/conll04/test.spacy -o training/conll04-base/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result conll04-base"

  - name: conll04-ner-train
    script: ["python -m scripts.train_workflow conll04-ner conll04 pagcn ner configs/conll04-ner.cfg -g ${vars.gpu_id}"]
  - name: conll04-ner-evaluate
    script:
      - "python -m spacy_graphre evaluate training/conll04-ner/model-best corpus/conll04/test.spacy -o training/conll04-ner/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result conll04-ner"

  - name: conll04-negatives-corpus
    script: ["python scripts/prepare_corpus.py conll04-negatives '${vars.data}'"]
  - name: conll04-negatives-train
    script: ["python -m scripts.train_workflow conll04-negatives conll04-negatives configs/conll04.cfg -g ${vars.gpu_id}"]
  - name: conll04-negatives-evaluate
    script:
      - "python -m spacy_graphre evaluate training/conll04-negatives/model-best corpus/conll04-negatives/test.spacy -o training/conll04-negatives/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result conll04-negatives"

  - name: conll04-unlabelled-corpus
    script: ["python scripts/prepare_corpus.py conll04-unlabelled '${vars.data}'"]
  - name: conll04-unlabelled-label
    script: ["python -m scripts.timed corpus/conll04-unlabelled/cost.json label configs/conll04-schema.yml corpus/conll04-unlabelled/texts.jsonl corpus/conll04-unlabelled/labelled.jsonl --overwrite"]
  - name: conll04-unlabelled-train
    script: ["python -m scripts.timed training/conll04-unlabelled/cost.json train corpus/conll04-unlabelled/labelled.jsonl training/conll04-unlabelled --gpu-id ${vars.gpu_id} --overwrite"]
  - name: conll04-unlabelled-evaluate
    script:
      - "python -m spacy_graphre evaluate training/conll04-unlabelled/model-best corpus/conll04-unlabelled/test.spacy -o training/conll04-unlabelled/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result conll04-unlabelled"
      - "python -m scripts.race_teacher"

  - name: conll04-corrected-train
    help: "After conll04-unlabelled: train again, with gold for the 50 least certain sentences."
    script:
      - "python -m scripts.pick_corrections corpus/conll04-unlabelled 50"
      - "python -m scripts.timed training/conll04-corrected/cost.json train corpus/conll04-unlabelled/labelled.jsonl training/conll04-corrected --corrections corpus/conll04-unlabelled/corrections.spacy --gpu-id ${vars.gpu_id} --overwrite"
  - name: conll04-corrected-evaluate
    script:
      - "python -m spacy_graphre evaluate training/conll04-corrected/model-best corpus/conll04-unlabelled/test.spacy -o training/conll04-corrected/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result conll04-corrected"

  - name: redocred-corpus
    script: ["python scripts/prepare_corpus.py redocred '${vars.data}'"]
  - name: redocred-train
    script: ["python -m scripts.train_workflow redocred redocred configs/redocred.cfg -g ${vars.gpu_id}"]
  - name: redocred-evaluate
    script:
      - "python -m spacy_graphre evaluate training/redocred/model-best corpus/redocred/test.spacy -o training/redocred/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result redocred"

  - name: semeval-corpus
    script: ["python scripts/prepare_corpus.py semeval '${vars.data}'"]
  - name: semeval-train
    script: ["python -m scripts.train_workflow semeval semeval pagcn configs/semeval.cfg -g ${vars.gpu_id}"]
  - name: semeval-evaluate
    script:
      - "python -m spacy_graphre evaluate training/semeval/model-best corpus/semeval/test.spacy -o training/semeval/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result semeval"

  - name: semeval-static-train
    script: ["python -m scripts.train_workflow semeval-static semeval pagcn static-vectors configs/semeval-static.cfg -g ${vars.gpu_id}"]
  - name: semeval-static-evaluate
    script:
      - "python -m spacy_graphre evaluate training/semeval-static/model-best corpus/semeval/test.spacy -o training/semeval-static/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result semeval-static"

  - name: kbp37-corpus
    script: ["python scripts/prepare_corpus.py kbp37 '${vars.data}'"]
  - name: kbp37-train
    script: ["python -m scripts.train_workflow kbp37 kbp37 pagcn configs/kbp37.cfg -g ${vars.gpu_id}"]
  - name: kbp37-evaluate
    script:
      - "python -m spacy_graphre evaluate training/kbp37/model-best corpus/kbp37/test.spacy -o training/kbp37/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result kbp37"

  - name: tacred-corpus
    script: ["python scripts/prepare_corpus.py tacred '${vars.data}'"]
  - name: tacred-train
    script: ["python -m scripts.train_workflow tacred tacred pagcn static-vectors configs/tacred.cfg -g ${vars.gpu_id}"]
  - name: tacred-evaluate
    script:
      - "python -m spacy_graphre evaluate training/tacred/model-best corpus/tacred/test.spacy -o training/tacred/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result tacred"

  - name: tacred-sample-corpus
    script: ["python scripts/prepare_corpus.py tacred-sample '${vars.data}'"]
  - name: tacred-sample-train
    script: ["python -m scripts.train_workflow tacred-sample tacred-sample pagcn static-vectors configs/tacred.cfg configs/tacred-sample.cfg -g ${vars.gpu_id}"]
  - name: tacred-sample-evaluate
    script: ["python -m spacy_graphre evaluate training/tacred-sample/model-best corpus/tacred-sample/test.spacy -o training/tacred-sample/test.json --gpu-id ${vars.gpu_id}"]

  - name: webnlg-star-corpus
    script: ["python scripts/prepare_corpus.py webnlg-star '${vars.data}'"]
  - name: webnlg-star-train
    script: ["python -m scripts.train_workflow webnlg-star webnlg-star strings configs/webnlg.cfg -g ${vars.gpu_id}"]
  - name: webnlg-star-evaluate
    script:
      - "python -m spacy_graphre evaluate training/webnlg-star/model-best corpus/webnlg-star/test.spacy -o training/webnlg-star/test.json --match strings --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result webnlg-star"

  - name: nyt-star-corpus
    script: ["python scripts/prepare_corpus.py nyt-star '${vars.data}'"]
  - name: nyt-star-train
    script: ["python -m scripts.train_workflow nyt-star nyt-star strings configs/nyt.cfg -g ${vars.gpu_id}"]
  - name: nyt-star-evaluate
    script:
      - "python -m spacy_graphre evaluate training/nyt-star/model-best corpus/nyt-star/test.spacy -o training/nyt-star/test.json --match strings --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result nyt-star"

  - name: scierc-corpus
    script: ["python scripts/prepare_corpus.py scierc '${vars.data}'"]
  - name: scierc-train
    script: ["python -m scripts.train_workflow scierc scierc configs/scierc.cfg -g ${vars.gpu_id}"]
  - name: scierc-evaluate
    script:
      - "python -m spacy_graphre evaluate training/scierc/model-best corpus/scierc/test.spacy -o training/scierc/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result scierc"

  - name: webnlg-base-train
    script: ["python -m scripts.train_workflow webnlg-base webnlg strings base-encoder configs/webnlg.cfg configs/webnlg-base.cfg -g ${vars.gpu_id}"]
  - name: webnlg-base-evaluate
    script:
      - "python -m spacy_graphre evaluate training/webnlg-base/model-best corpus/webnlg/test.spacy -o training/webnlg-base/test.json --match strings --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result webnlg-base"

  - name: webnlg-star-base-train
    script: ["python -m scripts.train_workflow webnlg-star-base webnlg-star strings base-encoder configs/webnlg.cfg configs/webnlg-base.cfg -g ${vars.gpu_id}"]
  - name: webnlg-star-base-evaluate
    script:
      - "python -m spacy_graphre evaluate training/webnlg-star-base/model-best corpus/webnlg-star/test.spacy -o training/webnlg-star-base/test.json --match strings --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result webnlg-star-base"

  - name: nyt-small-base-train
    script: ["python -m scripts.train_workflow nyt-small-base nyt-small strings base-encoder configs/nyt-small.cfg -g ${vars.gpu_id}"]
  - name: nyt-small-base-evaluate
    script:
      - "python -m spacy_graphre evaluate training/nyt-small-base/model-best corpus/nyt-small/test.spacy -o training/nyt-small-base/test.json --match strings --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result nyt-small-base"

  - name: scierc-base-train
    script: ["python -m scripts.train_workflow scierc-base scierc base-encoder configs/scierc.cfg -g ${vars.gpu_id}"]
  - name: scierc-base-evaluate
    script:
      - "python -m spacy_graphre evaluate training/scierc-base/model-best corpus/scierc/test.spacy -o training/scierc-base/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result scierc-base"

  - name: semeval-base-train
    script: ["python -m scripts.train_workflow semeval-base semeval pagcn base-encoder configs/semeval.cfg -g ${vars.gpu_id}"]
  - name: semeval-base-evaluate
    script:
      - "python -m spacy_graphre evaluate training/semeval-base/model-best corpus/semeval/test.spacy -o training/semeval-base/test.json --gpu-id ${vars.gpu_id}"
      - "python -m scripts.record_result semeval-base"

  - name: ma-dcgcn-rows
    script: ["python -m scripts.run_study ma-dcgcn ${vars.gpu_id}"]
  - name: pa-gcn-rows
    script: ["python -m scripts.run_study pa-gcn ${vars.gpu_id}"]
  - name: learning-curve-rows
    script: ["python -m scripts.run_study learning-curve ${vars.gpu_id}"]

  - name: results
    help: "Write docs/results.md from the files in results/."
    script: ["python -m scripts.write_results"]

  - name: benchmark
    help: "Time the pipelines in training/ against spaCy's stock transformer. See docs/speed.md."
    script: ["python -m benchmarks"]

  - name: package
    help: "Build a pipeline wheel in packages/: spacy project run package . --vars.name webnlg"
    script: ["python scripts/package_pipeline.py ${vars.name} ${vars.version}"]
