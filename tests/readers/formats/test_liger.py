import pytest

import kernelplots as kp


def test_settings_become_dimensions_and_the_whole_stays_usable(write):
    lines = [
        "kernel_provider,metric_name,metric_unit,x_name,x_value,y_value_50,extra_benchmark_config_str"
    ]
    for provider, dtype, time in [
        ("torch", "float16", 4),
        ("liger", "float16", 2),
        ("torch", "float32", 9),
        ("liger", "float32", 3),
    ]:
        lines.append(f'{provider},speed,ms,T,8,{time},"{{""T"": 1, ""dtype"": ""torch.{dtype}""}}"')
    results = kp.read(write("\n".join(lines) + "\n"))
    whole = "extra_benchmark_config_str"

    assert results.values("T") == [8] and results.values("config_T") == [1]
    assert kp.compare(results.where(dtype="float32")).geomean == pytest.approx(3)
    assert kp.compare(results.where(**{whole: '{"T": 1, "dtype": "torch.float16"}'})).geomean == 2
    assert len(results.reduce(whole).rows) == len(results.reduce("dtype").rows) == 2
    assert (
        kp.compare(results.where(impl="liger"), baseline="float32", candidate="float16").geomean
        == 1.5
    )
    assert "{" not in kp.to_markdown(kp.compare(results))
