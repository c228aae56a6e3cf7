import kernelplots as kp


def test_panels_share_scales_and_one_legend(results):
    figure = kp.facet(kp.sweep, results, by="batch", x="N")
    assert [ax.get_title() for ax in figure.axes] == ["batch=1", "batch=8", "batch=64"]
    assert len({ax.get_ylim() for ax in figure.axes}) == 1
    assert [[text.get_text() for text in legend.get_texts()] for legend in figure.legends] == [
        ["base", "new"]
    ]
    assert (
        len(
            {
                ax.get_ylim()
                for ax in kp.facet(kp.sweep, results, by="batch", x="N", share=False).axes
            }
        )
        == 3
    )


def test_implementations_as_panels_or_groups(results):
    assert (
        kp.facet(kp.sweep, results.where(batch=1), by="impl", x="N").get_suptitle()
        == "Runtime against N"
    )
    assert len(kp.bars(results.where(batch=1, N=128), x="impl").patches) == 2
