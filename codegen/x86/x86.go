// Package x86 is the x86-64 target: the System V ABI and baseline SSE2.
//
// Selection (select*.go) makes three-address instructions, which the emitter (emit*.go) expands into
// real ones once they have registers. Those go through the assembler, which encodes or lists them.
package x86

import (
	"blaise/codegen/mach"
	"blaise/codegen/native"
)

// Target is Linux on x86-64.
var Target native.Target = target{}

type target struct{}

// The registers, numbered as instructions encode them.
const (
	rax mach.Reg = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	r12
	r13
	r14
	r15

	xmm0 = mach.FirstFloat
	// scratch is never allocated. It carries moves between slots.
	scratch = xmm0 + 15
	thread  = r15
)

var registers = mach.Registers{
	// The first argument registers come late, so that they are free for the values that want them.
	Ints: []mach.Reg{rax, rcx, r8, r9, r10, r11, rdx, rsi, rdi, rbx, rbp, r14, r12, r13},
	Floats: []mach.Reg{
		xmm0 + 2, xmm0 + 3, xmm0 + 4, xmm0 + 5, xmm0 + 6, xmm0 + 7, xmm0 + 1, xmm0,
		xmm0 + 8, xmm0 + 9, xmm0 + 10, xmm0 + 11, xmm0 + 12, xmm0 + 13, xmm0 + 14,
	},
	Preserved: mach.SetOf(rbx, rbp, r12, r13, r14),
	Thread:    thread,
}

// dwarfNumbers gives each integer register's number in debug information.
var dwarfNumbers = [...]uint8{0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15}

func (target) Registers() *mach.Registers { return &registers }

type backend struct {
	rules
	emitter
}

func (target) NewBackend(selector *mach.Selector, out *native.Buffer) native.Backend {
	out.MaxLoopPadding = 63
	return &backend{rules{selector}, emitter{assembler: assembler{out: out}, routine: selector}}
}

// The operations of selected code. A and B are sources: registers, or as Inst.Form says the
// instruction's address or immediate. Unless stated, Inst.Code is the opcode to apply.
const (
	doUnary    = mach.FirstTargetOp + iota // dst = op B
	doConvert                              // the same, for an op that keeps the rest of a vector register
	doInPlace                              // dst = A; op dst
	doBinary                               // dst = A; op dst, B
	doUpdate                               // op A, B, where A is memory
	doWithImm                              // op dst, B, Imm
	doShift                                // dst = A; op dst, cl
	doWide                                 // op B, on rdx:rax
	doAbs                                  // dst = |A|
	doSet                                  // dst = whether op A, B gives Cond
	doSelect                               // dst = true or false, by the same test
	doBranch                               // by the same test
	doBound                                // the same for B below the length that is A, and false if A's base is nil
	doSwitch                               // on A through the IR's table Sym, which starts at Imm
	doLength                               // of A, which may be nil
	doRetain                               // A; Cond is ccE if it may be nil
	doRelease                              // the same, and then call Sym
	doAtomic                               // dst = B; lock op A, dst
	doExchange                             // lock cmpxchg A, B
	doFillLoop                             // Imm bytes to A: from B, or zeros if there is no B
	doRepeat                               // rep op
	doCall                                 // Sym, or the register Cond, or with bIsMemory the address at Disp from it
	doSyscall
	doSpawn
	doSetThread // to B
)

// The roles of operands.
const (
	roleDst = iota
	roleA
	roleB
	roleBase
	roleIndex
	roleTrue
	roleFalse
	roleTemp
	roleCount
)

// Inst.Form holds the kind of the address's base, and these flags.
const (
	aIsMemory = 1 << (iota + 3)
	bIsMemory
	bIsImm
	commutes

	baseMask = aIsMemory - 1
)

// The kinds of base.
const (
	baseReg    = iota // or none, if no operand has the role
	baseSlot          // Sym is a mach.SlotID
	baseSymbol        // with no index
	baseThread        // Sym is a thread variable, or 0
)
