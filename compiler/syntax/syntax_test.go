package syntax_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"blaise/compiler/diag"
	"blaise/compiler/syntax"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/ast"
)

func parse(text string) (*ast.Module, *diag.List) {
	diags := new(diag.List)
	return syntax.Parse("test.pas", []byte(text), syntax.Options{}, diags), diags
}

// shape writes a tree on one line, without the fields that are zero.
func shape(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Interface:
		return shape(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, shape(v.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Pointer:
		switch node := v.Interface().(type) {
		case *ast.Ident:
			return node.Name.String()
		case *ast.IntLit:
			return fmt.Sprint(node.Value)
		case *ast.NamedType:
			return shape(reflect.ValueOf(node.Name))
		}
		for info, field := range v.Elem().Fields() {
			switch {
			case !info.IsExported(), field.IsZero() && info.Name != "Op", field.Kind() == reflect.Slice && field.Len() == 0:
			case field.Kind() == reflect.Bool:
				parts = append(parts, info.Name)
			case info.Name == "Else", info.Name == "Write":
				parts = append(parts, info.Name+"="+shape(field))
			default:
				parts = append(parts, shape(field))
			}
		}
		return v.Elem().Type().Name() + "(" + strings.Join(parts, " ") + ")"
	}
	return fmt.Sprint(v)
}

// testdata/shapes.txt has pairs of lines: a statement or a declaration, then its tree.
func shapes(t testing.TB) (programs, trees []string) {
	data, err := os.ReadFile("testdata/shapes.txt")
	if err != nil {
		t.Fatal(err)
	}
	for pair := range slices.Chunk(strings.Split(strings.TrimSpace(string(data)), "\n"), 2) {
		program := "program P; begin " + pair[0] + " end."
		if strings.HasSuffix(pair[0], ";") {
			program = "program P; " + pair[0] + " begin end."
		}
		programs, trees = append(programs, program), append(trees, strings.TrimSpace(pair[1]))
	}
	return programs, trees
}

func TestShapes(t *testing.T) {
	programs, trees := shapes(t)
	for i, program := range programs {
		module, diags := parse(program)
		got := shape(reflect.ValueOf(module.Implementation.Decls))
		if got == "[]" {
			got = shape(reflect.ValueOf(module.Initialization.Block.Stmts))
		}
		if got = got[1 : len(got)-1]; got != trees[i] || (diags.Len() > 0) != strings.HasSuffix(program, ". end.") {
			t.Errorf("%s\n got %s\nwant %s\n%s", program, got, trees[i], diags)
		}
	}
}

func TestSpans(t *testing.T) {
	const text = "program P; begin A.B[1](X + Y:2, -Z^) end."
	module, _ := parse(text)
	var got []string
	ast.Inspect(module.Initialization.Block.Stmts[0].(*ast.CallStmt).Call, func(n ast.Node) bool {
		got = append(got, text[n.Span().Start.Column()-1:n.Span().End.Column()-1])
		return true
	})
	if got, want := strings.Join(got, "|"), "A.B[1](X + Y:2, -Z^)|A.B[1]|A.B|A|B|1|X + Y:2|X + Y|X|Y|2|-Z^|Z^|Z"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "program P;\nprocedure A; asm\nret\nend;\nbegin // c\nX := '''\n  a\n  ''' end.\n"
	utf16 := []byte("\xff\xfe")
	for _, c := range []byte(text) {
		utf16 = append(utf16, c, 0)
	}
	want, _ := parse(text)
	for _, saved := range []string{strings.ReplaceAll(text, "\n", "\r\n"), "\xef\xbb\xbf" + text, string(utf16), text + "{ caf\xe9 }"} {
		if got, diags := parse(saved); diags.Len() > 0 || shape(reflect.ValueOf(got)) != shape(reflect.ValueOf(want)) {
			t.Errorf("%q gives another program\n%s", saved, diags)
		}
	}
}

func TestGrammarNeedsNoPrediction(t *testing.T) {
	code, err := os.ReadFile("../../gen/parser/parser.go")
	if count := bytes.Count(code, []byte("AdaptivePredict")); err != nil || count > 0 {
		t.Errorf("%d choices need more than one token; see docs/parser.md (%v)", count, err)
	}
}

// checkTree fails if a tree lacks a node that later phases rely on.
func checkTree(t *testing.T, module *ast.Module) {
	required := []string{"Name", "Signature", "Cond", "Selector", "Left", "Right", "Operand", "Base", "Target", "Source", "Callee",
		"Call", "Variable", "From", "To", "Collection", "Low", "High", "Decl", "Implementation", "Finally", "Width"}
	ast.Inspect(module, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.Ident, *ast.Handler, *ast.ForInStmt:
			return true
		}
		for info, field := range reflect.ValueOf(n).Elem().Fields() {
			if field.IsZero() && slices.Contains(required, info.Name) {
				t.Fatalf("%T has no %s", n, info.Name)
			}
		}
		return true
	})
}

func samples(t testing.TB) []string {
	programs, _ := shapes(t)
	paths, _ := filepath.Glob("testdata/errors/*.pas")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		programs = append(programs, string(data))
	}
	return programs
}

func checkAnyText(t *testing.T, text string) {
	defer func() {
		if t.Failed() {
			t.Logf("source: %q", text)
		}
	}()
	var diags diag.List
	noFiles := syntax.Options{ReadFile: func(string) ([]byte, error) { return nil, os.ErrNotExist }}
	module := syntax.Parse("test.pas", []byte(text), noFiles, &diags)
	checkTree(t, module)
	ast.Inspect(module, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.BadExpr, *ast.BadStmt, *ast.BadType:
			if diags.ErrorCount() == 0 {
				t.Fatalf("%T with no error", n)
			}
		}
		return true
	})
}

func FuzzParse(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(sample)
	}
	f.Fuzz(checkAnyText)
}

func TestDamagedPrograms(t *testing.T) {
	var programs [][]string
	l := lexer.Lexer{KeepPieces: true}
	for _, sample := range samples(t) {
		l.Scan("test.pas", []byte(sample), lexer.Options{}, new(diag.List))
		var words []string
		for _, piece := range l.Pieces {
			words = append(words, piece.Text)
		}
		programs = append(programs, words)
	}
	random, all := rand.New(rand.NewPCG(1, 2)), slices.Concat(programs...)
	for range 1000 {
		words := slices.Clone(programs[random.IntN(len(programs))])
		for range 1 + random.IntN(4) {
			words[random.IntN(len(words))] = []string{"", all[random.IntN(len(all))]}[random.IntN(2)]
		}
		checkAnyText(t, strings.Join(words, "\n"))
	}
}

func BenchmarkParseLibrary(b *testing.B) {
	paths, _ := filepath.Glob("../../lib/*.pas")
	files, lines := make([][]byte, len(paths)), 0
	for i, path := range paths {
		files[i], _ = os.ReadFile(path)
		lines += bytes.Count(files[i], []byte("\n"))
	}
	b.ReportAllocs()
	for b.Loop() {
		for i, path := range paths {
			syntax.Parse(path, files[i], syntax.Options{}, new(diag.List))
		}
	}
	b.ReportMetric(float64(lines*b.N)/b.Elapsed().Seconds(), "lines/s")
}
