"""Builds dict/nouns.tsv.xz. Run it through scripts/rebuild-dict."""
