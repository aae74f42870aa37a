package tests

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"blaise/compiler/build"
	"blaise/compiler/diag"
	"blaise/compiler/syntax/lexer"
)

var (
	mutantCount = flag.Int("mutants", 600, "how many mutated programs to compile")
	mutantSeed  = flag.Uint64("mutant-seed", 1, "the seed of the mutations")
)

// Words that can often stand for each other. Any name can become one of the first three groups.
var wordGroups = [][]string{
	strings.Fields(`0 1 -1 255 256 2147483647 $FFFFFFFFFFFFFFFF 9223372036854775807 1.5 1e308 '' 'a' 'text' nil [] [1] [1..3] True
		Self Result None Some(1) TObject.Create() (()->1)`),
	strings.Fields(`Byte Int8 Integer Int64 UInt64 Boolean Single Double string Pointer PChar TObject TClass IInterface TMethod
		TVarRec Exception TOption<string> TResult<Byte,TObject>`),
	strings.Fields(`Length High Low SizeOf Ord Chr Succ Abs Inc Assigned SetLength Copy Insert Delete Include New Dispose Move
		Write ReadLn Format Supports Trunc Assert Free Create Destroy ClassType`),
	strings.Fields("+ - * / div mod and or xor shl shr = <> < <= > >= in is as"),
	strings.Fields("var const out threadvar type"),
	strings.Fields("class record interface variant"),
	strings.Fields("procedure function constructor destructor"),
	strings.Fields("virtual override abstract overload forward inline external static varargs"),
	strings.Fields("private protected public published static"),
	strings.Fields("break continue exit raise inherited"),
	strings.Fields("finally except"),
}

var (
	prefixes = []string{"@", "^", "-", "not", "array of", "array[0..1] of", "array[Boolean] of", "set of", "class of", "var", "const", "[Weak]", "inherited", "static"}
	suffixes = []string{"^", "()", "(1)", "[0]", "<Integer>", ".Create()", ".Free()", "= 1", ", 1", ":3", ":= nil"}
)

func wordsOf(text string) (words []string) {
	l := lexer.Lexer{KeepPieces: true}
	l.Scan("mutant.pas", []byte(text), lexer.Options{}, new(diag.List))
	for _, piece := range l.Pieces {
		if !piece.Skipped && !strings.HasPrefix(piece.Text, "{") && !strings.HasPrefix(piece.Text, "//") {
			words = append(words, piece.Text)
		}
	}
	return words
}

// isOperand takes a capital for the mark of a name, as the samples write keywords in lower case.
func isOperand(word string) bool {
	return word != "" && (unicode.IsUpper(rune(word[0])) || unicode.IsDigit(rune(word[0])) || word[0] == '\'') || word == "string" || word == "nil"
}

func nextWhere(words []string, from int, wanted func(string) bool) int {
	return from + max(0, slices.IndexFunc(words[from:], wanted))
}

// clause returns the words from one semicolon up to the next.
func clause(words []string, near int) (start, end int) {
	isEnd := func(word string) bool { return word == ";" }
	start = nextWhere(words, near, isEnd)
	return start, nextWhere(words, min(start+1, len(words)), isEnd)
}

const editSize = 5

// mutate changes tokens in ways that mostly keep the syntax right. An edit is a kind and two numbers.
func mutate(text string, edits []byte) string {
	words := wordsOf(text)
	for edits = edits[:min(len(edits), 8*editSize)]; len(edits) >= editSize && len(words) > 0; edits = edits[editSize:] {
		at, n := int(binary.LittleEndian.Uint16(edits[1:]))%len(words), int(binary.LittleEndian.Uint16(edits[3:]))
		one := func(choices []string) string { return choices[n%len(choices)] }
		operand, other := nextWhere(words, at, isOperand), n%len(words)
		switch kind := int(edits[0] % 12); kind {
		case 0, 1, 2:
			words[operand] = one(wordGroups[kind])
		case 3, 4, 5:
			words[operand] = words[nextWhere(words, other, isOperand)]
		case 6:
			words[operand] = one(prefixes) + " " + words[operand]
		case 7:
			words[operand] += " " + one(suffixes)
		case 8, 9:
			for _, group := range wordGroups[1:] {
				if i := nextWhere(words, at, func(word string) bool { return slices.Contains(group, word) }); i < at+4 && slices.Contains(group, words[i]) {
					words[i] = one(group)
					break
				}
			}
		case 10:
			start, end := clause(words, at)
			words = slices.Delete(words, start, end)
		case 11:
			start, end := clause(words, other)
			to, _ := clause(words, at)
			words = slices.Insert(words, to, slices.Clone(words[start:end])...)
		}
	}
	return strings.ReplaceAll(strings.Join(words, " "), "; ", ";\n")
}

const (
	mostCompileTime   = time.Minute
	mostCompileMemory = 4 << 30
)

// watch ends the process if a compilation hangs or fills memory, as a goroutine cannot be stopped.
func watch(path string) (stop func()) {
	done, start := make(chan struct{}), time.Now()
	go func() {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for {
			select {
			case <-done:
				return
			case <-time.After(100 * time.Millisecond):
			}
			if metrics.Read(heap); time.Since(start) > mostCompileTime || heap[0].Value.Uint64() > mostCompileMemory {
				panic(fmt.Sprintf("compiling %s has taken %v and %d MiB", path, time.Since(start), heap[0].Value.Uint64()>>20))
			}
		}
	}()
	return func() { close(done) }
}

// buildText compiles a program with bounds on time and memory.
func buildText(t testing.TB, path, text string, options build.Options) *build.Result {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	defer watch(path)()
	return build.Build(t.Context(), path, build.Executable, options)
}

// survives requires an executable or errors in the source, and reports which.
func survives(t *testing.T, path, text string, options build.Options) (compiles bool) {
	result := buildText(t, path, text, options)
	if report := result.Diagnostics.String(); strings.Contains(report, "error: internal error") {
		t.Errorf("%.3000s\nin\n%s", report[strings.Index(report, "error: internal error"):], text)
	}
	return !result.Failed()
}

func samplePrograms(t testing.TB) (texts []string) {
	running, failing := findCases(t, *caseFolders)
	for _, c := range slices.Concat(running, failing) {
		if text := c.sidecar(".pas"); len(text) < 6000 {
			texts = append(texts, string(text))
		}
	}
	return texts
}

func FuzzCompile(f *testing.F) {
	for _, text := range samplePrograms(f) {
		f.Add(text, make([]byte, editSize))
	}
	path := filepath.Join(f.TempDir(), "mutant.pas")
	f.Fuzz(func(t *testing.T, text string, edits []byte) {
		if len(edits) >= editSize {
			text = mutate(text, edits)
		}
		survives(t, path, text, optimised.options())
	})
}

func TestMutants(t *testing.T) {
	texts, random := samplePrograms(t), rand.New(rand.NewPCG(*mutantSeed, 0))
	path, compiled := filepath.Join(t.TempDir(), "mutant.pas"), 0
	for range *mutantCount {
		edits := make([]byte, editSize*(1+random.IntN(2)))
		for i := range edits {
			edits[i] = byte(random.Uint32())
		}
		options := optimised.options()
		options.DebugInfo = random.IntN(4) == 0
		if survives(t, path, mutate(texts[random.IntN(len(texts))], edits), options) {
			compiled++
		}
	}
	if t.Logf("%d of %d compile", compiled, *mutantCount); compiled < *mutantCount/20 {
		t.Error("too few mutants reach the back end")
	}
}
