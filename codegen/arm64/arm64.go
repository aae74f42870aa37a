// Package arm64 is the ARM64 target: the AAPCS64 ABI and baseline ARMv8.0, with NEON.
//
// Selection (select*.go) makes instructions over virtual registers, most of which stand for one real
// one. The emitter (emit*.go) expands the rest, and whatever depends on the frame's layout, with
// registers that are never allocated. The assembler then pairs, encodes and lists them.
package arm64

import (
	"blaise/codegen/mach"
	"blaise/codegen/native"
)

// Target is Linux on ARM64.
var Target native.Target = target{}

type target struct{}

// The registers with a job of their own. Integer registers have their own numbers.
const (
	x0 mach.Reg = 0
	// x8 brings the address for a large result, and a system call's number.
	x8 mach.Reg = 8
	// calleeReg holds the target of an indirect call.
	calleeReg mach.Reg = 9
	// The emitter keeps addresses in scratch and values in scratch2. A call may destroy both on its way.
	scratch  mach.Reg = 16
	scratch2 mach.Reg = 17
	thread   mach.Reg = 28
	linkReg  mach.Reg = 30
	zr       mach.Reg = 31
	// sp is encoded as zr is; an operand's position says which is meant.
	sp = mach.RegCount + zr

	v0             = mach.FirstFloat
	vectorScratch  = v0 + 30
	vectorScratch2 = v0 + 31
)

func run(first, last mach.Reg) (regs []mach.Reg) {
	for r := first; r <= last; r++ {
		regs = append(regs, r)
	}
	return regs
}

var registers = func() mach.Registers {
	// x18 belongs to the platform.
	ints, floats := append(run(19, 27), 29), run(v0+8, v0+15)
	return mach.Registers{
		// The first argument registers come late, so that they are free for the values that want them.
		Ints:         append(append(run(8, 15), 7, 6, 5, 4, 3, 2, 1, 0), ints...),
		Floats:       append(append(run(v0+16, v0+29), v0+7, v0+6, v0+5, v0+4, v0+3, v0+2, v0+1, v0), floats...),
		Preserved:    mach.SetOf(ints...) | mach.SetOf(floats...),
		Thread:       thread,
		AlignedStack: true,
	}
}()

func (target) Registers() *mach.Registers { return &registers }

type backend struct {
	rules
	emitter
}

func (target) NewBackend(selector *mach.Selector, out *native.Buffer) native.Backend {
	out.MaxLoopPadding = 2 * wordSize
	return &backend{rules{selector}, emitter{assembler: assembler{out: out}, routine: selector}}
}

// The operations of selected code. Inst.Code is an opcode, and Size, Form, Scale and Imm are the size,
// mod, amount and imm of its instruction.
const (
	doPlain       = mach.FirstTargetOp + iota // N is the thread block if Cond is baseThread
	doAccess                                  // a load or store; Cond is the kind of base, and Imm the offset
	doAddress                                 // D = such an address, which has no index
	doChoose                                  // a test, then D = the opcode Sym, of size Disp, on True, False and Cond
	doBranch                                  // a test, then by Cond
	doSwitch                                  // on N through the IR's table Sym, which starts at Imm
	doPack                                    // D = N, M
	doLength                                  // of N, which may be nil
	doRetain                                  // N; Cond is ccEQ if it may be nil
	doRelease                                 // the same, and then call Sym
	doColdRelease                             // the same through a helper, with N anywhere
	doAtomic                                  // D = the old value at N; Sym is the ir.Op
	doFill                                    // Imm bytes to N: from M, or zeros if there is no M
	doCall                                    // Sym, or calleeReg
	doSyscall
	doSpawn
	doSetThread     // to N
	doReturnAddress // to D
)

// inLoop is the Form of a doRetain or doRelease whose speed matters more than its size.
const inLoop = 1

// The roles of operands. One that is absent is zr.
const (
	roleD = iota
	roleN
	roleM
	roleA
	roleTrue
	roleFalse
	roleCount
)

// The kinds of base.
const (
	baseReg    = iota
	baseSlot   // Sym is a mach.SlotID
	baseSymbol // Sym is an ir.SymID
	baseThread // Sym is a thread variable, or 0
)
