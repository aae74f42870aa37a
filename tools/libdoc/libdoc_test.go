package main

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"blaise/lib"
)

func TestPagesAreCurrent(t *testing.T) {
	want, err := render(lib.Files)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	paths, _ := filepath.Glob("../../docs/library/*")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		got[filepath.Base(path)] = string(text)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("docs/library is stale; run `go generate ./tools/libdoc` (-want +got):\n%s", diff)
	}
}

func TestPageShowsOnlyWhatIsPublic(t *testing.T) {
	pages, err := render(fstest.MapFS{"bags.pas": {Data: []byte(`// Bags. Of <T>.
unit Bags;

interface

uses Math;

type
  // A bag.
  TBag<T> = class
  private
    // Hidden.
    FSize: Int;
  public
    // Adds one | two.
    procedure Put(A: T); overload;
    [NoRaise] procedure Put(A: T;
      B: T); overload;
    property Size: Int read FSize write FSize;
  end;

// Nothing.
function Zero: Int;

implementation

end.
`)}})
	if err != nil {
		t.Fatal(err)
	}
	const heading = "\n| Declaration | Description |\n|---|---|\n"
	want := banner + "# Bags\n\nBags. Of \\<T>.\n" + heading + "| `function Zero: Int` | Nothing. |\n" +
		"\n## `TBag<T>`\n\n`class`. A bag.\n" + heading +
		"| `procedure Put(A: T)`<br>`procedure Put(A: T; B: T)`<br>`property Size: Int read write` | Adds one \\| two. |\n"
	if diff := cmp.Diff(want, pages["bags.md"]); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
