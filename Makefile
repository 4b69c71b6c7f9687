PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
# Many container images set this, and every playbook would then compile the collection anew.
unexport PYTHONDONTWRITEBYTECODE

# PyPI's ansible package holds kubernetes.core and the JSON callback, so a checkout needs no Galaxy.
ANSIBLE_PACKAGE := ansible==12.3.0
SITE = $(shell $(BIN)/python -c 'import site; print(site.getsitepackages()[0])')
PYTHON_VERSION = $(shell $(BIN)/python -c 'import sysconfig; print(sysconfig.get_python_version())')

.PHONY: setup lint

setup: .venv/ready

.venv/ready: requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==0.14.0
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -r requirements-dev.txt
	$(BIN)/pip download --quiet --no-deps --dest .venv $(ANSIBLE_PACKAGE)
	$(MAKE) --no-print-directory .venv/collections
	$(BIN)/python -m compileall -q plugins
	touch $@

# Linking the parts, not the checkout, keeps .venv from containing itself.
.venv/collections:
	$(BIN)/python -c 'import glob, zipfile; wheel = zipfile.ZipFile(*glob.glob(".venv/ansible-*.whl")); \
		wheel.extractall("$(SITE)", [n for n in wheel.namelist() if n.startswith(("ansible_collections/kubernetes/core/", "ansible_collections/ansible/posix/"))])'
	mkdir -p $(SITE)/ansible_collections/pxc/k8s
	ln -sf $(addprefix $(CURDIR)/,galaxy.yml meta playbooks plugins roles) $(SITE)/ansible_collections/pxc/k8s/

lint: setup
	ruff check .
	ruff format --check .
	mypy
	lint-imports --no-logo
	shellcheck $$(grep --recursive --files-with-matches --extended-regexp "^\#(!/bin/| shellcheck shell)" images)
	shellcheck --external-sources --source-path=SCRIPTDIR $$(find plugins -name '*.sh')
	ansible-lint

# ansible-test wants real files under ansible_collections/, outside any other git checkout.
# What does not run under Ansible is left to `make lint`. For one test: SANITY="--test pylint".
ANSIBLE_TEST ?= ansible-test
.PHONY: sanity
sanity: setup
	top=$$(mktemp -d) && trap 'rm -rf "$$top"' EXIT && copy=$$top/ansible_collections/pxc/k8s && \
	mkdir -p $$copy && cp -r $(SITE)/ansible_collections/kubernetes $$top/ansible_collections && \
	{ git ls-files -z ':!images' ':!lab' ':!molecule' ':!tests' ':!tools'; \
		git ls-files -z tests/config.yml tests/sanity; } | xargs -0 cp --parents -t $$copy && \
	cd $$copy && $(ANSIBLE_TEST) sanity --python $(PYTHON_VERSION) $(SANITY)

# The reference pages, the CRDs' revision, Kubernetes' fields, the scripts' texts, and deploy/.
.PHONY: generate
generate: setup
	python -m tools.generate

.PHONY: lab-up lab-down
lab-up: setup
	$(BIN)/python -m lab up

lab-down: setup
	$(BIN)/python -m lab down

.PHONY: lab-operator lab-operator-image
lab-operator-image: lab-up
	python -m lab images operator

# The image keeps its name when it changes, so the pod has to be told.
lab-operator: export KUBECONFIG = $(CURDIR)/.lab/kubeconfig
lab-operator: lab-operator-image
	.lab/bin/kubectl delete pods --all --namespace=pxc-operator
	ansible-playbook playbooks/operator.yml

.PHONY: demo test test-unit test-integration test-lab test-molecule test-slow test-versions chaos soak
demo test test-% chaos soak bench: export KUBECONFIG = $(CURDIR)/.lab/kubeconfig

demo: lab-up
	ansible-playbook playbooks/deploy.yml -e pxc_cr=examples/demo.yaml
	ansible-playbook examples/write_and_read.yml -e pxc_name=demo -e pxc_namespace=demo

# The lab spends most of its first start downloading, so the checks that need none run beside it.
test: setup
	$(MAKE) --no-print-directory --jobs=2 --output-sync=target lab-operator-image test-unit
	$(MAKE) --no-print-directory test-integration test-molecule test-lab

test-unit: lint
	pytest --quiet -m 'not slow' tests/unit tests/conformance tests/simulation

test-integration: lab-up
	pytest --quiet --numprocesses=2 --dist=loadfile --durations=5 -m 'not slow' tests/integration

test-molecule: lab-up
	molecule test

test-lab: lab-operator-image
	pytest --quiet --numprocesses=3 --dist=loadfile --durations=15 -m 'not slow' tests/lab

test-slow: lab-operator-image
	pytest --quiet --numprocesses=4 --dist=loadfile --durations=15 -m 'slow and not alone' \
		tests/lab tests/integration tests/simulation
	pytest --quiet -m alone tests/lab

test-versions: lab-up
	pytest --verbose --durations=0 tests/versions

chaos: lab-up
	pytest tests/chaos

SEEDS ?= 1 2 3 4 5
MINUTES ?= 12
JOBS ?= 1
soak: lab-up
	pytest --numprocesses=$(JOBS) tests/soak --seeds="$(SEEDS)" --minutes=$(MINUTES)

.PHONY: bench
bench: lab-operator-image
	pytest --quiet --capture=no tests/bench
