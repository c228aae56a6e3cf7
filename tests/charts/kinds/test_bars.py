import kernelplots as kp


def test_bars_are_labelled(write):
    ax = kp.bars(kp.read(write("n,a_gbs,b_gbs\n1,100,250\n2,1500,0\n")), x="n")
    assert [text.get_text() for text in ax.texts] == ["100", "1500", "250", "failed"]
