package build

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"blaise/compiler/cache"
	"blaise/compiler/diag"
	"blaise/compiler/iface"
	"blaise/compiler/wire"
)

// TestEditReachesOnlyAFewUnitsOfAChain guards the time to build a long chain, too: a unit that
// depends on a body has lowered it.
func TestEditReachesOnlyAFewUnitsOfAChain(t *testing.T) {
	const length = 20
	folder := t.TempDir()
	write := func(name, format string, args ...any) string {
		path := filepath.Join(folder, name+".pas")
		if err := os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o644); err != nil {
			t.Fatal(err)
		}
		return path
	}
	const unit = "unit U%d; interface %s function F%[1]d(): Int; implementation function F%[1]d(): Int; begin Result := %[3]s end; end."
	for i := 1; i <= length; i++ {
		write(fmt.Sprint("u", i), unit, i, fmt.Sprintf("uses U%d;", i-1), fmt.Sprintf("F%d() + 1", i-1))
	}
	main := write("main", "program Main; uses U%d; begin WriteLn(F%[1]d()) end.", length)

	var compiled []string
	options := Options{
		Cache:     cache.Open(t.TempDir(), cache.DefaultLimit),
		Compiling: func(p Progress) { compiled = append(compiled, p.Unit) },
	}
	for _, value := range []string{"0", "1"} {
		compiled = nil
		write("u0", unit, 0, "", value)
		if result := Build(t.Context(), main, Executable, options); result.Failed() {
			t.Fatal(result.Diagnostics.String())
		}
	}
	if !slices.Contains(compiled, "U1") || len(compiled) > length/2 {
		t.Errorf("the edit compiled %v", compiled)
	}
}

// FuzzRecord reaches the part of an object that its checksum otherwise shields.
func FuzzRecord(f *testing.F) {
	seed := object{
		includes: []include{{path: "a.inc"}}, needs: []iface.Need{{LinkName: "A"}},
		warnings: []*diag.Diagnostic{{Message: "unused", Notes: []diag.Note{{Message: "here"}}}},
	}
	f.Add(seed.record("a.pas"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second object
		if first.readRecord(wire.NewReader(data), ".") != nil {
			return
		}
		if err := second.readRecord(wire.NewReader(first.record("a.pas")), "."); err != nil {
			t.Fatal(err)
		}
	})
}
