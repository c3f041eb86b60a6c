# Each target makes the virtual environment that it needs.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif

.PHONY: run test test-all examples lint stub reference benchmark tuned weights published

run: .venv/installed
	$(BIN)/highbohn study

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist loadgroup -m "not slow"

test-all: .venv/installed-dev
	$(BIN)/pytest -n auto --dist loadgroup

# The manual's examples at their full size, held to the output that it shows.
examples: export FULL_EXAMPLES := 1
examples: .venv/installed-dev
	$(BIN)/pytest tests/docs

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# What editors and type checkers read in place of the functions that are made from the options.
STUB := highbohn_sim/__init__.pyi
stub: .venv/installed-dev
	$(BIN)/python -m highbohn_sim.api.stub > $(STUB)
	$(BIN)/ruff check --quiet --fix --select I $(STUB)
	$(BIN)/ruff format --quiet $(STUB)

reference: .venv/installed
	$(BIN)/python docs/generate.py

benchmark: .venv/installed
	$(BIN)/python -m benchmarks.speed

# The shipped strategies' parameters, from the defaults in their source. About ten minutes.
TUNED := highbohn_sim/players/tuned
# Plans that differ from balanced only in what they buy keep its way of trading.
BUYING := building,collecting,patience,hope,contest,quiet_risk,hurry,hurry_bonus,cash_in,coin
BUYING := $(BUYING),first_coin,third_field,extra_field,reserved_field,stew,stew_rate,cash_bonus
tune = $(BIN)/highbohn tune $(1) --seed 1 --save $(TUNED)/$(1).toml
tuned: .venv/installed
	rm -f $(TUNED)/*.toml
	$(call tune,balanced) --games 3600k --generations 20 --spread 0.07
	for plan in collector investor stewer farmer; do \
		$(call tune,$$plan) --against balanced --games 350k --generations 8 --only $(BUYING) || exit; \
	done
	for plan in hoarder shark giver loner; do \
		$(call tune,$$plan) --against balanced --games 700k --generations 14 --spread 0.1 || exit; \
	done

# The panel's weights, in about 85 minutes of processor time. It resumes the run in this folder, so
# delete that to start anew.
TRAINING := reports/panel-run
weights: .venv/installed
	if [ -f $(TRAINING)/run.json ]; then $(BIN)/highbohn resume $(TRAINING); \
	else $(BIN)/highbohn train --games 366000 --seed 1 --members 3 --all-tables --out $(TRAINING); fi
	cp $(TRAINING)/trained.weights highbohn_sim/players/expert/panel.weights

# About 40 minutes of processor time. It resumes the run in this folder, so delete that to start anew.
STUDY := reports/published-run
published: .venv/installed
	if [ -f $(STUDY)/run.json ]; then $(BIN)/highbohn resume $(STUDY); \
	else $(BIN)/highbohn study reports/published/study.toml --out $(STUDY); fi
	cd $(STUDY) && cp report.html guide.* overview-limits.png verdicts.csv ../published
	$(BIN)/highbohn replay expert --seed 2026 --html reports/published/game.html >/dev/null

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch .venv/installed $@
