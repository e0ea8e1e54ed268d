#!/usr/bin/env python3
"""Write the vectors that sentence-transformers gives, for reference_test.go.

    pip install sentence-transformers sentencepiece protobuf
    reference.py FOLDER   the vectors of the model in FOLDER, as FOLDER's name + ".json"
    reference.py          two tiny models with random weights, and their vectors
"""
import io
import json
import sys
import tempfile
from pathlib import Path

import sentencepiece
import torch
from sentence_transformers import SentenceTransformer
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import BertConfig, BertModel

HERE = Path(__file__).parent
TEXTS = [
    "Install dependencies with pnpm, never with npm.",
    "装依赖的方式",
    "回复请用中文，代码注释保持英文；不要在提交信息里加表情～",
    "部署前先跑 `make test`，staging 的端口是 8443（不是 443）。",
    "設定檔放在 ~/.config/harbor/，請勿提交到版本庫。",
    "デプロイの前にﾏｲｸﾞﾚｰｼｮﾝを確認する。 배포 전에 테스트를 실행한다.",
    "Ｆｕｌｌ－ｗｉｄｔｈ ① ﬁle café cafe\u0301 naïve İstanbul Straße\u00a0x\u200by\ttab\r\nline",
    "getUserByID() in src/auth/jwt.ts:42 returns nil → 👩‍💻 𠜎𠜱 ☃☃ $HOME/*.md a<b>=c|d",
    "x",
    "",
    " ".join(f"Step {n}: rotate the signing key, then restart worker {n} and watch the queue drain." for n in range(40)),
    "".join(f"第{n}步：先备份数据库，再执行迁移脚本，最后检查日志。" for n in range(40)),
]


def write(path, value):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False) + "\n")


def write_vectors(folder):
    model = SentenceTransformer(str(folder))
    rows = [json.dumps({"text": text, "ids": model.tokenize([text])["input_ids"][0].tolist(),
                        "vector": [round(float(x), 4) for x in model.encode(text, normalize_embeddings=True)]},
                       ensure_ascii=False, separators=(",", ":")) for text in TEXTS]
    (HERE / f"{folder.name}.json").write_text("[\n" + ",\n".join(rows) + "\n]\n")


def unigram():
    trained = io.BytesIO()
    with tempfile.NamedTemporaryFile("w") as rules:
        rules.write("FF0C\t2C\nFF26\t46\nFB01\t66 69\n65 301\tE9\n200B\t20\n")
        rules.flush()
        sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(TEXTS[:4] + TEXTS[-2:]), model_writer=trained,
                                                 vocab_size=130, normalization_rule_tsv=rules.name, minloglevel=2)
    proto = ModelProto.FromString(trained.getvalue())
    tokenizer = Tokenizer(models.Unigram([(p.piece, round(p.score, 3)) for p in proto.pieces], unk_id=0))
    tokenizer.normalizer = normalizers.Precompiled(proto.normalizer_spec.precompiled_charsmap)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    return tokenizer


def wordpiece():
    tokenizer = Tokenizer(models.WordPiece(unk_token="<unk>"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    trainer = trainers.WordPieceTrainer(vocab_size=180, special_tokens=["<unk>", "<s>", "</s>"], show_progress=False)
    tokenizer.train_from_iterator(TEXTS[:4] + TEXTS[-2:], trainer)
    return tokenizer


def write_tiny(name, tokenizer, pooling):
    folder = HERE / name
    torch.manual_seed(1)
    model = BertModel(BertConfig(vocab_size=tokenizer.get_vocab_size(), hidden_size=20, intermediate_size=14,
                                 num_hidden_layers=2, num_attention_heads=2, max_position_embeddings=64))
    for tensor in model.parameters():  # biases and gains too, which start as zeros and ones
        torch.nn.init.normal_(tensor, mean=0, std=0.4)
    model.save_pretrained(folder)
    tokenizer.add_special_tokens(["<unk>", "<s>", "</s>"])
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 1), ("</s>", 2)])
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    write(folder / "tokenizer_config.json", {"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "<unk>"})
    write(folder / "sentence_bert_config.json", {"max_seq_length": 60})
    write(folder / "1_Pooling/config.json", {"word_embedding_dimension": 20, "pooling_mode_mean_tokens": pooling == "mean",
                                             "pooling_mode_cls_token": pooling == "cls"})
    write(folder / "modules.json", [{"name": step, "path": path, "type": f"sentence_transformers.models.{step}"}
                                    for step, path in [("Transformer", ""), ("Pooling", "1_Pooling")]])
    write_vectors(folder)


if len(sys.argv) > 1:
    write_vectors(Path(sys.argv[1]))
else:
    write_tiny("tiny-unigram", unigram(), "mean")
    write_tiny("tiny-wordpiece", wordpiece(), "cls")
