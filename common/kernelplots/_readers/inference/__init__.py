"""From a table of text to its Schema. This is the only step that guesses.

Nothing in a CSV says which of `N, torch_us, mine_us, mine_std, speedup` is a dimension, an
implementation or a by-product. The steps below go from the surest evidence to the weakest, and
mostly look at the columns that have no role yet.

1. `classify` applies what the format knows and what the user said.
2. It then settles the columns whose name gives them away: `trial`, `status`, `max_abs_error`.
3. `measurements` takes the columns that have a unit, whether in the header, in the cells or in a
   column beside them. Only where none has one are bare numbers taken, and the unit is asked for.
4. `dimensions` sorts the rest by position and by name, and then lets the data overrule all that was
   inferred: a column that alone tells rows apart is a dimension, unless `by_products` finds that
   it follows from the measurements.

The roles are then arranged.

5. `series` gathers the columns of one quantity: a central value and its spread.
6. `layout` finds the implementation of each series. In a long table a column names it, and in a
   wide one the header does.
7. `doubts` names the guesses that could change a verdict, and `infer` freezes the whole.

Each step gives a column its role together with the reason, which `kernelplots inspect` prints.
"""
