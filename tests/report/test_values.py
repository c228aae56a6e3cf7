from pathlib import Path

from support.timings import RUNTIME_SCRIPT


def test_a_three_way_bandwidth_figure_has_every_pair_and_its_bandwidths(cli, write):
    write(RUNTIME_SCRIPT.replace("kp.bars(results)", 'kp.sweep(results, x="N")'), "exp/plot.py")
    write("N,custom_gbs,original_gbs,torch_gbs\n1,300,100,200\n2,900,300,600\n", "exp/data/a.csv")
    cli("build")
    readme = Path("exp/README.md").read_text()
    assert "| custom over torch | 1.50× |" in readme
    assert "| custom over original | 3.00× |" in readme
    assert "| custom | 900 GB/s at N=2 | 600 GB/s | 300 GB/s at N=1 |" in readme
