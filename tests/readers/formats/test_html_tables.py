import kernelplots as kp

PAGE = """<h2>Scan</h2>
<table><thead>
<tr><th rowspan=2>dtype</th><th rowspan="2">N</th><th colspan=2>time (ms)</th></tr>
<tr><th>torch</th><th><b>mine</b></th></tr></thead>
<tr><td rowspan=2>fp16<td>1<td>4.0<td>2.0
<tr><td>2</td><td>9.0</td><td>3.0</td></tr>
</table>"""


def test_merged_cells_and_two_rows_of_headers(write):
    comparison = kp.compare(kp.read(write(PAGE)))
    assert [(dict(case.shape), case.speedup) for case in comparison.cases] == [
        ({"dtype": "fp16", "N": 1}, 2),
        ({"dtype": "fp16", "N": 2}, 3),
    ]
