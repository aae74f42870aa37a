package arm64

import (
	"bytes"
	"testing"

	"blaise/codegen/backendtest"
	"blaise/codegen/native"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

var encoding = backendtest.Native(obj.ARM64, Target, native.Options{})

func TestRandomRoutines(t *testing.T) { backendtest.RandomRoutines(t, encoding, 40) }

func TestRandomRoutinesUnoptimised(t *testing.T) {
	backendtest.RandomRoutines(t, backendtest.Native(obj.ARM64, Target, native.Options{Debug: true, Fast: true}), 10)
}

func TestRandomSignatures(t *testing.T) { backendtest.RandomSignatures(t, encoding, 100) }

func TestSyntaxes(t *testing.T) {
	for _, syntax := range native.Syntaxes(Target) {
		t.Run(syntax, func(t *testing.T) {
			backend := backendtest.Assembled(obj.ARM64, Target, syntax)
			backendtest.RandomRoutines(t, backend, 3)
			backendtest.RandomSignatures(t, backend, 10)
		})
	}
}

// hugeProgram returns a routine in which every kind of branch, a jump table and a constant are too
// far away for their short forms. Each kind is taken on some turn.
func hugeProgram() (module *ir.Module, routine, output ir.SymID) {
	const paddingStores = 54000
	module = ir.NewModule("huge")
	output = module.Add(&ir.Symbol{Name: "output", Kind: ir.Writable, Linkage: ir.Local, Size: 24, Align: 8})
	sym := &ir.Symbol{Name: "huge", Linkage: ir.Exported, Sig: &ir.Signature{}, Traits: ir.NoRaise}
	routine = module.Add(sym)
	var b ir.Builder
	b.Start(routine, sym.Sig)
	update := func(t ir.Type, offset int32, op ir.Op, operand ir.Value) ir.Value {
		v := b.Binary(op, b.Load(t, 0, b.Addr(output), offset, ir.AliasAny), operand)
		b.Store(0, b.Addr(output), offset, v, ir.AliasAny)
		return v
	}
	head, padding, tail, done := b.NewBlock(), b.NewBlock(), b.NewBlock(), b.NewBlock()
	b.Jump(head)
	b.SetBlock(head)
	turn := update(ir.I64, 0, ir.Add, b.Int(1))
	update(ir.F64, 8, ir.Add, b.Float(ir.F64, 0.1))
	for _, goOn := range []ir.Value{b.Binary(ir.And, turn, b.Int(1)), b.Offset(turn, -3), b.Binary(ir.Ne, turn, b.Int(5))} {
		next := b.NewBlock()
		b.If(goOn, next, tail)
		b.SetBlock(next)
	}
	var cases []ir.Case
	for n := range int64(12) {
		cases = append(cases, ir.Case{Low: n, High: n, Target: []ir.BlockID{tail, padding, done}[n%3]})
	}
	b.Switch(turn, done, cases)
	b.SetBlock(padding)
	for n := range int64(paddingStores) {
		b.Store(0, b.ThreadBlock(), 64, b.Int(0x0123456789AB0001+n), ir.AliasAny)
	}
	b.Jump(tail)
	b.SetBlock(tail)
	update(ir.I64, 16, ir.Add, b.Binary(ir.Mul, turn, b.Load(ir.I64, 0, b.ThreadBlock(), 64, ir.AliasAny)))
	b.If(b.Binary(ir.Lt, turn, b.Int(20)), head, done)
	b.SetBlock(done)
	b.Return()
	sym.Func = b.Finish()
	return module, routine, output
}

func TestHugeRoutine(t *testing.T) {
	for name, backend := range map[string]backendtest.Backend{"bytes": encoding, "text": backendtest.Assembled(obj.ARM64, Target, "gas")} {
		t.Run(name, func(t *testing.T) {
			module, routine, output := hugeProgram()
			want := backendtest.Interpret(module, routine, output)
			backendtest.AddMain(module, obj.ARM64, routine, output)
			if got := backend.Run(t, module, t.TempDir()); !bytes.Equal(got, want) {
				t.Errorf("got %x, want %x", got, want)
			}
		})
	}
}
