.PHONY: build test lint generate bench

build:
	go build -o blaise ./tools/blaise

test:
	go test ./...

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
