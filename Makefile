PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
EXPERIMENTS := $(patsubst %/plot.py,%,$(wildcard */plot.py))
RUNS ?= 3
OUT ?= reports/$(notdir $(EXP:/=))

.PHONY: plots check site docs test browser workflows report bench benchmark ranges help
.DELETE_ON_ERROR:

plots: .venv/plots ## Redraw stale figures and rewrite the galleries (EXP=folder for one, FORCE=1 for all)
	@$(BIN)/kernelplots build $(EXP) $(if $(FORCE),--force)

check: .venv/plots ## Fail if a figure or its text no longer matches the data; writes nothing
	@$(BIN)/kernelplots build --check $(EXP)

site: .venv/plots ## Write the gallery as web pages, into site/
	@$(BIN)/kernelplots site --out site

docs: .venv/plots ## Write the manual's reference page and redraw its pictures
	@$(BIN)/python docs/reference.py > docs/reference.md
	@$(BIN)/python docs/pictures.py docs/pictures

test: .venv/test ## Run ruff, mypy and pytest
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy common benchmarks docs
	for folder in $(EXPERIMENTS); do $(BIN)/mypy plot_style.py $$folder || exit; done
	$(BIN)/pytest -q -n auto --maxprocesses 4

browser: .venv/browser ## Test the site in a browser; needs Chromium
	$(BIN)/pytest -q -m browser tests/test_browser.py

workflows: .venv/plots ## Check this repository's workflows and those that init writes; needs actionlint
	rm -rf build/init && $(BIN)/kernelplots init --pages build/init >/dev/null
	PATH="$$PATH:.venv/tools/bin" actionlint .github/workflows/*.yml build/init/.github/workflows/*.yml

report: .venv/plots ## Write EXP=folder as Markdown for a pull request; BASE=main compares with that revision
	@test -n "$(EXP)" || { echo "Name an experiment with EXP=, from: $(EXPERIMENTS)" >&2; exit 2; }
	@$(BIN)/kernelplots report $(EXP) --out $(OUT) $(if $(BASE),--base $(BASE))

bench: .venv/bench ## Measure again on a CUDA GPU (EXP=folder for one, RUNS=5 for more runs); installs PyTorch and Triton
	for folder in $(or $(EXP),$(patsubst %/bench.py,%,$(wildcard */bench.py))); do \
		(cd $$folder && ../$(BIN)/python -m kernelplots bench --runs $(RUNS) bench.py) || exit; \
		if [ -f $$folder/counters.py ] && command -v ncu; then \
			(cd $$folder && ../$(BIN)/python ../collect_counters.py) || exit; fi; done

benchmark: .venv/plots ## Time kernelplots itself against its baselines
	@$(BIN)/python benchmarks/run.py

ranges: ## Run the tests on the oldest and the newest dependencies that pyproject.toml allows
	PYTHON=$(PYTHON) bash .ci/ranges

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile

.venv/plots: pyproject.toml requirements/plots.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	@echo "Setting up .venv" >&2
	@test -x $(BIN)/python || $(PYTHON) -m venv .venv
	@$(PIP) -r requirements/plots.txt -e . >&2
	@$(BIN)/python -m compileall -q common
	@touch $@

.venv/test: .venv/plots requirements/test.txt
	@$(PIP) -r requirements/test.txt
	@touch $@

.venv/browser: .venv/test requirements/browser.txt
	@$(PIP) -r requirements/browser.txt
	@touch $@

.venv/bench: .venv/plots
	$(PIP) -c requirements/plots.txt -e '.[bench]'
	@touch $@
