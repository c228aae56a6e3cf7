"""The baseline for `gallery_plot.py`: the same figures as one would write them in plain seaborn."""

from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.colors import LogNorm

# Percentile bands, as kernelplots draws. The default, a bootstrap, would take over twice as long.
LINES = {
    "x": "N",
    "y": "time_us",
    "hue": "impl",
    "style": "impl",
    "markers": True,
    "estimator": "median",
    "errorbar": ("pi", 80),
}


def save(figure: Any, name: str) -> None:
    figure.suptitle(name)
    figure.tight_layout()
    figure.savefig(f"{name}.png", dpi=1600 / figure.get_figwidth(), bbox_inches="tight")
    plt.close(figure)


def heatmap(name: str, frame: pd.DataFrame, baseline: str, candidate: str) -> None:
    medians = frame.pivot_table(
        index="batch", columns=["impl", "N"], values="time_us", aggfunc="median"
    )
    figure, ax = plt.subplots(figsize=(8, 5))
    sns.heatmap(
        medians[baseline] / medians[candidate],
        annot=True,
        fmt=".2f",
        cmap="RdBu",
        norm=LogNorm(0.25, 4),
        ax=ax,
    )
    save(figure, f"heatmap_{name}_{baseline}")


plt.switch_backend("agg")
sns.set_theme(style="whitegrid")
for name in ("int8", "int4"):
    frame = pd.read_csv(f"{name}.csv")
    grid = sns.relplot(frame, kind="line", col="batch", col_wrap=4, height=2, **LINES).set(
        xscale="log", yscale="log"
    )
    save(grid.figure, f"panels_{name}")
    for batch in (1, 1024):
        figure, ax = plt.subplots(figsize=(8, 5))
        sns.lineplot(frame[frame["batch"] == batch], ax=ax, **LINES).set(xscale="log", yscale="log")
        save(figure, f"sweep_{name}_{batch}")
    for baseline in ("separate", "torch"):
        heatmap(name, frame, baseline, "fused")
for baseline in ("dense", "copy"):
    heatmap("transform", pd.read_csv("transform.csv"), baseline, "butterfly")
