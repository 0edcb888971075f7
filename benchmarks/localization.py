"""The whole localization chain on a small mBART, by the commands that a user would type.

    python -m benchmarks.localization CORPORA WORK [prepare] [translate] [classify]

`prepare` writes the input files and the untrained model into the folder WORK. `translate` wants a
GPU. `classify` trains on the localized files and scores on native test rows.
"""

import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd

from benchmarks import corpora

LABELLED = {"en": "tweeteval_hate_en", "fr": "umsab_fr", "es": "umsab_es"}
FLORES = {"levantine": ["apc_Arab", "ajp_Arab"], "gulf": ["ars_Arab"]}
# A model that starts from nothing needs longer and faster training than a pretrained one.
TRAINING = "--epochs 40 --learning-rate 7e-4 --batch-size 64 --patience 8"
# Name: (parallel file, from, to, the model that it starts from). No Gulf model sees any Levantine.
TRANSLATORS = {
    "en-levantine": ("sadid", "en", "levantine", "small"),
    "en-levantine-flores": ("flores-levantine", "en", "levantine", "small"),
    "en-gulf": ("flores-gulf", "en", "gulf", "small"),
    "fr-gulf": ("flores-gulf", "fr", "gulf", "small"),
    "es-gulf": ("flores-gulf", "es", "gulf", "small"),
    "fr-levantine": ("flores-levantine", "fr", "levantine", "en-levantine"),
    "es-levantine": ("flores-levantine", "es", "levantine", "en-levantine"),
}
NATIVE = {
    "lhsab": (["en"], "--map abusive=hate --map normal=not-hate"),
    "arsentd_lev": (["fr", "es"], "--drop neutral"),
    "oclar": (["fr", "es"], ""),
    "saudi_banks": (["fr", "es"], "--drop neutral"),
}


def prepare(folder, work):
    from benchmarks.small_models import borrowed_pieces, small_mbart

    tables = {"sadid": corpora.read(folder, "sadid_en_lev")[["source", "target"]]}
    flores = corpora.read(folder, "flores_sib200").rename(columns={"source": "english"})
    for dialect, codes in FLORES.items():
        rows = flores[flores.target_lang.isin(codes)]
        tables[f"flores-{dialect}"] = rows[["english", "french", "spanish", "target"]]
    for language, name in LABELLED.items():
        tables[language] = corpora.read(folder, name)[["text", "label"]]
    for name, table in tables.items():
        table.to_csv(work / f"{name}.csv", index=False)
    texts = pd.concat(table.stack() for table in tables.values()).unique().tolist()
    print(f"{small_mbart(work / 'small', *borrowed_pieces(texts)):,} parameters")


def translate(folder, work):
    def chain(name):
        pairs, source, target, start = TRANSLATORS[name]
        if start in running:
            running[start].result()
        languages = f"--from {source} --to {target}"
        run(work, f"translator train {pairs}.csv {languages} -m {start} -o {name} {TRAINING}")
        run(work, f"localize {source}.csv {languages} -m {name} -o {name}.csv")

    running = {}
    with ThreadPoolExecutor(len(TRANSLATORS)) as pool:  # One small model leaves a GPU mostly idle.
        for name in TRANSLATORS:
            running[name] = pool.submit(chain, name)
    for job in running.values():
        job.result()


def classify(folder, work):
    for name in TRANSLATORS:
        # The shipped supervised knowledge has seen these corpora's labels, so it stays out.
        run(work, f"train {name}.csv --knowledge vectors --folds 0 -o {name}.arabsent")
    for corpus, (sources, labels) in NATIVE.items():
        test = corpora.train_and_test(folder, corpus)[1]
        test[["text", "label"]].to_csv(work / f"{corpus}.csv", index=False)
        models = " ".join(f"-m {name}.arabsent" for name in TRANSLATORS if name[:2] in sources)
        run(work, f"evaluate {corpus}.csv {models} {labels}")


def run(work, command):
    arguments = [sys.executable, "-m", "arabsent", *shlex.split(command)]
    done = subprocess.run(arguments, cwd=work, capture_output=True, encoding="utf-8", check=False)
    print(f"$ arabsent {command}\n{done.stderr}{done.stdout}", flush=True)
    done.check_returncode()


if __name__ == "__main__":
    stages = {stage.__name__: stage for stage in (prepare, translate, classify)}
    Path(sys.argv[2]).mkdir(exist_ok=True)
    for stage in sys.argv[3:] or stages:
        stages[stage](sys.argv[1], Path(sys.argv[2]))
