package link

import (
	"bytes"
	stdelf "debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

func TestStaticProgram(t *testing.T) {
	eachArch(t, func(t *testing.T, arch obj.Arch) {
		library := newUnit(t, arch, "Library",
			`readonly @Answer exported size 16 align 8 bytes "\x00\x00\x00\x00\x00\x00\x00\x00\x2a"`,
			`writable @Link local size 8 align 8 pointer 0 @Answer 8`,
			`writable @UnusedData exported size 8 align 8`).
			routine("Get", address("Link"), load(0), load(0), leave).
			routine("Unused", call("Missing"), address("UnusedData"), leave)
		p := linked(t, Options{}, library, newUnit(t, arch, "Main").start(call("Get")))
		if p.Type != stdelf.ET_EXEC || p.Section(".dynamic") != nil {
			t.Error("the program is not static")
		}
		if p.find("Get") == 0 || p.find("Unused") != 0 || p.find("UnusedData") != 0 {
			t.Error("the program should hold just what it reaches")
		}
		p.expectStatus(42)
	})
}

func TestSegmentsAreSafeAndReadelfAgrees(t *testing.T) {
	eachArch(t, func(t *testing.T, arch obj.Arch) {
		for _, dynamic := range []bool{false, true} {
			p := linked(t, Options{Dynamic: dynamic}, newUnit(t, arch, "Main").start(number(0)))
			const both = stdelf.PF_W | stdelf.PF_X
			if slices.ContainsFunc(p.Progs, func(s *stdelf.Prog) bool { return s.Flags&both == both }) {
				t.Error("a segment is writable and executable")
			}
			if !slices.ContainsFunc(p.Progs, func(s *stdelf.Prog) bool { return s.Type == stdelf.PT_GNU_STACK }) {
				t.Error("nothing says that the stack is not executable")
			}
			for _, relro := range p.Progs {
				end := relro.Vaddr + relro.Memsz
				holds := func(s *stdelf.Prog) bool {
					return s.Type == stdelf.PT_LOAD && s.Vaddr == relro.Vaddr && s.Memsz == relro.Memsz
				}
				if relro.Type == stdelf.PT_GNU_RELRO && (end%smallestPage != 0 || !slices.ContainsFunc(p.Progs, holds)) {
					t.Errorf("what becomes read-only ends at %#x, and is not whole pages of one segment", end)
				}
			}
			path := filepath.Join(t.TempDir(), "program")
			if err := os.WriteFile(path, p.data, 0o600); err != nil {
				t.Fatal(err)
			}
			var warnings bytes.Buffer
			command := exec.Command(needTool(t, "readelf"), "--all", "--debug-dump=frames", path)
			command.Stderr = &warnings
			if err := command.Run(); err != nil || warnings.Len() > 0 {
				t.Errorf("readelf: %v\n%s", err, &warnings)
			}
		}
	})
}

func TestFirstSharedDefinitionWins(t *testing.T) {
	first := newUnit(t, obj.X86, "First", "func @Instance shared").routine("Instance", number(1), leave)
	second := newUnit(t, obj.X86, "Second", "func @Instance shared").routine("Instance", number(2), leave).start(call("Instance"))
	linked(t, Options{}, first, second).expectStatus(1)
}

func TestRefusals(t *testing.T) {
	unit := func(name string, declarations ...string) *testUnit { return newUnit(t, obj.X86, name, declarations...) }
	expectRefusal(t, "undefined symbol Lost, which Core.Start.Start in unit Main uses", Options{}, unit("Main").start(call("Lost")))
	expectRefusal(t, "defined in both unit A and unit B", Options{}, unit("A").start(), unit("B").start())
	expectRefusal(t, "the runtime is missing", Options{}, unit("Main"))
	expectRefusal(t, "unit B was compiled for linux-arm64", Options{}, unit("A").start(), newUnit(t, obj.ARM64, "B"))
	expectRefusal(t, "--static: Core.Start.Start uses the C routine puts", Options{Static: true},
		unit("Main", "func @puts foreign").start(call("puts")))
	expectRefusal(t, "the limit is 2 GiB; the largest part is B", Options{},
		unit("Main", "writable @A exported size 1000000000", "writable @B exported size 1200000000").start(address("A"), address("B")))
	expectRefusal(t, "disagree on whether it is a thread variable", Options{},
		unit("Main", "threadlocal @T exported size 8").start(address("T")))
}

func TestLargeZeroedDataTakesNoRoom(t *testing.T) {
	eachArch(t, func(t *testing.T, arch obj.Arch) {
		p := linked(t, Options{}, newUnit(t, arch, "Main", "writable @Big exported size 1500000000 align 8", "writable @Small exported size 8 align 8").
			start(address("Big"), address("Small"), load(0)))
		if len(p.data) > 4096 {
			t.Errorf("the file has %d bytes", len(p.data))
		}
		p.expectStatus(0)
	})
}

func TestThreadVariables(t *testing.T) {
	eachArch(t, func(t *testing.T, arch obj.Arch) {
		p := linked(t, Options{}, newUnit(t, arch, "Main",
			"threadlocal @Unused exported size 100", "threadlocal @Wide exported size 70000 align 8", "threadlocal @Last exported size 4 align 4",
			`threadlocal @Set exported size 2 align 2 bytes "\x07"`).start(threadOffset("Set"), threadOffset("Wide"), threadOffset("Last")))
		const last = runtimeThreadSize + 8 + 70000
		if size, initial := p.image(threadSizeField), p.image(threadImageSizeField); size != 71040 || initial != 2 || p.at(p.image(threadImageField))[0] != 7 {
			t.Errorf("the block has %d bytes, of which %d are set", size, initial)
		}
		p.expectStatus(last % 256)
	})
}

func TestUnitTable(t *testing.T) {
	a := newUnit(t, obj.X86, "A", "func @A.Done local", "final @A.Done").routine("A.Done", leave)
	main := newUnit(t, obj.X86, "Main", "func @Main.Body local", "init @Main.Body").routine("Main.Body", leave).start()
	p := linked(t, Options{LeakReport: true}, a, newUnit(t, obj.X86, "Empty"), main)
	got := make([]uint64, 2*p.image(unitCountField))
	must(binary.Decode(p.at(p.image(unitsField)), le, got))(t)
	if want := []uint64{0, p.find("A.Done"), p.find("Main.Body"), 0}; !slices.Equal(got, want) || p.image(flagsField) != imageLeakReport {
		t.Errorf("got units %x and flags %d, want %x", got, p.image(flagsField), want)
	}
}

func TestCountsAreAtomicOnlyWithThreads(t *testing.T) {
	eachArch(t, func(t *testing.T, arch obj.Arch) {
		for _, test := range []struct {
			callee            string
			dynamic, threaded bool
		}{
			{"Plain", false, false}, {"Spawn", false, true}, {"Entry", false, false}, {"Entry", true, true}, {"MainEntry", true, false},
		} {
			u := newUnit(t, arch, "Main",
				"func @Spawn()() exported startsthreads", "func @Entry()() c exported startsthreads", "func @MainEntry()() c exported startsthreads")
			u.symbol("MainEntry").CName = mainName
			for _, name := range []string{"Plain", "Spawn", "Entry", "MainEntry"} {
				u.routine(name, leave)
			}
			p := linked(t, Options{Dynamic: test.dynamic}, u.start(countUpdate, call(test.callee)))
			patched := bytes.HasPrefix(p.at(p.find(startName)), [...][]byte{{x86Lock, 0xff}, words(arm64Branch | 2)}[arch])
			if flagged := p.image(flagsField)&imageThreaded != 0; patched != test.threaded || flagged != test.threaded {
				t.Errorf("%+v: patched %v, flagged %v", test, patched, flagged)
			}
		}
	})
}

func TestStaticAliasStandsInOnlyWithoutC(t *testing.T) {
	library := newUnit(t, obj.X86, "Library", "func @labs foreign").routine("Routine", number(1), leave).routine("Entry", number(2), call("labs"), leave)
	library.symbol("Entry").StaticAlias = library.Lookup("Routine")
	linked(t, Options{}, library, newUnit(t, obj.X86, "Main").start(call("Entry"))).expectStatus(1)
	linked(t, Options{}, library, newUnit(t, obj.X86, "Main", "func @labs foreign").start(call("labs"), call("Entry"))).expectStatus(2)
}

func TestFarCallsGoThroughVeneers(t *testing.T) {
	u := newUnit(t, obj.ARM64, "Main").routine("Near", number(9), leave)
	for i := range 3 {
		name := fmt.Sprint("Filler", i)
		u.routine(name, call("Near"), leave)
		code := u.code[u.Lookup(name)]
		code.Bytes = append(code.Bytes, make([]byte, 43<<20)...)
	}
	p := linked(t, Options{}, u.start(call("Filler0"), call("Filler1"), call("Filler2"), call("Near")))
	if p.find(startName)-p.find("Near") < arm64CallReach {
		t.Fatal("the call is not far")
	}
	p.expectStatus(9)
}

// frames looks up a return address as the runtime does.
func (p program) frames(address uint64) (frames []string) {
	table, offset := p.at(p.image(traceField)), uint32(address-1-p.image(textField))
	word := func(at uint32) uint32 { return le.Uint32(table[at:]) }
	text := func(at uint32) []byte { return table[at:][:bytes.IndexByte(table[at:], 0)] }
	for record := uint32(0); record < uint32(p.image(routineCountField))*traceRecordSize; record += traceRecordSize {
		if offset-word(record) >= word(record+4) {
			continue
		}
		lines, at := bytes.NewReader(table[word(record+12):]), word(record)
		next := func() uint32 { return uint32(must(binary.ReadUvarint(lines))(p.t)) }
		for range next() {
			if at += next(); at > offset {
				break
			}
			frames = nil
			for range next() {
				anchor := word(word(record+8) + 4*next())
				line := int64(word(anchor+8)) + must(binary.ReadVarint(lines))(p.t)
				frames = append(frames, fmt.Sprintf("%s %s:%d hidden=%d", text(word(anchor)), text(word(anchor+4)), line, word(anchor+12)))
			}
		}
	}
	return frames
}

func TestTraceFindsInlinedCodeByKey(t *testing.T) {
	core := newUnit(t, obj.X86, "Core.Strings")
	core.IsRuntime = true
	core.AddAnchor(ir.Anchor{Key: "Core.Strings.Join", Name: "Join", File: "/lib/core.strings.pas", Line: 100})
	main := newUnit(t, obj.X86, "Main").start(number(1), number(2))
	own := main.AddAnchor(ir.Anchor{Key: "Main", Name: "Main", File: "/home/someone/main.pas", Line: 10})
	inlined := main.AddAnchor(ir.Anchor{Key: "Core.Strings.Join"})
	main.symbol(startName).Func = &ir.Func{Sites: []ir.Site{{}, {Anchor: own, Line: 2}, {Anchor: own, Line: -1}, {Anchor: inlined, Line: 5, Caller: 2}}}
	main.code[main.Lookup(startName)].Lines = []obj.Line{{Offset: 0, Site: 1}, {Offset: 5, Site: 3}, {Offset: 10}}

	p := linked(t, Options{}, core, main)
	for offset, want := range map[uint64][]string{
		5:  {"Main main.pas:12 hidden=0"},
		6:  {"Join core.strings.pas:105 hidden=1", "Main main.pas:9 hidden=0"},
		11: nil,
	} {
		if got := p.frames(p.find(startName) + offset); !slices.Equal(got, want) {
			t.Errorf("at %d: got %q, want %q", offset, got, want)
		}
	}
	if bytes.Contains(p.data, []byte("someone")) {
		t.Error("the program depends on the folder of its source")
	}
}

// BenchmarkLink reads and links about as much code as 100,000 lines make.
func BenchmarkLink(b *testing.B) {
	const unitCount, routineCount, callCount = 50, 150, 25
	var objects [][]byte
	for u := range unitCount {
		unit := newUnit(b, obj.X86, fmt.Sprint("Unit", u))
		for r := range routineCount {
			var steps []step
			for c := range callCount {
				steps = append(steps, number(0), call(fmt.Sprintf("Unit%d.Routine%d", (u+c/20)%unitCount, (r+c)%routineCount)))
			}
			unit.routine(fmt.Sprintf("Unit%d.Routine%d", u, r), steps...)
		}
		if u == 0 {
			unit.start(call("Unit0.Routine0"))
		}
		objects = append(objects, unit.object())
	}
	for b.Loop() {
		var units []*obj.Unit
		for _, data := range objects {
			units = append(units, must(must(obj.Open(data))(b).Unit())(b))
		}
		must(Executable(units, Options{}))(b)
	}
}
