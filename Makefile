.PHONY: build test check lint generate bench dist

build:
	go build -o blaise ./tools/blaise

test:
	go run ./tools/runtests

# The gate for a change to the language.
check: generate
	go run ./tools/runtests -short ./tools/nodegen ./compiler/... ./tests

lint:
	go build ./...
	go vet ./...
	golangci-lint run

# Regenerates all that comes from nodes.yaml, and the library's reference pages.
generate:
	go generate ./...

# Needs fpc, gcc, python3 and GNU time. For one table only, pass BENCH='-only programs' or '-only compiler'.
bench:
	go run ./tools/bench $(BENCH)

VERSION ?= $(shell git describe --tags --always --dirty)
STAMP = -s -X main.archiveVersion=$(VERSION)

dist:
	rm -rf dist
	set -e; for pair in x86_64:amd64 arm64:arm64; do \
		name=blaise-$(VERSION)-linux-$${pair%:*}; root=dist/$$name; \
		mkdir -p $$root/share/man/man1 $$root/share/doc/blaise $$root/share/bash-completion/completions \
			$$root/share/zsh/site-functions $$root/share/fish/vendor_completions.d; \
		CGO_ENABLED=0 GOOS=linux GOARCH=$${pair#*:} go build -trimpath -ldflags="$(STAMP)" -o $$root/bin/blaise ./tools/blaise; \
		go run -ldflags="$(STAMP)" ./tools/blaise manual >$$root/share/man/man1/blaise.1; \
		go run ./tools/blaise completion bash >$$root/share/bash-completion/completions/blaise; \
		go run ./tools/blaise completion zsh >$$root/share/zsh/site-functions/_blaise; \
		go run ./tools/blaise completion fish >$$root/share/fish/vendor_completions.d/blaise.fish; \
		cp -R README.md docs examples $$root/share/doc/blaise; \
		tar -C dist --owner=0 --group=0 -czf $$root.tar.gz $$name; rm -r $$root; \
	done
	cd dist && sha256sum *.tar.gz >SHA256SUMS

ANTLR ?= antlr4

# Regenerates the parser with ANTLR 4.13.2, which only an edit under grammar/ needs. The sed
# command replaces an unreachable goto, which go vet rejects, with a reachable one that never jumps.
.PHONY: grammar
grammar:
	set -e; out=$$(mktemp -d); trap 'rm -rf "$$out"' EXIT; cd grammar; \
	$(ANTLR) -Werror -Dlanguage=Go -no-listener -package parser -o "$$out" Words.g4 Blaise.g4; \
	mkdir -p ../gen/token ../gen/parser; \
	awk -f tokens.awk "$$out/Words.tokens" | gofmt >../gen/token/token.go; \
	sed -e '/Trick to prevent compiler error/d' -e 's/^errorExit:/if false { goto errorExit }; &/' \
		"$$out/blaise_parser.go" | gofmt >../gen/parser/parser.go
