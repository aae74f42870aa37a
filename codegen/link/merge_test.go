package link

import (
	"slices"
	"strings"
	"testing"

	"blaise/compiler/ir"
)

func TestMerge(t *testing.T) {
	const shared = "func @\"List<Int>.Add\"()() shared {\nb0:\ncall @rax\nreturn\n}\nfunc @rax()() local {\nb0:\nreturn\n}\n"
	first := must(ir.Parse(shared + "func @Unused()() {\nb0:\nreturn\n}"))(t)
	second := must(ir.Parse(shared + `func @getpid()(i64) optionalforeign
		threadlocal @"Main.A b" exported size 8 align 8
		writable @"Main.A c" local size 8
		writable @"Main.A+c" local size 8
		func @Core.Start.Start()() {
		b0:
			call @"List<Int>.Add"
			call @rax
			store @"Main.A b", @getpid
			store @"Main.A c", @"Main.A+c"
			return
		}`))(t)
	whole := must(Merge([]*ir.Module{first, second}, Options{}))(t)

	var names []string
	for _, sym := range whole.Module.Symbols[1:] {
		names = append(names, sym.Name)
	}
	want := []string{"List_Int_.Add", "blaise.rax", "blaise.rax.1", "Main.A_b", "Main.A_c", "Main.A_c.1", startName, imageName}
	if !slices.Equal(names, want) {
		t.Fatalf("got symbols %q, want %q", names, want)
	}
	body := whole.Module.FuncString(whole.Module.Symbols[whole.Entry].Func)
	for _, line := range []string{"call @List_Int_.Add", "call @blaise.rax.1", "store @Main.A_b, 0", "store @Main.A_c, @Main.A_c.1"} {
		if !strings.Contains(body, line) {
			t.Errorf("%q is not in:\n%s", line, body)
		}
	}
	if offset := whole.ThreadOffsets[whole.Module.Lookup("Main.A_b")]; offset != runtimeThreadSize || whole.Dynamic {
		t.Errorf("the thread variable is at %d, and dynamic is %v", offset, whole.Dynamic)
	}
}
