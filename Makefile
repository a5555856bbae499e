PYTHON ?= python3
RECIPE = flisak-anon
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# Settings reach the commands as environment variables, unexpanded, so that they stay text.
SETTINGS := RECIPE CHECKPOINT VERSION REPO BASE HUB ACCEPT DRY_RUN YES
$(foreach name,$(SETTINGS),$(eval override $(name) := $$(value $(name))))
export $(SETTINGS)

# In doubt, nothing is uploaded: any DRY_RUN but 0 is a dry run, and only YES=1 is a yes.
IS_DRY := $(filter-out 0,$(DRY_RUN))

.PHONY: help rehearse release test lint compat token

help:
	@echo "make rehearse  train, verify and publish a small model, to a Hub on this machine"
	@echo "make test      run the tests"
	@echo "make lint      run ruff, mypy and import-linter"
	@echo "make release   publish to the real Hub; takes $(SETTINGS)"
	@echo "make compat    try the card's snippet under consumers' library versions"

rehearse: .venv/installed
	@$(BIN)/flisak-anon release rehearsal --hub local --yes

release: token .venv/installed
	@set -f; $(BIN)/flisak-anon release "$$RECIPE" \
		$${CHECKPOINT:+"--checkpoint=$$CHECKPOINT"} $${VERSION:+"--version=$$VERSION"} \
		$${REPO:+"--repo=$$REPO"} $${BASE:+"--base=$$BASE"} $${HUB:+"--hub=$$HUB"} \
		$$(for gate in $$ACCEPT; do printf ' --accept=%s' "$$gate"; done) \
		$(if $(IS_DRY),--dry-run) $(if $(filter 1,$(YES)),--yes)

test: .venv/installed-for-development
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/installed-for-development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

compat: .venv/installed
	$(BIN)/python -m flisak_anon.verify.compat

# The release checks the token properly. This only spares a fresh clone the install before it.
token:
	@test -e .venv/installed -o -n "$(if $(IS_DRY),dry)$$HUB$$HF_TOKEN" \
		-o -s "$${HF_TOKEN_PATH:-$${HF_HOME:-$${XDG_CACHE_HOME:-$$HOME/.cache}/huggingface}/token}" \
		|| { echo "There is no Hub token. Set HF_TOKEN to a write token, or log in with 'hf auth login'."; \
		echo "To try a release without one: make rehearse"; exit 3; } >&2

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "Python 3.11 or later is needed. Name one, as in: make PYTHON=python3.12 $(MAKECMDGOALS)" >&2; exit 2; }
	@$(PYTHON) -m venv .venv || { rm -rf .venv; exit 2; }

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing the pinned libraries into .venv" >&2
	@$(INSTALL) --editable .
	@touch $@

.venv/installed-for-development: .venv/installed
	@echo "Installing the extras and the development tools into .venv" >&2
	@$(INSTALL) --editable '.[cluster,signing,dev]'
	@touch $@
