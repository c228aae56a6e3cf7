"""The words for what the model and the analysis have to say.

It depends on nothing and is handed plain values, so every layer can use it.
"""
