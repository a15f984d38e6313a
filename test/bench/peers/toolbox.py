"""toolbox.py options FILE OPTIONS... | matrix FILE | compare A B: scikit-learn doing the same jobs."""

import json
import sys

import numpy as np
import orjson
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import linear_kernel
from timing import read_texts, report

out = sys.stdout.buffer


def options(path, *sets):
    texts = read_texts(path)
    TfidfVectorizer().fit_transform(texts)
    for given in map(json.loads, sets):
        in_two_steps = given.pop("in_two_steps", False)
        vectorizer = TfidfVectorizer(**{**given, "ngram_range": tuple(given.get("ngram_range", (1, 1)))})
        work = (lambda: vectorizer.fit(texts).transform(texts)) if in_two_steps else (lambda: vectorizer.fit_transform(texts))
        report(len(texts), work, lambda rows: {"postings": rows.nnz, "sum": rows.sum()})


def matrix(path):
    """orjson writes the numbers many times faster than numpy.savetxt or pandas."""
    with open(path, "rb") as lines:
        ids = [orjson.loads(line)["id"].encode() for line in lines]
    table = linear_kernel(TfidfVectorizer().fit_transform(read_texts(path))).astype(np.float32)
    out.write(b",".join([b"id", *ids]) + b"\r\n")
    for name, row in zip(ids, table):
        out.write(name + b"," + orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b"\r\n")


def compare(*paths):
    vectorizer = CountVectorizer()
    a, b = vectorizer.fit_transform("\n".join(read_texts(path)) for path in paths).toarray()
    extra = 0.5 * ((a == 0) | (b == 0))
    scores = np.log((a + extra) / (a.sum() - a + extra)) - np.log((b + extra) / (b.sum() - b + extra))
    order = np.argsort(-scores)
    columns = (column[order].tolist() for column in (vectorizer.get_feature_names_out(), scores, a, b))
    for term, score, count_a, count_b in zip(*columns):
        out.write(orjson.dumps({"term": term, "score": score, "countA": count_a, "countB": count_b}) + b"\n")


{"options": options, "matrix": matrix, "compare": compare}[sys.argv[1]](*sys.argv[2:])
