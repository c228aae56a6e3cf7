from support.building import changed


def test_other_drawing_code_redraws_and_rewrites_nothing(cli, built, monkeypatch):
    monkeypatch.setattr("kernelplots._experiments.stamps.renderer_digest", lambda: "another")
    assert cli("build", "--check", "--jobs", "1").status == 0
    assert cli("build", "--jobs", "1").out.startswith("Drew 2 of 2")
    assert cli("build").out.startswith("Drew 0 of 2")
    assert not changed(built)


def test_without_a_usable_cache_everything_is_drawn(cli, built, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "README.md")
    for _ in range(2):
        assert cli("build", "--jobs", "1").out == "Drew 2 of 2 figures.\n"
