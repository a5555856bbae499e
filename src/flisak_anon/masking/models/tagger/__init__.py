"""The word tagger at run time: words become features, which a small ONNX network reads."""
