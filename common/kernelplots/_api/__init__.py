"""The public face of the layers below, where it needs more than one of them.

`Results` and `Comparison` here add DataFrames, the headline and notebook display to the classes of
the same names in the model and the analysis, which therefore import nothing from later layers.
"""
