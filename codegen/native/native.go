// Package native compiles finished IR routines to machine code, for any Target.
//
// It runs instruction selection and register allocation, decides the order of the blocks and which
// of them need a frame, and has the target's Backend write each instruction to a Buffer.
package native

import (
	"fmt"

	"blaise/codegen/mach"
	"blaise/codegen/obj"
	"blaise/codegen/regalloc"
	"blaise/compiler/ir"
)

// Target is an architecture with its ABI.
type Target interface {
	Registers() *mach.Registers
	// Syntaxes lists the assemblers that the target can write for, starting with the GNU one.
	Syntaxes() []*Syntax
	// NewBackend returns one worker's instruction selector and emitter.
	NewBackend(selector *mach.Selector, out *Buffer) Backend
}

// Backend is what a target does for each routine. The methods from Begin to End write to the Buffer,
// and read the routine from the Selector.
type Backend interface {
	mach.Rules
	BranchEncoder

	// SavedBytes returns the room that the prologue takes for the return address and the frame's
	// saved registers.
	SavedBytes(frame *mach.Frame) int32
	Begin()
	// Prologue makes the frame. It changes no allocatable register unless the frame is over a page,
	// in which case it is the routine's first code.
	Prologue()
	// Resume starts code that control does not fall into, which runs with or without the frame.
	Resume(framed bool)
	// Emit writes an instruction that is no terminator.
	Emit(inst *mach.Inst)
	Move(dst, src mach.Loc, t ir.Type)
	Swap(a, b mach.Reg)
	Jump(to Label)
	// Branch writes one of the target's own terminators, with a label for each successor. The code
	// that follows has the label next.
	Branch(inst *mach.Inst, succs []Label, next Label)
	// Return drops the frame, if there is one, and returns.
	Return()
	Trap()
	// End writes the routine's rare paths, constants and tables.
	End()

	// Assemble writes the whole of an assembler routine, in place of Begin to End.
	Assemble(module *ir.Module, routine *ir.Symbol) error
	// Start writes the start of a process, for a listing. It calls entry with the initial stack
	// pointer and the loader's finaliser.
	Start(entry ir.SymID)
}

// Scheduler is a Backend that reorders the instructions within blocks, before they have registers.
type Scheduler interface{ Schedule() }

// Options choose how routines are compiled.
type Options struct {
	// Debug records every statement's line and every slot's place, and keeps the frame in place throughout.
	Debug bool
	// Fast leaves out work that only makes the code quicker.
	Fast bool
}

// Error is a fault in the program that only the back end can see. File is empty if it has no position.
type Error struct {
	File         string
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	if e.File == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Compiler compiles one routine at a time, and keeps its buffers for the next.
type Compiler struct {
	options   Options
	f         mach.Func
	selector  mach.Selector
	allocator *regalloc.Allocator
	regs      *mach.Registers
	backend   Backend
	out       Buffer
	plan      plan
}

// NewCompiler returns a compiler for one worker.
func NewCompiler(target Target, options Options) *Compiler {
	c := &Compiler{options: options, regs: target.Registers()}
	c.selector.Plain = options.Debug || options.Fast
	c.allocator = regalloc.New(c.regs)
	c.backend = target.NewBackend(&c.selector, &c.out)
	return c
}

// Compile returns the code of a symbol that has a finished Func or an Asm. It only reads the module.
func (c *Compiler) Compile(module *ir.Module, id ir.SymID) (*obj.Code, error) {
	sym := module.Symbols[id]
	if err := c.write(module, sym); err != nil {
		return nil, err
	}
	code := c.out.finish(c.backend)
	if c.options.Debug && sym.Asm == nil {
		code.SlotOffsets = make([]int32, len(sym.Func.Slots))
		for slot := range code.SlotOffsets {
			code.SlotOffsets[slot] = c.f.Frame.Offset(mach.SlotID(slot)) - c.f.Frame.Depth
		}
	}
	return code, nil
}

func (c *Compiler) write(module *ir.Module, sym *ir.Symbol) error {
	if sym.Asm != nil {
		c.out.reset(0)
		return c.backend.Assemble(module, sym)
	}
	f := &c.f
	c.selector.Run(f, c.backend, module, sym.Func)
	if scheduler, ok := c.backend.(Scheduler); ok && !c.selector.Plain {
		scheduler.Schedule()
	}
	c.allocator.Run(f)
	if sym.Sig.C {
		f.Frame.Saved |= 1 << c.regs.Thread
	}
	f.Frame.ForDebugger = c.options.Debug
	if !f.Frame.Arrange(c.regs, c.backend.SavedBytes(&f.Frame)) {
		return routineError(module, sym, "the local variables of %s take more than 2 GiB")
	}
	c.out.reset(len(f.Blocks) + len(f.Edges))
	c.emitRoutine()
	return nil
}

// firstOwnSite returns the first site that was not inlined into f, or 0.
func firstOwnSite(f *ir.Func) ir.SiteID {
	for i, site := range f.Sites {
		if i > 0 && site.Caller == 0 {
			return ir.SiteID(i)
		}
	}
	return 0
}

// routineError fills the routine's name into format, and points at its heading if that is known.
func routineError(module *ir.Module, sym *ir.Symbol, format string) *Error {
	if site := firstOwnSite(sym.Func); site != 0 {
		anchor := module.Anchors[sym.Func.Sites[site].Anchor]
		return &Error{anchor.File, int(anchor.Line), 1, fmt.Sprintf(format, anchor.Name)}
	}
	return &Error{Message: fmt.Sprintf(format, sym.Name)}
}
