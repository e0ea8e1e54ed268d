VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BUILD   := -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
export CGO_ENABLED := 0

.PHONY: build run install test lint

build:
	go build $(BUILD) -o .build/memtend ./cmd/memtend

run: build
	@.build/memtend

install:
	go install $(BUILD) ./cmd/memtend

test:
	go test ./...

lint:
	go vet ./...
	golangci-lint run
