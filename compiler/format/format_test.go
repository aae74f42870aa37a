package format

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"blaise/compiler/diag"
	"blaise/compiler/outline"
	"blaise/compiler/syntax"
	"blaise/gen/ast"
)

var update = flag.Bool("update", false, "write the .golden files")

func formatted(t *testing.T, path, text string) string {
	t.Helper()
	var diags diag.List
	result := Source(path, []byte(text), syntax.Options{}, &diags)
	if result == nil {
		t.Fatalf("%s cannot be formatted:\n%s", path, diags.String())
	}
	return string(result)
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func expect(t *testing.T, what, want, got string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestLayout(t *testing.T) {
	const path, golden = "testdata/crammed.pas", "testdata/crammed.golden"
	text := read(t, path)
	if *update {
		if err := os.WriteFile(golden, []byte(formatted(t, path, text)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want := read(t, golden)
	expect(t, "first pass", want, formatted(t, path, text))
	expect(t, "second pass", want, formatted(t, path, want))
	windows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	expect(t, "as Windows saves it", windows(want), formatted(t, path, windows(text)))
	expect(t, "with one line from Windows", want, formatted(t, path, strings.Replace(text, "\n", "\r\n", 1)))
}

func TestEncodingIsKept(t *testing.T) {
	const before, after = "program P;{é😀}begin end.", "program P; {é😀}\nbegin\nend.\n"
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		wide := func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
		expect(t, "UTF-16", wide(after), formatted(t, "p.pas", wide(before)))
		halfPair := strings.Replace(wide(before), wide("é")[2:], "\xD8\xD8", 1)
		if Source("p.pas", []byte(halfPair), syntax.Options{}, &diag.List{}) != nil {
			t.Error("half of a surrogate pair was replaced")
		}
	}
	latin1 := strings.NewReplacer("é😀", "\xE9").Replace
	expect(t, "Latin-1", latin1(after), formatted(t, "p.pas", latin1(before)))
}

func TestSyntaxErrorGivesNoText(t *testing.T) {
	var diags diag.List
	if Source("bad.pas", []byte("program P; begin if end."), syntax.Options{}, &diags) != nil || diags.ErrorCount() == 0 {
		t.Error("a file with a syntax error was formatted")
	}
}

// TestIndentationIsForgotten shows that the result depends on line breaks alone.
func TestIndentationIsForgotten(t *testing.T) {
	paths, _ := filepath.Glob("../../tests/bench/*.pas")
	if len(paths) == 0 {
		t.Fatal("there are no samples")
	}
	random := rand.New(rand.NewPCG(1, 2))
	margin := regexp.MustCompile(`(?m)^ *`)
	for _, path := range paths {
		text := read(t, path)
		scrambled := margin.ReplaceAllStringFunc(text, func(string) string { return strings.Repeat("\t ", random.IntN(4)) })
		expect(t, path, formatted(t, path, text), formatted(t, path, scrambled))
	}
}

// shapeOf prints a text's tree without positions, or gives "" if it has errors.
func shapeOf(path, text string) string {
	var diags diag.List
	tree := syntax.Parse(path, []byte(text), syntax.Options{}, &diags)
	if diags.ErrorCount() > 0 {
		return ""
	}
	var dump strings.Builder
	w := outline.NewWriter(&dump)
	ast.Dump(w, "", tree)
	_ = w.Flush()
	return regexp.MustCompile(` \d+:\d+`).ReplaceAllString(dump.String(), "")
}

// TestMeaningIsKept breaks and joins lines at random, since in a few places a line break has a meaning.
func TestMeaningIsKept(t *testing.T) {
	paths, _ := filepath.Glob("../../tests/programs/*/*.pas")
	random := rand.New(rand.NewPCG(1, 2))
	tried := 0
	for _, path := range paths {
		var text strings.Builder
		rate := 1 + random.IntN(12)
		for _, piece := range piecesOf(path, []byte(read(t, path)), syntax.Options{}) {
			text.WriteString(piece.Text)
			if strings.HasPrefix(piece.Text, "//") || random.IntN(rate) == 0 {
				text.WriteString("\n")
			}
			text.WriteString([]string{" ", "{}"}[random.IntN(40)/39])
		}
		if want := shapeOf(path, text.String()); want != "" {
			once := formatted(t, path, text.String())
			expect(t, path, want, shapeOf(path, once))
			expect(t, path+", second pass", once, formatted(t, path, once))
			tried++
		}
	}
	if tried < len(paths)/2 || tried == 0 {
		t.Errorf("only %d of %d samples parse", tried, len(paths))
	}
}

func FuzzSource(f *testing.F) {
	data, _ := os.ReadFile("testdata/crammed.pas")
	f.Add(string(data))
	f.Fuzz(func(t *testing.T, text string) {
		var diags diag.List
		noFiles := syntax.Options{ReadFile: func(string) ([]byte, error) { return nil, os.ErrNotExist }}
		once := Source("fuzz.pas", []byte(text), noFiles, &diags)
		if strings.Contains(diags.String(), "internal error") {
			t.Fatal(diags.String())
		}
		if once != nil {
			expect(t, "second pass", string(once), string(Source("fuzz.pas", once, noFiles, &diags)))
		}
	})
}

func TestClosersAndConditionalsLineUp(t *testing.T) {
	const want = "program P;\nbegin\n  A([\n    1\n  ]);\n{$IFDEF X}\n     skipped\n{$ELSE}\n  B()\n{$ENDIF}\nend.\n"
	text := strings.NewReplacer("  ]", "]", "{$", "   {$").Replace(want)
	expect(t, "layout", want, formatted(t, "p.pas", text))
}
