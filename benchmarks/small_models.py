"""Small transformers built from configs, for the tests and for the localization benchmark."""

import json
from collections import Counter

import torch
import transformers
from transformers.models.mbart.tokenization_mbart import FAIRSEQ_LANGUAGE_CODES

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]


def tiny_encoder(folder, texts, labels=None):
    """An untrained one-layer BERT that knows the words of `texts`; with `labels`, a classifier."""
    words = sorted({word for text in texts for word in text.split()})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    vocab = {token: number for number, token in enumerate(tokens)}
    transformers.BertTokenizer(vocab, do_lower_case=False).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(vocab),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
        id2label=dict(enumerate(labels)) if labels else None,
    )
    torch.manual_seed(0)
    kind = transformers.BertForSequenceClassification if labels else transformers.BertModel
    kind(config).save_pretrained(folder)
    return folder


def tiny_translator(folder, texts, family="mbart-25"):
    """An untrained one-layer "mbart-25", "mbart-50" or "nllb" that knows the words of `texts`."""
    if family == "nllb":
        tokenizer = transformers.NllbTokenizer().train_new_from_iterator(texts, 1000)
    else:
        words = sorted({word for text in texts for word in text.split()})
        pieces = [("▁", -9.0), *((f"▁{word}", -1.0) for word in words)]
        tokenizer = _mbart_tokenizer(pieces, family)
    network = _seq2seq(tokenizer, family == "nllb", width=32, layers=1, heads=2, dropout=0.0)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def small_mbart(folder, texts, vocabulary=6000, width=96, spread=0.15):
    """An untrained mBART-25 of one layer a side, small enough to train on a CPU in minutes.

    So that a few thousand pairs can teach it something, it starts as a word-for-word translator:
    its embeddings are MiniLM's, in which words of like meaning lie together across languages, and
    its decoder attends to the same place in the source. Returns its number of parameters.
    """
    pieces, vectors = _commonest_pieces(texts, vocabulary)
    tokenizer = _mbart_tokenizer(pieces, "mbart-25")
    network = _seq2seq(tokenizer, nllb=False, width=width, layers=1, heads=1, dropout=0.0)
    left, sizes, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    reduced = torch.nn.functional.layer_norm((left * sizes)[:, :width], (width,))
    with torch.no_grad():
        table = network.get_input_embeddings().weight.normal_(std=spread)
        table[len(SPECIAL) : len(SPECIAL) + len(pieces)] = spread * reduced
        for side in (network.model.encoder, network.model.decoder):
            places = side.embed_positions.weight
            angles = torch.arange(len(places))[:, None] / torch.logspace(0, 1.5, width // 2)
            waves = torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)
            places.copy_(spread * waves)
        network.model.decoder.layer_norm.weight.fill_(0.5)
        attention = network.model.decoder.layers[-1].encoder_attn
        for projection in (
            attention.q_proj,
            attention.k_proj,
            attention.v_proj,
            attention.out_proj,
        ):
            torch.nn.init.eye_(projection.weight)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return network.num_parameters()


def _commonest_pieces(texts, count):
    """MiniLM's sentence pieces, which are also mBART's, with their scores and their vectors."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(MINILM)
    pieces = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["vocab"]
    uses = Counter(number for ids in tokenizer(texts)["input_ids"] for number in ids)
    common = {number for number, _ in uses.most_common(count)}
    letters = {letter for number in common for letter in pieces[number][0]}
    kept = [
        number
        for number, (piece, _) in enumerate(pieces)
        if piece not in SPECIAL and (number in common or piece in letters)
    ]
    vectors = transformers.AutoModel.from_pretrained(MINILM).get_input_embeddings().weight.detach()
    return [tuple(pieces[number]) for number in kept], vectors[kept]


def _mbart_tokenizer(pieces, family):
    if family == "mbart-50":  # It lays out the special tokens and the language codes itself.
        return transformers.MBart50Tokenizer([(token, 0.0) for token in SPECIAL[:3]] + pieces)
    first, last = (
        [(t, 0.0) for t in end] for end in (SPECIAL, [*FAIRSEQ_LANGUAGE_CODES, "<mask>"])
    )
    return transformers.MBartTokenizer(first + pieces + last)


def _seq2seq(tokenizer, nllb, width, layers, heads, dropout):
    sizes = {"layers": layers, "attention_heads": heads, "ffn_dim": 2 * width, "layerdrop": 0.0}
    config = (transformers.M2M100Config if nllb else transformers.MBartConfig)(
        vocab_size=len(tokenizer),
        d_model=width,
        dropout=dropout,
        attention_dropout=dropout / 2,
        max_position_embeddings=258,
        init_std=0.6 * width**-0.5,
        **{
            f"{side}_{name}": size
            for side in ("encoder", "decoder")
            for name, size in sizes.items()
        },
    )
    torch.manual_seed(0)
    return transformers.AutoModelForSeq2SeqLM.from_config(config)
