WEB := tests/web
WEB_BIN := $(WEB)/node_modules/.bin
BENCH := tests/bench
APPS := tests/applications
EXTRACTION := tests/extraction
VENV := tests/python/.venv
TARGET := $${CARGO_TARGET_DIR:-target}
RELEASE := $(TARGET)/release
PAGE_JS := daemon/src/page/js
SHELL_SCRIPTS := $(PAGE_JS)/bundle client/package-deb docs/several-agents.sh .ci/run .ci/provide tests/try/run

# The script reads these from the environment, so that no shell parses them.
export URL QUERY

# Playwright needs a newer Node.js than Debian 12 has, so its tests have a target of their own.
PEER_TESTS := of_playwrights
# Few releases package searx, so the same goes for this one.
SEARX_TESTS := metasearch::

# Hermes needs Python 3.11 to 3.13.
PYTHON_TESTS := hermes:: django::
# These install about 1 GB of editors, grids and servers.
APPLICATION_TESTS := applications::
# These run a Selenium Grid, which needs Java.
GRID_TESTS := selenium::

.PHONY: try package script test integrations applications grid compare metasearch soak bench model scores lint

try:
	@.ci/provide compiler browser
	cargo build --profile quick --locked
	@tests/try/run "$(TARGET)/quick"

package:
	@.ci/provide compiler dpkg
	cargo build --release --locked
	@client/package-deb "$(RELEASE)"

script: $(WEB)/node_modules
	$(PAGE_JS)/bundle $(WEB_BIN)/esbuild $(PAGE_JS)/generated

test: $(WEB)/dist
	@.ci/provide compiler browser manual ffmpeg xvfb systemd dpkg
	cargo test --workspace --locked -- $(addprefix --skip ,$(PEER_TESTS) $(SEARX_TESTS) $(PYTHON_TESTS) $(APPLICATION_TESTS) $(GRID_TESTS))

integrations: $(VENV)
	@.ci/provide compiler browser
	cargo test --workspace --locked -- $(PYTHON_TESTS)

applications: $(APPS)/dist $(APPS)/.venv
	@.ci/provide compiler browser
	cargo test --workspace --locked -- $(APPLICATION_TESTS)

grid: $(if $(SELENIUM_JAR),,tests/grid/node_modules)
	@.ci/provide compiler browser java driver
	cargo test --workspace --locked -- $(GRID_TESTS)

compare: $(WEB)/dist
	@.ci/provide compiler browser manual
	cargo test --workspace --locked -- --nocapture $(PEER_TESTS)

metasearch:
	@.ci/provide compiler searx
	cargo test --workspace --locked -- $(SEARX_TESTS)

soak: export SOAK_CALLS ?= 101000
soak: export SOAK_AGENTS ?= 32
soak: export SOAK_SESSIONS ?= 100
soak:
	@.ci/provide compiler browser
	cargo build --release --locked
	HERMES_TEST_BIN="$$(realpath "$(RELEASE)")" cargo test --workspace --locked --test e2e -- --nocapture soak::

bench: $(BENCH)/node_modules $(APPS)/node_modules $(APPS)/.venv $(VENV)
	@.ci/provide compiler browser shell manual python
	cargo build --release --locked
	HERMES_TEST_BIN="$$(realpath "$(RELEASE)")"; export HERMES_TEST_BIN; \
	cd $(BENCH) && python3 compare.py && python3 compare.py --browser chromium-headless-shell && python3 alone.py && \
	python3 neighbours.py && python3 neighbours.py --in-call && python3 floor.py && python3 view.py && \
	python3 remote.py && python3 jobs.py

# CORPORA names the folders of labelled pages. docs/extraction.md says how they are laid out.
model: $(EXTRACTION)/.venv
	cargo build --release --locked --example training_examples
	$(EXTRACTION)/.venv/bin/python $(EXTRACTION)/train.py "$(RELEASE)/examples/training_examples" $(CORPORA)

scores: $(EXTRACTION)/.venv
	@.ci/provide compiler browser
	cargo build --release --locked
	HERMES_TEST_BIN="$$(realpath "$(RELEASE)")" $(EXTRACTION)/.venv/bin/python $(EXTRACTION)/score.py --peers $(CORPORA)

lint: $(WEB)/node_modules $(VENV)
	@.ci/provide compiler shellcheck
	cargo fmt --check
	cargo clippy --all-targets -- -D warnings
	$(WEB_BIN)/eslint --config $(WEB)/eslint.config.js .
	$(WEB_BIN)/tsc --project $(PAGE_JS)/modules
	$(WEB_BIN)/tsc --project daemon/src/view/app
	$(WEB_BIN)/tsc --project daemon/src/script
	fresh=$$(mktemp -d) && $(PAGE_JS)/bundle $(WEB_BIN)/esbuild $$fresh && diff -qr $$fresh $(PAGE_JS)/generated && rm -r $$fresh
	shellcheck $(SHELL_SCRIPTS)
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy --strict --follow-untyped-imports --follow-imports=silent client/hermes_plugin

%/.venv: %/requirements.txt
	@.ci/provide python
	python3 -m venv --clear $@
	$@/bin/pip install --quiet --requirement $<
	@touch $@

$(WEB)/dist: $(WEB)/node_modules $(wildcard $(WEB)/apps/*)
	$(WEB_BIN)/esbuild $(wildcard $(WEB)/apps/*) --bundle --minify --jsx=automatic --log-level=warning --outdir=$@
	@touch $@

$(APPS)/dist: $(APPS)/node_modules $(wildcard $(APPS)/scripts/*)
	$(APPS)/node_modules/.bin/esbuild $(wildcard $(APPS)/scripts/*) --bundle --minify --jsx=automatic --log-level=warning --outdir=$@
	@touch $@

%/node_modules: %/package-lock.json
	@.ci/provide node
	npm ci --prefix $* --ignore-scripts
	@touch $@
