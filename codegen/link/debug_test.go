package link

import (
	stddwarf "debug/dwarf"
	"fmt"
	"slices"
	"testing"

	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// The tests that drive gdb are the command's scripts. This one needs no tool.
func TestDebugInfo(t *testing.T) {
	eachArch(t, func(t *testing.T, arch obj.Arch) {
		u := newUnit(t, arch, "Main").start(number(1), number(2), number(3))
		u.DebugTypes = []ir.DebugType{{}, {Kind: ir.DebugArray, Elem: 2, Low: -100, High: 1}, {Kind: ir.DebugSigned, Name: "Integer", Size: 4}}
		u.AddAnchor(ir.Anchor{Name: "Run", File: "/src/main.pas", Line: 300})
		u.symbol(startName).Func = &ir.Func{Sites: []ir.Site{{}, {Line: 2}, {Line: 90}}, Vars: []ir.DebugVar{{Name: "Counts", Type: 1}}}
		code, size := u.code[u.Lookup(startName)], uint32(len(number(1).forms[arch].code))
		code.Lines, code.SlotOffsets = []obj.Line{{Offset: size, Site: 2}, {Offset: 2 * size, Site: 1}}, []int32{-424}

		p := linked(t, Options{}, u)
		data := must(p.DWARF())(t)
		entries := data.Reader()
		lines := must(data.LineReader(must(entries.SeekPC(p.find(startName)))(t)))(t)
		var got []string
		for row := new(stddwarf.LineEntry); lines.Next(row) == nil && !row.EndSequence; {
			got = append(got, fmt.Sprintf("%d %s:%d %v", (row.Address-p.find(startName))/uint64(size), row.File.Name, row.Line, row.PrologueEnd))
		}
		for entry := must(entries.Next())(t); entry != nil; entry = must(entries.Next())(t) {
			switch entry.Tag {
			case stddwarf.TagSubrangeType:
				got = append(got, fmt.Sprintf("%d..%d", entry.Val(stddwarf.AttrLowerBound), entry.Val(stddwarf.AttrUpperBound)))
			case stddwarf.TagVariable:
				element := must(data.Type(entry.Val(stddwarf.AttrType).(stddwarf.Offset)))(t).(*stddwarf.ArrayType).Type
				got = append(got, fmt.Sprintf("%s of %s at %x", entry.Val(stddwarf.AttrName), element, entry.Val(stddwarf.AttrLocation)))
			}
		}
		want := []string{"0 /src/main.pas:300 false", "1 /src/main.pas:390 true", "2 /src/main.pas:302 false", "-100..1", "Counts of Integer at 91d87c"}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
