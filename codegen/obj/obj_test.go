package obj

import (
	"bytes"
	stdelf "debug/elf"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"blaise/compiler/ir"
)

func sample(t testing.TB) []byte {
	module, err := ir.Parse(`module Demo
		func @Core.Start.Start exported cold
		func @Demo.Inlined local
		func @Unused imported
		func @puts foreign
		readonly @Text local size 6 align 8 bytes "hi"
		writable @Demo.Table exported size 16 align 8 pointer 8 @Text 1
		writable @Demo.Buffer exported size 100000000 align 16
		threadlocal @Demo.Depth exported size 8 align 8
		init @Core.Start.Start`)
	if err != nil {
		t.Fatal(err)
	}
	run, puts := module.Lookup("Core.Start.Start"), module.Lookup("puts")
	module.Symbols[puts].Library = "c"
	module.Symbols[run].Func = &ir.Func{Sites: []ir.Site{{}, {Line: 3}}}
	module.AddAnchor(ir.Anchor{Key: "Core.Start.Start", Name: "Run", File: "/src/demo.pas", Line: 7})
	code := make([]*Code, len(module.Symbols))
	code[run] = &Code{
		Bytes:  []byte{0x50, 0xe8, 0, 0, 0, 0, 0x3e, 0xff, 0x07, 0x58, 0xc3},
		Relocs: []Reloc{{2, X86Call32, puts, -4}, {Offset: 6, Kind: X86LockPrefix}},
		Lines:  []Line{{1, 1}, {6, 1}},
		Frame:  []FrameStep{{1, 16, 3, -16}, {10, 8, 0, 0}},
	}
	data, err := Write(Contents{Arch: X86, Module: module, Code: code, Sections: []Section{{".blaise.bif", []byte("interface")}}})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func read(data []byte) (*Unit, []byte, error) {
	f, err := Open(data)
	if err != nil {
		return nil, nil, err
	}
	unit, unitErr := f.Unit()
	section, err := f.Section(".blaise.bif")
	return unit, section, errors.Join(unitErr, err)
}

func TestRoundTrip(t *testing.T) {
	data := sample(t)
	unit, section, err := read(data)
	if err != nil || string(section) != "interface" || len(data) > 4096 {
		t.Fatalf("got section %q of %d bytes in all, and error %v", section, len(data), err)
	}
	var names []string
	for _, s := range unit.Symbols[1:] {
		names = append(names, s.Name)
	}
	if want := []string{"Text", "Core.Start.Start", "puts", "Demo.Table", "Demo.Buffer", "Demo.Depth"}; !slices.Equal(names, want) {
		t.Fatalf("got symbols %q, want %q", names, want)
	}
	run, table := &unit.Symbols[unit.Init], &unit.Symbols[4]
	if !slices.Equal(run.Relocs, []Reloc{{2, X86Call32, 3, -4}, {Offset: 6, Kind: X86LockPrefix}}) || run.Flags != Cold || unit.Symbols[3].External != "c" {
		t.Errorf("got routine %+v", run)
	}
	if !slices.Equal(table.Relocs, []Reloc{{8, Absolute64, 1, 1}}) || string(unit.Symbols[1].Data) != "hi\x00\x00\x00\x00" {
		t.Errorf("got data %+v", table)
	}
	if want := (ir.Anchor{Key: "Core.Start.Start", Name: "Run", File: "demo.pas", Line: 7}); unit.Name != "Demo" || unit.Anchors[0] != want {
		t.Errorf("got unit %s with anchors %v", unit.Name, unit.Anchors)
	}
	if notes := run.Notes(); !bytes.Equal(notes.Lines, []byte{1, 1, 1, 0, 6}) || !bytes.Equal(notes.Frame, []byte{0x41, 0x0e, 16, 0x83, 2, 0x49, 0x0e, 8}) {
		t.Errorf("got notes %x", notes)
	}
}

func TestOtherToolsReadIt(t *testing.T) {
	data := sample(t)
	file, err := stdelf.NewFile(bytes.NewReader(data))
	if err != nil || file.Section(".blaise.bif") == nil {
		t.Fatal("debug/elf cannot find the interface: ", err)
	}
	if _, err := exec.LookPath("readelf"); err != nil {
		t.Skip("readelf is not installed")
	}
	path := filepath.Join(t.TempDir(), "demo.o")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command("readelf", "--all", path).CombinedOutput()
	if err != nil || bytes.Contains(output, []byte("readelf:")) || !bytes.Contains(output, []byte("puts - 4")) {
		t.Errorf("readelf: %v\n%s", err, output)
	}
}

func TestDamageIsNeverMisread(t *testing.T) {
	data := sample(t)
	f, _ := Open(data)
	isPadding := slices.Repeat([]bool{true}, len(data))
	clear(isPadding[:64])
	clear(isPadding[len(data)-len(f.headers):])
	for index := range f.sectionCount() {
		offset, size := f.extent(index)
		clear(isPadding[offset : offset+size])
	}
	for i := range data {
		damaged := bytes.Clone(data)
		damaged[i] ^= 0x10
		if _, _, err := read(damaged); err == nil && !isPadding[i] {
			t.Errorf("a change at byte %d went unnoticed", i)
		}
		if _, _, err := read(data[:i]); err == nil {
			t.Errorf("the first %d bytes passed for an object", i)
		}
	}
}
