package lsp

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"blaise/compiler/syntax/lexer"
	"blaise/gen/token"
)

const shapes = `unit Shapes;
interface
type
  TShape = class
    Name: string;
    // The area, in square metres.
    function Area(Scale: Double = 1): Double; virtual;
  end;
  TStack<T> = class
    Top: T;
    procedure Push(Item: T);
  end;
implementation
function TShape.Area(Scale: Double): Double;
begin
  Result := Scale
end;
procedure TStack<T>.Push(Item: T);
begin
  Top := Item
end;
end.
`

const program = `program Main;
uses Shapes;
type
  TBox = class(TShape)
    function Area(Scale: Double): Double; override; begin Result := 2 * inherited Area(Scale) end;
  end;
var Shape: TShape;
begin
  Shape := TBox.Create();
  WriteLn('é😀', Shape.Area(2), IntToStr(1))
end.
`

// editor is a client with one folder.
type editor struct {
	protocol.UnimplementedClient
	t         testing.TB
	server    protocol.Server
	conn      jsonrpc2.Conn
	folder    string
	texts     map[string]string
	published chan []protocol.Diagnostic
	shown     chan string
}

func (e *editor) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	e.published <- params.Diagnostics
	return nil
}

func (e *editor) ShowMessage(_ context.Context, params *protocol.ShowMessageParams) error {
	e.shown <- params.Message
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newEditor(t testing.TB, folder string) *editor {
	near, far := net.Pipe()
	t.Cleanup(func() { near.Close() })
	config := Config{CopyFolder: t.TempDir()}
	go func() { _ = Serve(context.Background(), far, config) }()
	e := &editor{t: t, folder: folder, texts: map[string]string{}, published: make(chan []protocol.Diagnostic, 16), shown: make(chan string, 16)}
	_, e.conn, e.server = protocol.NewClient(context.Background(), e, jsonrpc2.NewStream(near))
	var params protocol.InitializeParams
	params.WorkspaceFolders = protocol.NewNullable([]protocol.WorkspaceFolder{{URI: uri.File(folder)}})
	must(e.server.Initialize(t.Context(), &params))
	return e
}

// newProject has the unit on disk, and the program only in the editor.
func newProject(t *testing.T) *editor {
	e := newEditor(t, t.TempDir())
	e.save("shapes.pas", shapes)
	if found := e.write("main.pas", program); len(found) > 0 {
		t.Fatalf("the program has diagnostics: %v", found)
	}
	return e
}

func (e *editor) document(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.folder, name))}
}

// save puts a file on disk, and not in the editor.
func (e *editor) save(name, text string) {
	e.texts[name] = text
	path := filepath.Join(e.folder, name)
	must(0, os.MkdirAll(filepath.Dir(path), 0o755))
	must(0, os.WriteFile(path, []byte(text), 0o644))
}

func (e *editor) hover(name, text string) string {
	hover := must(e.server.Hover(e.t.Context(), &protocol.HoverParams{TextDocumentPositionParams: e.after(name, text)}))
	return hover.Contents.(*protocol.MarkupContent).Value
}

func (e *editor) write(name, text string) []protocol.Diagnostic {
	e.texts[name] = text
	must(0, e.server.DidChange(e.t.Context(), &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.document(name)},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: text}},
	}))
	return <-e.published
}

// after puts the cursor at the end of the first occurrence of some text.
func (e *editor) after(name, text string) protocol.TextDocumentPositionParams {
	offset := strings.Index(e.texts[name], text)
	if offset < 0 {
		e.t.Fatalf("%s does not have %q", name, text)
	}
	return protocol.TextDocumentPositionParams{TextDocument: e.document(name), Position: newDocument(e.texts[name]).position(offset + len(text))}
}

func (e *editor) completions(name, text string) []string {
	var labels []string
	for _, item := range must(e.server.Completion(e.t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: e.after(name, text)})).(protocol.CompletionItemSlice) {
		labels = append(labels, item.Label)
	}
	return labels
}

func expect[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func span(line, from, to uint32) protocol.Range {
	return protocol.Range{Start: protocol.Position{Line: line, Character: from}, End: protocol.Position{Line: line, Character: to}}
}

func TestDiagnosticsCountUTF16Columns(t *testing.T) {
	found := newProject(t).write("main.pas", strings.Replace(program, "Shape.Area(2)", "Shap.Area(2)", 1))
	if len(found) != 1 {
		t.Fatalf("got %v", found)
	}
	expect(t, span(9, 17, 21), found[0].Range)
	expect(t, "'Shap' is not declared; did you mean 'Shape'?", string(found[0].Message.(protocol.String)))
}

func TestDefinitionAndHover(t *testing.T) {
	e := newProject(t)
	definition := func(text string) protocol.Location {
		return must(e.server.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: e.after("main.pas", text)})).(protocol.LocationSlice)[0]
	}
	expect(t, protocol.Location{URI: e.document("shapes.pas").URI, Range: span(6, 13, 17)}, definition("Shape.Ar"))
	expect(t, protocol.Location{URI: e.document("shapes.pas").URI, Range: span(0, 5, 11)}, definition("uses Sh"))

	inLibrary := definition("IntTo")
	line := strings.Split(string(must(os.ReadFile(inLibrary.URI.FsPath()))), "\n")[inLibrary.Range.Start.Line]
	expect(t, "IntToStr", line[inLibrary.Range.Start.Character:inLibrary.Range.End.Character])

	expect(t, "```pascal\nfunction TShape.Area(Scale: Double): Double\n```\n\nThe area, in square metres.", e.hover("main.pas", "Shape.Ar"))
	expect(t, "```pascal\nTop: T;\n```", e.hover("shapes.pas", "begin\n  To"))
	expect(t, "```pascal\nfunction TBox.Area(Scale: Double): Double\n```", e.hover("main.pas", "function Ar"))

	body := must(e.server.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: e.after("shapes.pas", "function Ar")}))
	expect(t, span(13, 16, 20), body.(protocol.LocationSlice)[0].Range)
}

func TestUnitsAreFoundAcrossTheWorkspace(t *testing.T) {
	e := newEditor(t, t.TempDir())
	e.save("a/near/sizes.pas", "unit Sizes; interface const Near = 1; implementation end.")
	e.save("0/sizes.pas", "unit Sizes; interface const Far = 1; implementation end.")
	e.save("0/math.pas", "unit Math; interface implementation end.")
	expect(t, []protocol.Diagnostic{}, e.write("a/tests/p.pas", "program P; uses Sizes, Math; begin WriteLn(Max(Near, 2)) end."))
}

func TestMalformedNotificationIsSurvived(t *testing.T) {
	e := newEditor(t, t.TempDir())
	must(0, e.conn.Notify(t.Context(), protocol.MethodTextDocumentDidChange, map[string]int{"textDocument": 3}))
	must(0, e.server.Shutdown(t.Context()))
}

func TestIncludedFile(t *testing.T) {
	e := newEditor(t, t.TempDir())
	e.save("p.pas", "program P; const Outer = 1; {$I part.inc} begin WriteLn(Inner, Absent) end.")
	e.save("part.inc", "")
	found := e.write("part.inc", "const Inner = Outer; Other = Outre;")
	if len(found) != 1 {
		t.Fatalf("got %v", found)
	}
	expect(t, span(0, 29, 34), found[0].Range)
	expect(t, "```pascal\nconst Outer: Int64\n```", e.hover("part.inc", "= Out"))
}

func TestCompletionInsideGenerics(t *testing.T) {
	e := newProject(t)
	e.write("g.pas", `unit G; interface uses Shapes;
function Measure<T; S: TShape>(Stack: TStack<T>; Shape: S): Double;
implementation
function Measure<T; S: TShape>(Stack: TStack<T>; Shape: S): Double; begin Stack.Top; Shape.Name end;
end.`)
	for typed, wanted := range map[string]string{"Stack.": "Push", "Shape.": "Area"} {
		if labels := e.completions("g.pas", typed); !slices.Contains(labels, wanted) {
			t.Errorf("after %q, %q is not among %v", typed, wanted, labels)
		}
	}
}

func TestCompletionInBrokenText(t *testing.T) {
	e := newProject(t)
	for typed, wanted := range map[string]string{
		"  Writ":                "WriteLn",
		"  Shape.":              "Area",
		"  if Shape.Na":         "Name",
		"  WriteLn(1, Sha":      "Shape",
		"  var S: TSt":          "TStack",
		"  for var I := 0 to L": "Length",
	} {
		e.write("main.pas", strings.Replace(program, "  Shape := ", typed+"\n  Shape := ", 1))
		if labels := e.completions("main.pas", "\n"+typed); !slices.Contains(labels, wanted) {
			t.Errorf("after %q, %q is not among %.200v", typed, wanted, labels)
		}
	}
	e.write("main.pas", strings.Replace(program, "uses Shapes", "uses Shapes, Cl", 1))
	if labels := e.completions("main.pas", ", Cl"); !slices.Contains(labels, "classes") {
		t.Errorf("the units are %v", labels)
	}
}

func TestSignatureHelp(t *testing.T) {
	e := newProject(t)
	e.write("main.pas", strings.Replace(program, "  Shape := ", "  Pos(IntToStr(1), \n  Shape := ", 1))
	help := must(e.server.SignatureHelp(t.Context(), &protocol.SignatureHelpParams{TextDocumentPositionParams: e.after("main.pas", "IntToStr(1), ")}))
	if active, _ := help.ActiveParameter.Get(); active != 1 || !strings.HasPrefix(help.Signatures[0].Label, "function Pos(") {
		t.Errorf("parameter %d of %v", active, help.Signatures)
	}
}

func TestSymbolsAndFormatting(t *testing.T) {
	e := newProject(t)
	var names []string
	for _, symbol := range must(e.server.DocumentSymbol(t.Context(), &protocol.DocumentSymbolParams{TextDocument: e.document("shapes.pas")})).(protocol.DocumentSymbolSlice) {
		names = append(names, symbol.Name)
		for _, child := range symbol.Children {
			names = append(names, "-"+child.Name)
		}
	}
	expect(t, "TShape -Name -Area TStack -Top -Push TShape.Area TStack.Push", strings.Join(names, " "))

	e.write("main.pas", "program P;begin WriteLn( 1 ) end.")
	edits := must(e.server.Formatting(t.Context(), &protocol.DocumentFormattingParams{TextDocument: e.document("main.pas")}))
	expect(t, []protocol.TextEdit{{Range: span(0, 0, 33), NewText: "program P;\nbegin\n  WriteLn(1)\nend.\n"}}, edits)
}

func TestVSCodeColoursEveryReservedWord(t *testing.T) {
	grammar := must(os.ReadFile("../../editors/vscode/syntax.json"))
	for kind, word := range token.Text {
		if lexer.IsReserved(token.Kind(kind)) && !regexp.MustCompile(`[:|]`+word+`[|)]`).Match(grammar) {
			t.Errorf("editors/vscode/syntax.json lacks %q", word)
		}
	}
}

// BenchmarkLargeProgram reports the median times in the last unit and the main file of 100,000 lines.
func BenchmarkLargeProgram(b *testing.B) {
	folder := b.TempDir()
	if err := exec.Command("python3", "../../tools/bench/bigprog", folder).Run(); err != nil {
		b.Skip("python3 is needed: ", err)
	}
	e := newEditor(b, folder)
	for _, name := range []string{"u50.pas", "main.pas"} {
		text := string(must(os.ReadFile(filepath.Join(folder, name))))
		median := func(what string, work func()) {
			b.Run(what+"/"+name, func(b *testing.B) {
				var times []time.Duration
				for b.Loop() {
					start := time.Now()
					work()
					times = append(times, time.Since(start))
				}
				slices.Sort(times)
				b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			})
		}
		median("diagnostics", func() { text += " "; e.write(name, text) })
		median("completion", func() {
			if len(e.completions(name, "\nbegin\n  ")) == 0 {
				b.Fatal("there are no completions")
			}
		})
	}
}
