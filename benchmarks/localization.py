"""The whole localization chain on a small mBART, by the commands that a user would type.

    python -m benchmarks.localization CORPORA WORK [prepare] [translate] [classify]

`prepare` writes the input files and the untrained model into the folder WORK. `translate` trains
the translators and localizes. `classify` trains on the localized files and scores on native rows.
"""

import shlex
import sys
from contextlib import chdir
from pathlib import Path

import pandas as pd

from arabsent.cli import main
from benchmarks import corpora

LABELLED = {"en": "tweeteval_hate_en", "fr": "umsab_fr", "es": "umsab_es"}
FLORES = {"levantine": "apc_Arab", "gulf": "ars_Arab"}
# A model this small needs a far higher learning rate than a pretrained one.
TRAINING = "--learning-rate 3e-3 --batch-size 32 --validate-every 250 --beams 1"
# Name: (parallel file, the model that it starts from, epochs). FLORES alone is too small to start.
TRANSLATORS = {
    "en-levantine": ("sadid", "small", 5),
    "en-gulf": ("flores-gulf", "en-levantine", 3),
    "fr-levantine": ("flores-levantine", "en-levantine", 3),
    "es-levantine": ("flores-levantine", "en-levantine", 3),
}
NATIVE = {
    "lhsab": (["en"], "--map abusive=hate --map normal=not-hate"),
    "arsentd_lev": (["fr", "es"], "--drop neutral"),
    "oclar": (["fr", "es"], ""),
    "saudi_banks": (["fr", "es"], "--drop neutral"),
}


def prepare(folder):
    from benchmarks.small_models import small_mbart

    tables = {"sadid": corpora.read(folder, "sadid_en_lev")[["source", "target"]]}
    flores = corpora.read(folder, "flores_sib200").rename(columns={"source": "english"})
    for dialect, code in FLORES.items():
        rows = flores[flores.target_lang == code]
        tables[f"flores-{dialect}"] = rows[["english", "french", "spanish", "target"]]
    texts = pd.concat(table.stack() for table in tables.values()).unique().tolist()
    for language, name in LABELLED.items():
        tables[language] = corpora.read(folder, name)[["text", "label"]]
        texts += tables[language].text[:3000].tolist()  # So that their words have tokens too.
    for name, table in tables.items():
        table.to_csv(f"{name}.csv", index=False)
    print(f"{small_mbart('small', texts):,} parameters")


def translate(folder):
    for name, (pairs, start, epochs) in TRANSLATORS.items():
        source, target = name.split("-")
        way = f"--from {source} --to {target}"
        run(f"translator train {pairs}.csv {way} -m {start} -o {name} --epochs {epochs} {TRAINING}")
        run(f"localize {source}.csv {way} -m {name} -o {name}.csv --beams 1")


def classify(folder):
    for name in TRANSLATORS:
        # The shipped supervised knowledge has seen the native corpora's labels, so it stays out.
        run(f"train {name}.csv --knowledge vectors --folds 0 -o {name}.arabsent")
    for corpus, (sources, labels) in NATIVE.items():
        test = corpora.train_and_test(folder, corpus)[1]
        test[["text", "label"]].to_csv(f"{corpus}.csv", index=False)
        models = " ".join(f"-m {name}.arabsent" for name in TRANSLATORS if name[:2] in sources)
        run(f"evaluate {corpus}.csv {models} {labels}")


def run(command):
    print(f"$ arabsent {command}", flush=True)
    main(shlex.split(command), standalone_mode=False)


if __name__ == "__main__":
    stages = {stage.__name__: stage for stage in (prepare, translate, classify)}
    folder = Path(sys.argv[1]).resolve()
    Path(sys.argv[2]).mkdir(exist_ok=True)
    with chdir(sys.argv[2]):
        for stage in sys.argv[3:] or stages:
            stages[stage](folder)
