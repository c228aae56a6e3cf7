"""From a table and its Schema to Results. Nothing here guesses.

`cells` reads a series row by row, with `row_metrics` for its units. `keys` says what each row is a
measurement of. `interpret` groups the rows by case, and `samples` makes one measurement of each
group. Whatever is left out goes into the `Tally`.
"""
