# run, test and bench fetch a JDK 25 if none is installed; see scripts/getjdk.
export CGO_ENABLED := 0
export GOFLAGS += -trimpath

GOLANGCI_LINT_VERSION := 2.16.0
VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo unversioned)
RELEASE := cortado-$(VERSION)-linux-amd64
WITH_JDK := CORTADO_JDK="$$(go run ./scripts/getjdk)" && export CORTADO_JDK &&
# Many tests build the command, whose sources go test does not watch, so it must not reuse results.
TEST := go test -count=1 -timeout 30m

# What `make bench` times: sets of cases, or single ones.
CASES ?= tests/cases/startup tests/cases/kernels tests/cases/apps
RUNS ?= 3

.PHONY: build run test test-workloads test-programs test-race bench packages lint dist clean

build:
	go build -o bin/cortado ./cmd/cortado

run: build
	$(WITH_JDK) bin/cortado examples/hello/Hello.java

test:
	$(WITH_JDK) $(TEST) ./...

# The tests that need `make packages`, or take minutes, are in files with the build tag workloads.
WORKLOAD_FILES = $(shell grep -rl --include='*_test.go' '^//go:build .*workloads' .)
WORKLOADS = $(shell sed -nE 's/^func ((Test|Example)\w*).*/\1/p' $(WORKLOAD_FILES) | paste -sd'|')
test-workloads:
	$(WITH_JDK) $(TEST) -tags workloads -run '^($(WORKLOADS))$$' -skip TestPrograms $(sort $(dir $(WORKLOAD_FILES)))

# The Go API under the race detector, which needs a C compiler and a build of its own.
test-race:
	$(WITH_JDK) CGO_ENABLED=1 $(TEST) -race .

# More applications, too slow for CI. They need `make packages SET=programs`.
test-programs:
	$(WITH_JDK) $(TEST) -tags workloads -run TestPrograms ./tests

bench:
	$(WITH_JDK) go run ./tests/bench -runs $(RUNS) $(CASES)

# The Debian packages of sets in tests/cases. Run it as root.
SET ?= apps native
PACKAGES = $(sort $(shell cat $(SET:%=tests/cases/%/*/packages) tests/tools/packages))
packages:
	dpkg --status $(PACKAGES) >/dev/null 2>&1 || { apt-get -qq update && \
		DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends $(PACKAGES) >/dev/null; }

# An installed golangci-lint is used if it is the pinned version.
LINTER = $(if $(filter $(GOLANGCI_LINT_VERSION),$(shell golangci-lint version --short 2>/dev/null)),golangci-lint,\
	go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION))
lint:
	go vet -tags workloads ./...
	$(LINTER) run ./...

# cortado needs glibc, and its symbols to make static bundles. cortado-static needs nothing, and loads no native libraries.
dist:
	rm -rf dist/$(RELEASE)
	GOOS=linux GOARCH=amd64 go build -ldflags=-w -o dist/$(RELEASE)/cortado ./cmd/cortado
	GOOS=linux GOARCH=amd64 go build -ldflags=-s -tags nojni -o dist/$(RELEASE)/cortado-static ./cmd/cortado
	cp -r $(wildcard README.md LICENSE* NOTICE* CHANGELOG.md docs) dist/$(RELEASE)
	tar -C dist --owner=0 --group=0 --sort=name -czf dist/$(RELEASE).tar.gz $(RELEASE)
	rm -r dist/$(RELEASE)
	cd dist && sha256sum $(RELEASE).tar.gz >$(RELEASE).tar.gz.sha256

clean:
	rm -rf bin dist
