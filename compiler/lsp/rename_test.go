package lsp

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const sorting = `unit Sorting;
interface
const Limit = 3;
type
  MarkAttribute = class(TCustomAttribute) end;
  TEntry = class
    Key: Integer;
    function Rank(): Integer; begin Result := Key end;
    function Spare(): Integer; begin Result := 0 end;
  end;
  IRanked = interface function Place(): Integer; end;
  TTest<Elem> = reference to function(Entry: TEntry; Other: Elem): Boolean;
function Best<Kind>(One: Kind): Integer;
implementation
function Best<Kind>(One: Kind): Integer; begin Result := One.Rank() end;
end.
`

const sorter = `program Sorter;
uses Sorting, Generics.Collections;
type
  [Mark] TFirst = class(TEntry, IRanked)
    function Place(): Integer; begin Result := Limit end;
    function Extra(): Integer; begin Result := 1 end;
    function Total(Bonus: Integer): Integer; begin Result := Bonus + Key end;
    destructor Destroy; override; begin end;
  end;
var Entries: TList<TFirst>; Count: Integer;
{$I part.inc}
begin
  for var Each in Entries do WriteLn('é', Each.Extra(), Each.Spare(), Count, Length('x'));
  Entries[0].Free();
  {$IFDEF LOUD} WriteLn(Count); {$ENDIF}
end.
`

func newSorter(t *testing.T) *editor {
	e := newEditor(t, t.TempDir())
	e.save("lib/sorting.pas", sorting)
	e.save("part.inc", "const Twice = 2 * Limit;")
	e.save("instance.pas", "program Instance; uses Sorting; begin Best(TEntry.Create()) end.")
	e.save("sorter.pas", sorter)
	return e
}

func (e *editor) rename(file, at, name string) (*protocol.WorkspaceEdit, error) {
	return e.server.Rename(e.t.Context(), &protocol.RenameParams{TextDocumentPositionParams: e.after(file, at), NewName: name})
}

func TestRename(t *testing.T) {
	for _, c := range []struct {
		project       func(*testing.T) *editor
		file, at, old string
	}{
		{newProject, "main.pas", "Shape.Ar", "Area"}, // with its override, in both files
		{newProject, "main.pas", "Shape: TSh", "TShape"},
		{newProject, "shapes.pas", "    To", "Top"}, // in a generic that has no instance
		{newProject, "shapes.pas", "Top := It", "Item"},
		{newSorter, "lib/sorting.pas", "Lim", "Limit"}, // in an included file, and another folder
		{newSorter, "lib/sorting.pas", "TEnt", "TEntry"},
		{newSorter, "lib/sorting.pas", "Best<Ki", "Kind"},
		{newSorter, "lib/sorting.pas", "Pla", "Place"},
		{newSorter, "sorter.pas", "in Entr", "Entries"},
	} {
		e := c.project(t)
		e.expectEdit(must(e.rename(c.file, c.at, "Fresh")), strings.NewReplacer(c.old, "Fresh"))
	}

	// Only a file that does not have the name knows what it means inside the generic.
	e := newSorter(t)
	e.expectEdit(must(e.rename("lib/sorting.pas", "function Ra", "Fresh")), strings.NewReplacer("Rank(", "Fresh("))
	e.expectEdit(must(e.rename("sorter.pas", "[Ma", "FreshAttribute")), strings.NewReplacer("Mark", "Fresh"))
	e.expectEdit(must(e.rename("sorter.pas", "; Cou", "Fresh")), strings.NewReplacer("Count:", "Fresh:", "Count,", "Fresh,"))
	expect(t, "'Count' is left as it is where its meaning is not known: sorter.pas:15", <-e.shown)
}

func (e *editor) expectEdit(edit *protocol.WorkspaceEdit, want *strings.Replacer) {
	for name, text := range e.texts {
		renamed, d := text, newDocument(text)
		for _, change := range slices.Backward(edit.Changes[e.document(name).URI]) {
			renamed = renamed[:d.offset(change.Range.Start)] + change.NewText + renamed[d.offset(change.Range.End):]
		}
		expect(e.t.(*testing.T), want.Replace(text), renamed)
	}
}

func TestRenameIsRefused(t *testing.T) {
	e := newSorter(t)
	for _, c := range []struct{ at, name, reason string }{
		{"; Cou", "begin", "cannot be a name"},
		{"; Cou", "entries", "already declared"},
		{"; Cou", "Each", "sorter.pas:13"},
		{"Total(Bon", "Key", "sorter.pas:7 would mean something else"},
		{"Total(Bon", "Result", "sorter.pas:7"},
		{"function Ext", "Spare", "sorter.pas:13 would mean something else"},
		{"function Ext", "Free", "sorter.pas:14 would mean something else"},
		{"; Cou", "Limit", "cannot become 'Limit'"},
		{"TLi", "Fresh", "declared in the library"},
		{"destructor Des", "Fresh", "the library relies on this name"},
		{"Leng", "Fresh", "built in"},
		{"Resu", "Fresh", "built in"},
		{"uses Sor", "Fresh", "named after its file"},
	} {
		if _, err := e.rename("sorter.pas", c.at, c.name); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("renaming at %q to %s gives %v, want %q", c.at, c.name, err, c.reason)
		}
	}
}

func TestReferences(t *testing.T) {
	e := newSorter(t)
	found := must(e.server.References(t.Context(), &protocol.ReferenceParams{TextDocumentPositionParams: e.after("lib/sorting.pas", "Lim")}))
	expect(t, []protocol.Location{
		{URI: e.document("part.inc").URI, Range: span(0, 18, 23)}, {URI: e.document("sorter.pas").URI, Range: span(4, 47, 52)},
	}, found)
}
