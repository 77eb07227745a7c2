"""Builds dict/semantic.bin: the tokenizer's lexicon, the word vectors and the context network."""
