"""The conversion pipeline: decode, N-best, rescore, rewrite."""
