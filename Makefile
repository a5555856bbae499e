PYTHON ?= python3
RECIPE = flisak-anon
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# Settings reach the commands as environment variables, unexpanded, so that they stay text.
SETTINGS := RECIPE CHECKPOINT SAME_WEIGHTS VERSION REPO BASE HUB PRIVATE PULL_REQUEST ACCEPT REASON \
	DRY_RUN YES
$(foreach name,$(SETTINGS),$(eval override $(name) := $$(value $(name))))
export $(SETTINGS)

# In doubt, nothing is uploaded: any DRY_RUN but 0 is a dry run, and only YES=1 is a yes.
IS_DRY := $(filter-out 0,$(DRY_RUN))
flag = $(if $(filter-out 0,$($(1))),$(2))
SHARED_OPTIONS = $${REPO:+"--repo=$$REPO"} $${HUB:+"--hub=$$HUB"} \
	$(call flag,DRY_RUN,--dry-run) $(if $(filter 1,$(YES)),--yes)

# torch and onnxruntime set these limits. Look at their wheels again whenever the pins move.
define PLATFORM_CHECK
import platform, sys, sysconfig
def at_least(version, least):
    return tuple(int(part) for part in version.split(".")[:2] if part) >= least
system, machine, (libc, libc_version) = sys.platform, platform.machine(), platform.libc_ver()
is_usual = platform.python_implementation() == "CPython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
if not (is_usual and (3, 11) <= sys.version_info[:2] <= (3, 14)):
    sys.exit("The pinned libraries have no wheels for this Python, %s." % sys.version.split()[0])
on_linux = system == "linux" and machine in ("x86_64", "aarch64") and libc == "glibc" and at_least(libc_version, (2, 28))
on_mac = system == "darwin" and machine == "arm64" and at_least(platform.mac_ver()[0], (14,))
if not (on_linux or on_mac):
    sys.exit("The pinned libraries have no wheels for this platform, %s." % platform.platform())
endef
export PLATFORM_CHECK

.PHONY: help rehearse release withdraw test lint compat token

help:
	@echo "make rehearse  train, verify and publish a small model, to a Hub on this machine"
	@echo "make test      run the tests"
	@echo "make lint      run ruff, mypy and import-linter"
	@echo "make release   publish to the real Hub; docs/releasing.md lists its settings"
	@echo "make withdraw  take a version back; takes VERSION and REASON"
	@echo "make compat    try the card's snippet under consumers' library versions"

rehearse: .venv/installed
	@$(BIN)/flisak-anon release rehearsal --hub local --yes

release: token .venv/installed
	@set -f; $(BIN)/flisak-anon release "$$RECIPE" \
		$${CHECKPOINT:+"--checkpoint=$$CHECKPOINT"} $${VERSION:+"--version=$$VERSION"} \
		$${BASE:+"--base=$$BASE"} $$(for gate in $$ACCEPT; do printf ' --accept=%s' "$$gate"; done) \
		$(call flag,SAME_WEIGHTS,--same-weights) $(call flag,PRIVATE,--private) \
		$(call flag,PULL_REQUEST,--pull-request) $(SHARED_OPTIONS)

withdraw: token .venv/installed
	@set -f; $(BIN)/flisak-anon withdraw "$$RECIPE" "--version=$$VERSION" "--reason=$$REASON" \
		$(SHARED_OPTIONS)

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
	@test -e .venv/installed -o -n "$(if $(IS_DRY),dry)$$HUB$$HF_TOKEN$$HF_OIDC_RESOURCE" \
		-o -s "$${HF_TOKEN_PATH:-$${HF_HOME:-$${XDG_CACHE_HOME:-$$HOME/.cache}/huggingface}/token}" \
		|| { echo "There is no Hub token. Set HF_TOKEN to a write token, or log in with 'hf auth login'."; \
		echo "To try a release without one: make rehearse"; exit 3; } >&2

$(BIN)/python:
	@$(PYTHON) -c "$$PLATFORM_CHECK" || { \
		echo "Python 3.11 or later is needed, up to 3.14 and not free-threaded: on Linux with glibc 2.28 or"; \
		echo "later (x86-64 or ARM), or on macOS 14 or later with Apple silicon."; \
		echo "Name another Python as in: make PYTHON=python3.12 $(MAKECMDGOALS)"; exit 2; } >&2
	@$(PYTHON) -m venv .venv || { rm -rf .venv; exit 2; }

# A first install that fails takes its .venv away, so that the next try can use another Python.
.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing the pinned libraries into .venv" >&2
	@$(INSTALL) --editable . || { test -e $@ || rm -rf .venv; exit 2; }
	@touch $@

.venv/installed-for-development: .venv/installed
	@echo "Installing the extras and the development tools into .venv" >&2
	@$(INSTALL) --editable '.[cluster,signing,dev]'
	@touch $@
