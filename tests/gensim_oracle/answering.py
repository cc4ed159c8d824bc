"""gensim's side of `ask_gensim`. It also saves its pickle, as gensim.model."""

import json
import sys
import time

import numpy as np
from gensim.models import KeyedVectors

request, vectors = json.load(sys.stdin), np.load("vectors.npy")
made = KeyedVectors(vectors.shape[1])
made.add_vectors(request["words"], vectors)
made.save("gensim.model")
for name, options in request["files"].items():
    made.save_word2vec_format(name, **options)

name, options = next(iter(request["files"].items()))
began = time.perf_counter()
model = KeyedVectors.load_word2vec_format(name, **options)
loaded = time.perf_counter()
neighbours = {word: model.most_similar(word, **request["options"]) for word in request["headwords"]}
searched = time.perf_counter()
json.dump({"neighbours": neighbours, "load": loaded - began, "search": searched - loaded}, sys.stdout)
