PYTHON ?= python3
BIN := .venv/bin

# The tests start hundreds of processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

# uv is several times faster, but only pip knows of a mirror or a certificate in pip's settings.
# A second argument names the bin/ of another environment to install into.
install = $(BIN)/uv pip install --quiet --python $(or $(2),$(BIN))/python --compile-bytecode $(1) \
	|| $(or $(2),$(BIN))/python -m pip install --quiet $(1)

.PHONY: run test test-sqlite test-install soundness corpus-at-gate mutants fuzz chaos lint format lock
.PHONY: benchmark benchmark-rules benchmark-pages benchmark-service benchmark-load benchmark-audit
.PHONY: test-limits test-many-tools test-connected test-frameworks benchmark-connected pages-to-judge
.PHONY: benchmark-fairness test-upgrade test-newest-python

run: .venv
	@exec $(BIN)/clauz3 up --demo $(ARGS)

# Starting whole services takes longer than all the other tests together.
SERVICES := $(addprefix --ignore tests/,chaos deploy journeys)

test: .venv/dev
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder \
		-m "not (install or third_party or many_tools or frameworks or at_limits or first_release)" \
		$(if $(JOURNEYS),,$(SERVICES)) $(ARGS)

# The tests of what differs between databases again, on the one that `make run` uses.
test-sqlite: .venv/dev
	TEST_DATABASE=sqlite $(BIN)/pytest -n 2 --dist loadfile \
		$(addprefix tests/approvals/,audit budgets lifecycle policies work api/test_decide.py) $(ARGS)

test-install: .venv/dev
	$(BIN)/pytest -n 2 -m install tests/deploy $(ARGS)

test-upgrade: .venv/dev .venv/first
	$(BIN)/pytest -m first_release tests/stored $(ARGS)

test-connected: .venv/dev .venv/npm .venv/gitea
	$(BIN)/pytest -m third_party tests/connectors $(ARGS)

test-many-tools: .venv/dev
	$(BIN)/pytest -m many_tools tests/journeys/test_many_tools.py $(ARGS)

test-limits: .venv/dev
	$(BIN)/pytest -s -m at_limits tests/journeys/test_limits.py $(ARGS)

test-frameworks: .venv/dev $(addprefix .venv/frameworks/,openai_agents langgraph pydantic_ai)
	$(BIN)/pytest -m frameworks tests/journeys/test_frameworks.py $(ARGS)

# The sandbox, and the prover's model of Python, depend on the interpreter's version.
test-newest-python: .venv/newest
	.venv/newest/bin/python -V
	.venv/newest/bin/pytest tests/runner $(ARGS) $(addprefix tests/soundness/test_,$(addsuffix .py, \
		characters corpus_at_the_gate library no_way_out properties readings))

COUNT ?= 20000
SEED ?= 1
PROPERTY ?= programs
JOBS ?= 2

# The hash seed fixes the order of sets in the generated programs, so that a run repeats.
soundness: .venv/dev
	PYTHONHASHSEED=$(SEED) $(BIN)/python -m tests.soundness.campaign $(PROPERTY) $(COUNT) $(SEED) \
		--jobs $(JOBS) $(ARGS)

# Each program that passes ran through the gate. Each that is skipped was not accepted.
corpus-at-gate: .venv/dev
	WHOLE_CORPUS=1 $(BIN)/pytest tests/soundness/test_corpus_at_the_gate.py $(ARGS)

mutants: .venv/dev
	$(BIN)/python -m tests.soundness.mutants $(ARGS)

fuzz: .venv/dev
	FUZZ_PHASES=coverage,fuzzing,stateful FUZZ_EXAMPLES=100 $(BIN)/pytest -k schemathesis tests/journeys

chaos: .venv/dev
	$(BIN)/python -m tests.chaos.storm $(ARGS)

# ClauZ3 is the peer. It has our package's name, so it gets an environment of its own.
benchmark: .venv .venv/peer
	$(BIN)/python -m benchmarks.prover_speed .venv/peer

benchmark-rules: .venv
	$(BIN)/python -m benchmarks.rules_speed

benchmark-pages: .venv/dev
	$(BIN)/python -m benchmarks.pages_speed

benchmark-load: .venv/dev .venv/first
	$(BIN)/python -m benchmarks.load .venv/first/bin/clauz3 $(ARGS)

benchmark-fairness: .venv/dev
	$(BIN)/python -m benchmarks.fairness

benchmark-service: .venv/dev .venv/peer
	$(BIN)/python -m benchmarks.service_speed .venv/peer

benchmark-audit: .venv/dev
	$(BIN)/python -m benchmarks.audit_speed

benchmark-connected: .venv .venv/npm
	$(BIN)/python -m benchmarks.connect_speed \
		.venv/npm/node_modules/@octokit/openapi/generated/api.github.com.json

# No page needs a row of the table, so its database need not exist.
pages-to-judge: .venv/dev
	CLAUZ3_DB_URL=sqlite:////nowhere \
	CLAUZ3_DB_TABLES="invoices(id:int, customer_name:str, email:str, amount:int, due_date:date, status:str)" \
		$(BIN)/python -m benchmarks.screenshots benchmarks/requests .venv/pages $(ARGS)

.venv/npm: | $(BIN)/uv
	npm install --silent --ignore-scripts --prefix $@ @octokit/openapi@24.0.0 \
		$(addprefix @modelcontextprotocol/server-,$(addsuffix @2026.8.31,everything filesystem memory))

.venv/gitea: | $(BIN)/uv
	micromamba create --quiet --yes --prefix $(abspath $@) --channel conda-forge gitea=1.25

.venv/newest: pyproject.toml requirements.txt | $(BIN)/uv
	rm -rf $@
	micromamba create --quiet --yes --prefix $(abspath $@) --channel conda-forge python pip
	$(call install,-c requirements.txt -e ".[dev]",$@/bin) || { rm -r $@; false; }

.venv/peer: | $(BIN)/uv
	$(PYTHON) -m venv $@
	$@/bin/python -m pip install --quiet --disable-pip-version-check clauz3==0.2.1

# The first release, from this repository's history, with the libraries that it locked.
.venv/first: | $(BIN)/uv
	$(PYTHON) -m venv $@
	git archive --prefix=$@/source/ 5594400 | tar -x
	$(call install,-c $@/source/requirements.txt $@/source,$@/bin) || { rm -r $@; false; }

# Each framework has its own environment, since they may need different versions of `mcp`.
.venv/frameworks/%: tests/harness/frameworks/%.txt | $(BIN)/uv
	$(PYTHON) -m venv --clear $@
	$(call install,-r $<,$@/bin) || { rm -r $@; false; }

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/dev
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-annotate \
		--custom-compile-command "make lock" --output-file requirements.txt pyproject.toml

.venv: $(BIN)/clauz3

$(BIN)/clauz3: pyproject.toml requirements.txt | $(BIN)/uv
	@echo "Installing into .venv"; $(call install,-c requirements.txt -e .)
	@touch $@

.venv/dev: pyproject.toml requirements.txt | $(BIN)/uv
	@echo "Installing into .venv"; $(call install,-c requirements.txt -e ".[dev]")
	@touch $@ $(BIN)/clauz3

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else \
		"clauz3 needs Python 3.11 or later. Name one with: make PYTHON=python3.12 run")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
