"""The cold-build workload: 6 heatmaps, 4 sweeps and 2 figures of 13 panels. `gallery_seaborn.py`
draws the same.
"""

import kernelplots as kp

INT8, INT4, TRANSFORM = kp.Source("int8.csv"), kp.Source("int4.csv"), kp.Source("transform.csv")


def heatmap(name: str, source: kp.Source, baseline: str, candidate: str) -> None:
    def draw(results: kp.Results) -> object:
        return kp.heatmap(
            kp.compare(results, baseline=baseline, candidate=candidate), x="N", y="batch"
        )

    draw.__name__ = f"heatmap_{name}_{baseline}"
    kp.figure(source)(draw)


def sweep(name: str, source: kp.Source, batch: int | None) -> None:
    def draw(results: kp.Results) -> object:
        return (
            kp.sweep(results.where(batch=batch), x="N")
            if batch
            else kp.facet(kp.sweep, results, by="batch", x="N")
        )

    draw.__name__ = f"sweep_{name}_{batch}"
    kp.figure(source)(draw)


for name, source in {"int8": INT8, "int4": INT4}.items():
    for batch in (None, 1, 1024):
        sweep(name, source, batch)
    for baseline in ("separate", "torch"):
        heatmap(name, source, baseline, "fused")
for baseline in ("dense", "copy"):
    heatmap("transform", TRANSFORM, baseline, "butterfly")
