package iface

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"blaise/compiler/diag"
	"blaise/compiler/sema"
	"blaise/compiler/source"
	"blaise/compiler/syntax"
	"blaise/gen/ast"
)

var version = Current("test")

var long = strings.Repeat("Result := Result + 1; ", 30)

var sample = `unit Sample;
interface
type
  TColour = (Red, Green);
  TBox<T> = class
    procedure Put(V: T);
  end;
  TPoint = record
    X: Int;
    function Twice(): Int; begin Result := X * 2 end;
  end;
function Small(): Int;
function Long(): Int;
function Marked(): Int; inline;
[NoInline] function Kept(): Int;
function Nesting(): Int;
implementation
const Step = 2; Scale = Step * 3; Unused = 4;
var Count: Int;
var Hidden: Int;
var X: Int;
function Helper(): Int; begin Result := Scale end;
function Deep(): Int; begin Result := Hidden; ` + long + ` end;
procedure TBox<T>.Put(V: T); begin Count := Deep(); ` + long + ` end;
function Small(): Int; var Hidden: Int; begin Hidden := 1; Result := Helper() + Hidden end;
function Long(): Int; begin Result := Unused; ` + long + ` end;
function Marked(): Int; begin ` + long + ` end;
function Kept(): Int; begin Result := 1 end;
function Nesting(): Int; procedure Inner(); begin end; begin Inner() end;
end.
`

func write(t testing.TB, text string) []byte {
	t.Helper()
	var diags diag.List
	m := syntax.Parse("sample.pas", []byte(text), syntax.Options{}, &diags)
	before := ast.Clone(new(ast.Arena), m)
	data := Write(m, "sample.pas", version)
	if diags.Len() > 0 || !ast.Equal(m, before) {
		t.Fatalf("the sample is faulty, or writing changed its tree\n%s", diags.String())
	}
	return data
}

func open(t testing.TB, text string) *Unit {
	t.Helper()
	f, err := Open(write(t, text), ".", version)
	if err != nil {
		t.Fatal(err)
	}
	return &Unit{File: f, LinkName: "Sample"}
}

func TestStoresWhatImportersCanReach(t *testing.T) {
	var got []string
	for k := range open(t, sample).catalogue().index {
		got = append(got, spaceNames[k.space]+" "+strings.TrimPrefix(k.owner.String()+"."+k.name.String(), "."))
	}
	slices.Sort(got)
	want := []string{
		"body helper", "body marked", "body small", "body tbox.put", "body tpoint.twice",
		"private count", "private deep", "private helper", "private scale", "private step", "private x",
		"public green", "public kept", "public long", "public marked", "public nesting", "public red", "public small",
		"public tbox", "public tcolour", "public tpoint",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMethodInsideATypeIsSplit(t *testing.T) {
	var importer Importer
	u := importer.Import(open(t, sample))
	point := u.Lookup(source.Intern("TPOINT"), false)[0].(*ast.TypeDecl)
	if point != u.Lookup(source.Intern("tpoint"), false)[0] {
		t.Error("a second look-up gave another node")
	}
	if members(point)[1].Decl.(*ast.RoutineDecl).Body != nil {
		t.Error("the heading has a body")
	}
	body := u.Bodies(point.Name.Name, source.Intern("Twice"))[0]
	if at := body.Span().Start.String(); body.Body == nil || body.Owners[0].Name.Name != point.Name.Name || at != "sample.pas:10:5" {
		t.Errorf("the body at %s is not an out-of-line method of TPoint", at)
	}
}

func TestImporterDependsOnlyOnWhatItAskedFor(t *testing.T) {
	ask := func(u sema.Import) {
		u.Lookup(source.Intern("Small"), false)
		u.Lookup(source.Intern("Scale"), true)
		for _, name := range []string{"Small", "Long"} {
			u.Bodies(source.Name{}, source.Intern(name))
		}
		u.Bodies(source.Intern("TPoint"), source.Intern("Twice"))
	}
	var importer Importer
	original := open(t, sample)
	importer.Use(original)
	ask(importer.Import(original))
	need := importer.Needs()[0]
	for _, c := range []struct {
		old, replacement string
		met              bool
	}{
		{"interface\n", "interface\n\n// More lines.\n", true},
		{"    X: Int;\n", "\n      X:   Int;\n\n", true},
		{"Result := Unused;", "Result := Unused + 1;\n\n", true},
		{"Count := Deep()", "Count := Deep() + 1", true},
		{"Step = 2", "Step = 3", true},
		{"Step * 3", "Step * 4", false},
		{"Hidden := 1;", "Hidden := 2;", false},
		{"Hidden := 1;", "Hidden := 1;\n", false},
		{"Result := Unused; " + long, "Result := 0", false},
		{"Red, Green", "Green, Red", false},
	} {
		if met := need.IsMetBy(open(t, strings.Replace(sample, c.old, c.replacement, 1))); met != c.met {
			t.Errorf("with %q the need is met: %v, want %v", c.replacement, met, c.met)
		}
	}
}

func TestOtherVersionsAndDamageAreRefused(t *testing.T) {
	data := write(t, sample)
	_, err := Open(data, ".", Current("other"))
	if mismatch, ok := errors.AsType[*VersionError](err); !ok || mismatch.Found != version {
		t.Errorf("got %v, want a VersionError", err)
	}
	for i := range data {
		damaged := slices.Clone(data)
		damaged[i] ^= 0x10
		for _, bad := range [][]byte{damaged, data[:i]} {
			if _, err := Open(bad, ".", version); err == nil {
				t.Fatalf("damage at byte %d was accepted", i)
			}
		}
	}
}

// FuzzOpen repairs the checksum, so that damage reaches the decoders.
func FuzzOpen(f *testing.F) {
	line, rest, _ := bytes.Cut(write(f, strings.ReplaceAll(sample, long, "")), []byte("\n"))
	f.Add(rest[4:])
	f.Fuzz(func(_ *testing.T, payload []byte) {
		data := slices.Concat(line, []byte("\n"), binary.LittleEndian.AppendUint32(nil, checksum(payload)), payload)
		file, err := Open(data, ".", version)
		if err != nil {
			return
		}
		_ = file.Dump(io.Discard)
		var importer Importer
		u := importer.Import(&Unit{File: file})
		for k := range file.catalogue().index {
			u.Lookup(k.name, k.space == privateSpace)
			u.Bodies(k.owner, k.name)
		}
		importer.Needs()
	})
}
