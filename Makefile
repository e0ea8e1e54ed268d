VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BUILD   := -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
export CGO_ENABLED := 0

.PHONY: build run install test test-client test-cross test-cross-quick faults race lint bench dist picture

build:
	go build $(BUILD) -o .build/memtend ./cmd/memtend

run: build
	@.build/memtend

install:
	go install $(BUILD) ./cmd/memtend

test:
	go test ./...

test-client:
	$(if $(CLAUDE),,$(error give the path of Claude Code, as in: make test-client CLAUDE=/usr/local/bin/claude))
	go test ./core -run TestWhatLoadsIsWhatClaudeCodeSends -timeout 0 -count 1 -v -claude '$(abspath $(CLAUDE))'

test-cross:
	GOOS=darwin go vet ./...
	GOOS=windows go vet ./...
	.ci/cross windows ./...
	.ci/cross arm64 ./...

# The packages with code of their own for Windows or for arm64, and those that write to a user's files.
test-cross-quick:
	.ci/cross windows ./cmd/memtend ./config ./core/change ./core/home ./core/setup ./core/shell ./core/source/...
	.ci/cross arm64 ./search/embed/...

faults:
	nice go test ./cmd/memtend -run TestFaultsLoseNothing -timeout 0 -v -faults 10000

race:
	CGO_ENABLED=1 go test -race ./cmd/cli ./cmd/hook ./cmd/mcp ./search ./tui

lint:
	go vet ./...
	golangci-lint run

bench: build
	go run ./cmd/bench $(BENCH)

dist: build
	go run ./cmd/dist -version $(VERSION)

picture: build
	go run ./cmd/picture -keys jjjj > .build/screen.svg
	go run ./cmd/picture -keys jjjj -language zh > .build/screen-zh.svg
	go run ./cmd/picture -keys 2j > .build/files.svg
	go run ./cmd/picture -keys 'tadd a logout endpoint↵5' > .build/bundle.svg
	mv .build/*.svg assets/docs/
