VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

# Only linker flags, so that make run, make test and go install share their compiled packages.
BUILD = go build -ldflags '-s -w -X main.version=$(VERSION)'
MAIN = ./services/cmd/hookferry

# The packages whose tests use Apache Kafka, Redis, PostgreSQL or ClickHouse under the integration tag.
# The slow packages come first, so that none is left to run alone at the end.
INTEGRATION = ./services/e2e ./services/e2e/compat ./services/e2e/secured ./services/internal/storage/deliverylog \
	./services/fanout ./services/sender ./services/retrier \
	$(addprefix ./services/internal/,cli/validate control/... jobs/... kafka/... outbound/kafkatopic outbound/sqs storage/...)

LOG_TESTS = ^Test(Search|Stories|Recover|MissedAndWaiting|Portal|CancelABadDeploy|RebuildAndRequeueAfterARestore|RemovingAPayload|PayloadsExpireByTheFlagAndByType|AnErasedTenantStaysErased)$$

FUZZTIME ?= 20s

# Every build tag that the tests use.
TAGS = integration,browser,chaos,compat,deploy,examples,record,sdk,upgrade

# An archive has these, and whatever else the docs link to.
DIST_FILES = LICENSE README.md CHANGELOG.md docs deploy examples proto sdk docker-compose.yml
# What building or testing an SDK by hand leaves behind.
DIST_EXCLUDES = $(addprefix --exclude ,node_modules dist __pycache__ '.*_cache' .venv '*.tgz')

CACHE = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/hookferry
OASDIFF_VERSION = v1.39.0
OASDIFF = $(CACHE)/oasdiff-$(OASDIFF_VERSION)/oasdiff
# The release that test-upgrade starts from.
RELEASE = 182c1e9
RELEASED = $(CACHE)/release-$(RELEASE)/hookferry
AXE_VERSION = 4.14.1
AXE = $(CACHE)/axe-core-$(AXE_VERSION).min.js
REQUIREMENTS = examples/producers/requirements.txt services/e2e/browser/requirements.txt services/e2e/examples/testdata/requirements.txt
# Named after the pins and the interpreter, so that a change of either installs anew.
PYTHON_PACKAGES = $(CACHE)/python-$(shell python3 --version 2>&1 | cat - $(REQUIREMENTS) | cksum | cut -d' ' -f1)
PYTHON_LINTERS = $(CACHE)/python-linters-$(shell python3 --version 2>&1 | cat - .ci/clickhouse/linters.txt | cksum | cut -d' ' -f1)
NODE_PINS = $(addprefix services/e2e/examples/testdata/,package.json package-lock.json)
NODE_PACKAGES = $(CACHE)/node-$(shell cat $(NODE_PINS) | cksum | cut -d' ' -f1)
SDK_NODE_PINS = $(addprefix sdk/typescript/,package.json package-lock.json)
SDK_NODE_PACKAGES = $(CACHE)/node-sdk-$(shell cat $(SDK_NODE_PINS) | cksum | cut -d' ' -f1)
SDK_WHEELS = $(CACHE)/wheels-sdk-$(shell python3 --version 2>&1 | cat - sdk/python/requirements-dev.txt | cksum | cut -d' ' -f1)

.PHONY: help build run test test-integration test-clickhouse test-upgrade test-browser test-browser-integration test-examples test-sdk check-deploy check-compat baseline chaos chaos-clickhouse bench bench-integration bench-portal fuzz fuzz-api lint lint-python lint-sdk generate dist clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-26s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/hookferry
	$(BUILD) -o bin/hookferry $(MAIN)

run: build ## Run everything in one process, with sample receivers and traffic
	bin/hookferry dev --demo --config services/internal/cli/demo/versions.yaml --data-dir hookferry-data/demo

# The end-to-end tests mostly wait, so more of them run at once than there are cores.
# They build the binary themselves, so Go would repeat a cached pass after it had changed.
test: ## Run the tests that need only Go
	go test -count 1 -parallel 16 ./...

# -cpu 1 keeps the race detector from crashing on virtual time: see docs/develop/testing.md. The binary under test has all cores.
test-integration: ## Test on Apache Kafka, Redis, PostgreSQL, ClickHouse and Debezium (needs a JDK, Maven, pip, curl, both servers, PgBouncer and nginx)
	.ci/with-services go test -race -cpu 1 -tags integration -count 1 -parallel 4 -timeout 25m $(INTEGRATION)

test-clickhouse: ## Run the end-to-end tests that use the log most, with the log in ClickHouse (needs what test-integration does)
	HOOKFERRY_TEST_LOG=clickhouse .ci/with-services go test -tags integration -count 1 -parallel 2 -run '$(LOG_TESTS)' ./services/e2e

test-upgrade: $(RELEASED) ## Replace the last release's services one by one, under load (needs what test-integration does, and the git history)
	.ci/with-services go test -tags integration,upgrade -count 1 ./services/e2e/upgrade -release $(RELEASED)

$(RELEASED):
	rm -rf $(@D)
	mkdir -p $(@D)/source
	git archive --output $(@D)/source/all.tar $(RELEASE)
	cd $(@D)/source && tar -xf all.tar && go build -buildvcs=false -ldflags '-X main.version=$(RELEASE)' -o $@ $(MAIN)
	rm -r $(@D)/source

test-browser: $(AXE) $(PYTHON_PACKAGES) ## Test the portal and the console in Chromium (needs npm and Python too); SCREENSHOTS=DIR saves each page
	PYTHONPATH=$(PYTHON_PACKAGES) HOOKFERRY_TEST_AXE=$(AXE) go test -tags browser -count 1 -timeout 15m ./services/e2e/browser -screenshots '$(abspath $(SCREENSHOTS))'

test-browser-integration: ## Test the portal's recovery and filters in Chromium, on the real servers, two api processes and TLS
	.ci/with-services go test -tags browser,integration -count 1 -timeout 15m -run 'Recover|TestFilter' ./services/e2e/browser -tls

$(AXE):
	mkdir -p $(@D)
	cd $(@D) && npm pack --loglevel error axe-core@$(AXE_VERSION)
	tar -xzOf $(@D)/axe-core-$(AXE_VERSION).tgz package/axe.min.js >$@.partial
	rm $(@D)/axe-core-$(AXE_VERSION).tgz
	mv $@.partial $@

test-examples: $(PYTHON_PACKAGES) $(NODE_PACKAGES) ## Run the programs in examples/ and the commands in the docs (needs what test-integration does, OpenSSL, pip and npm)
	PYTHONPATH=$(PYTHON_PACKAGES) HOOKFERRY_TEST_NODE_MODULES=$(NODE_PACKAGES)/node_modules \
		.ci/with-services --unstarted go test -tags examples -count 1 ./services/e2e/examples

test-sdk: $(SDK_WHEELS) $(PYTHON_LINTERS) ## Check that the SDKs are current, then build, install, type-check and run them (needs npm, pip and venv)
	HOOKFERRY_TEST_WHEELS=$(SDK_WHEELS) HOOKFERRY_TEST_PYTHON_LINTERS=$(PYTHON_LINTERS) go test -tags sdk -count 1 -parallel 4 ./services/e2e/sdk $(SDK)

$(SDK_WHEELS):
	rm -rf $@.partial
	python3 -m pip download --quiet --dest $@.partial --requirement sdk/python/requirements-dev.txt
	mv $@.partial $@

$(NODE_PACKAGES): PINS = $(NODE_PINS)
$(SDK_NODE_PACKAGES): PINS = $(SDK_NODE_PINS)
$(NODE_PACKAGES) $(SDK_NODE_PACKAGES):
	rm -rf $@.partial
	mkdir -p $@.partial
	cp $(PINS) $@.partial
	cd $@.partial && npm ci --ignore-scripts --no-audit --no-fund --loglevel error
	mv $@.partial $@

$(PYTHON_PACKAGES):
	rm -rf $@.partial
	python3 -m pip install --quiet --target $@.partial $(addprefix --requirement ,$(REQUIREMENTS))
	mv $@.partial $@

check-deploy: ## Check the Helm chart, the alerts and the dashboard (needs helm, promtool and prometheus)
	go test -tags deploy -count 1 ./services/e2e/deploy

check-compat: $(OASDIFF) ## Refuse changes that break proto/ or the OpenAPI document, beside what make test holds (needs buf)
	PATH="$(dir $(OASDIFF)):$$PATH" go test -tags compat -count 1 ./services/e2e/compat $(COMPAT)

baseline: ## For a release: record what was added, so that check-compat protects it too
	$(MAKE) check-compat COMPAT=-update

$(OASDIFF):
	GOBIN=$(@D) go install github.com/oasdiff/oasdiff@$(OASDIFF_VERSION)

chaos: ## Inject faults and prove that nothing is lost (needs what test-integration does); CHAOS=FLAGS
	.ci/with-services --unstarted go test -tags chaos -count 1 -timeout 2h -v ./services/e2e/chaos $(CHAOS)

chaos-clickhouse: ## The faults that concern the log, with the log in ClickHouse
	$(MAKE) chaos CHAOS="-skip OfDev -engine clickhouse -events 5000 -only 'ClickHouse|kill -9 sender|cut connections'"

MEASURE = -run '^$$' -bench . -benchtime 1x -timeout 2h

bench: ## Measure cost, latency and isolation of hookferry dev; BENCH=FLAGS
	go test ./services/e2e/bench $(MEASURE) $(BENCH)

bench-integration: $(RELEASED) ## The same on Apache Kafka, Redis, PostgreSQL and ClickHouse, and against the last release
	PRODUCTION=1 .ci/with-services go test -tags integration ./services/e2e/bench $(MEASURE) -release $(RELEASED) $(BENCH)

bench-portal: ## Time the portal and search on SQLite, PostgreSQL and ClickHouse, and Recover; BENCH=FLAGS
	go test ./services/e2e $(MEASURE) $(BENCH)
	.ci/with-services go test -tags integration ./services/e2e $(MEASURE) $(BENCH)
	HOOKFERRY_TEST_LOG=clickhouse .ci/with-services go test -tags integration ./services/e2e $(MEASURE) -bench Portal -deliveries 20000000 $(BENCH)

# Go fuzzes one target at a time, and by default would spend a short run on shrinking one input.
fuzz: ## Fuzz each parser for FUZZTIME
	set -e; grep -ro --include '*_test.go' '^func Fuzz[A-Za-z]*' pkg services | while IFS=': ' read -r file _ target; do \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s "./$${file%/*}"; \
	done

fuzz-api: build ## Run Schemathesis on the API, cut off from the network (needs Linux and Schemathesis)
	.ci/fuzz-api

# Cached findings hold absolute paths. With the default cache, which every checkout shares,
# nolint comments would be read from another checkout's files, which may differ or be gone.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/lint-cache
# Some files are built only without the tags, so each check runs twice.
lint: ## Check the Go code and the records (needs golangci-lint and buf)
	go vet ./...
	go vet -tags $(TAGS) ./...
	golangci-lint run
	golangci-lint run --build-tags $(TAGS)
	buf lint

lint-python: $(PYTHON_LINTERS) ## Check the example queue consumers, and the HTTP front of the tests' ClickHouse engine (needs pip)
	$(PYTHON_LINTERS)/bin/ruff check --no-cache --line-length 140 .ci/clickhouse examples/queues
	PYTHONPATH=$(PYTHON_LINTERS) python3 -m mypy --strict --ignore-missing-imports --cache-dir /dev/null .ci/clickhouse/server.py examples/queues

# The types are checked by test-sdk, which has the packages' dependencies.
lint-sdk: $(SDK_NODE_PACKAGES) $(PYTHON_LINTERS) ## Check the SDKs' style and formatting (needs npm and pip); FIX=1 corrects what it can
	cd sdk/typescript && $(SDK_NODE_PACKAGES)/node_modules/.bin/biome check --error-on-warnings $(if $(FIX),--write)
	$(PYTHON_LINTERS)/bin/ruff check --no-cache $(if $(FIX),--fix) sdk/python
	$(PYTHON_LINTERS)/bin/ruff format --no-cache $(if $(FIX),,--check) sdk/python

$(PYTHON_LINTERS):
	rm -rf $@.partial
	python3 -m pip install --quiet --target $@.partial --requirement .ci/clickhouse/linters.txt
	mv $@.partial $@

generate: ## Generate pkg/hookferryv1 from proto/ (needs buf), and the SDKs' types and methods from the API
	buf generate
	go test -tags sdk -count 1 -run TestGeneratedCodeIsCurrent ./services/e2e/sdk -update

dist: ## Build an archive in dist/ for each of PLATFORMS
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; \
		name=hookferry_$(VERSION)_$${os}_$$arch; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch $(BUILD) -trimpath -o dist/$$name/hookferry $(MAIN); \
		for path in $(DIST_FILES) $$(grep -rohE '\]\((\.\./)+(services|pkg|internal|\.ci)/[^)#]*' docs | sed -E 's,^..(\.\./)+,,' | sort -u); do \
			folder=dist/$$name/$$(dirname $$path); \
			mkdir -p $$folder; \
			cp -R $$path $$folder; \
		done; \
		tar -C dist $(DIST_EXCLUDES) -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $$(command -v sha256sum || echo shasum -a 256) *.tar.gz >SHA256SUMS

clean: ## Remove bin/ and dist/; the data of make run stays
	rm -rf bin dist
