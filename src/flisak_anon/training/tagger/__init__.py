"""Training the word tagger, from XLM-R's piece vectors to an int8 graph, and tuning it."""
