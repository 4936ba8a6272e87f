.PHONY: build test controllers conformance test-client lint generate bench

CLIENT := clients/typescript
export OBTAIN_TEST_CONTROLLERS ?= $(CURDIR)/bin/controllers
export OBTAIN_TEST_CONFORMANCE ?= $(CURDIR)/test/conformance/node_modules/.bin/conformance
# Property tests draw the same cases on every run. 0 draws new ones.
export RAPID_SEED ?= 1

build:
	CGO_ENABLED=0 go build -trimpath -o bin/obtain ./cmd/obtain

test:
	@echo "Outside CI, a test skips if it lacks Postgres, Kubernetes, Kueue and JobSet ('make controllers'), the MCP conformance suite ('make conformance'), Helm, gcloud, OpenTofu, Chromium or the public test files."
	@echo "'make test TESTFLAGS=-v' names each one, and what it lacks."
	go test $(TESTFLAGS) ./...

# Kueue and JobSet, for test/cluster. The first build takes several minutes.
controllers:
	test/cluster/controllers/build.sh "$(OBTAIN_TEST_CONTROLLERS)"

# MCP's conformance suite, for the server's tests. It needs Node.js 22 or later.
conformance: test/conformance/node_modules

# This and generate need Node.js 20 or later. `make test` needs only Go.
test-client: build $(CLIENT)/node_modules
	npm --prefix $(CLIENT) test

lint:
	golangci-lint run ./...

generate: $(CLIENT)/node_modules
	go generate ./...
	npm --prefix $(CLIENT) run generate

%/node_modules: %/package-lock.json
	npm --prefix $* ci --ignore-scripts
	touch $@

# One package at a time, so that benchmarks do not compete for the processor.
bench: build
	go test -p 1 -timeout 60m -run '^$$' -bench . -benchmem ./...
