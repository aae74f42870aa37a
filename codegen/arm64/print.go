package arm64

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"blaise/codegen/mach"
	"blaise/codegen/native"
	"blaise/codegen/obj"
)

var gas = func() native.Syntax {
	syntax := native.Gas
	syntax.FixedBranches = true
	return syntax
}()

func (target) Syntaxes() []*native.Syntax { return []*native.Syntax{&gas} }

var (
	conditionNames = [...]string{"eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"}
	shiftNames     = [...]string{lsl: "lsl", lsr: "lsr", asr: "asr"}
	extensionNames = [...]string{"uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx"}
	relocPrefixes  = map[obj.RelocKind]string{obj.ARM64Low12: ":lo12:", obj.ARM64GOTPage21: ":got:", obj.ARM64GOTLow12: ":got_lo12:"}
)

// alias is the usual name of an instruction that has zr as one operand, which is then left out.
type alias struct {
	name    string
	operand int
}

var aliases = map[opcode]alias{
	opSUBS: {"cmp", 0}, opSUBSi: {"cmp", 0}, opSUBSx: {"cmp", 0}, opADDS: {"cmn", 0}, opADDSi: {"cmn", 0}, opADDSx: {"cmn", 0},
	opANDS: {"tst", 0}, opANDSi: {"tst", 0}, opSUB: {"neg", 1}, opORR: {"mov", 1}, opORN: {"mvn", 1}, opMADD: {"mul", 3}, opMSUB: {"mneg", 3},
}

func sizeLetter(size uint8) string { return "bhsdq"[log2(size):][:1] }

func regName(r mach.Reg, size uint8) string {
	prefix := "w"
	if size == 8 {
		prefix = "x"
	}
	switch {
	case r == sp:
		return "sp"
	case r == zr:
		return prefix + "zr"
	case r.IsFloat():
		prefix = sizeLetter(size)
	}
	return fmt.Sprint(prefix, number(r))
}

// lanesName names the first bytes of r, as lanes of a size.
func lanesName(r mach.Reg, size, bytes uint8) string {
	return fmt.Sprintf("v%d.%d%s", number(r), bytes/size, sizeLetter(size))
}

func hash[T uint8 | int64](n T) string { return fmt.Sprint("#", n) }

func (in *instruction) text(l *native.Listing) string {
	name, operands := in.spelling(l)
	if alias, ok := aliases[in.op]; ok && strings.HasSuffix(operands[alias.operand], "zr") && (alias.name != "mov" || len(operands) == 3) {
		name, operands = alias.name, slices.Delete(operands, alias.operand, alias.operand+1)
	}
	return strings.TrimSpace(name + " " + strings.Join(operands, ", "))
}

func (in *instruction) immediate(l *native.Listing) string {
	switch {
	case in.sym == 0:
		return hash(in.imm)
	case in.reloc == obj.ARM64ThreadOffsetHigh16 || in.reloc == obj.ARM64ThreadOffsetLow16:
		return hash((l.Whole.ThreadOffsets[in.sym] + in.imm) >> in.amount & 0xFFFF)
	}
	return relocPrefixes[in.reloc] + native.Plus(l.Symbol(in.sym), in.imm)
}

// withShift adds the operand that shifts the last one, if it does.
func withShift(name string, amount uint8, operands ...string) []string {
	switch {
	case amount != 0:
		return append(operands, name+" "+hash(amount))
	case strings.Contains(name, "xt"):
		return append(operands, name)
	}
	return operands
}

func (in *instruction) spelling(l *native.Listing) (name string, operands []string) {
	info := &opcodes[in.op]
	name = info.name
	d, n, m := regName(in.d, in.size), regName(in.n, in.size), regName(in.m, in.size)
	switch info.shape {
	case shapeBare:
		return name, nil
	case shapeShifted:
		return name, withShift(shiftNames[in.mod], in.amount, d, n, m)
	case shapeExtended:
		return name, withShift(extensionNames[in.mod], in.amount, d, n, regName(in.m, 1<<(in.mod&3)))
	case shapeImmediate:
		return name, []string{d, n, in.immediate(l)}
	case shapeBitmask:
		return name, []string{d, n, fmt.Sprintf("#%#x", uint64(in.imm)&(1<<(8*in.size)-1))}
	case shapeWide:
		return name, withShift("lsl", in.amount, d, in.immediate(l))
	case shapeExtract, shapeInsert:
		return in.bitfieldSpelling(d, n)
	case shapeRotate:
		return name, []string{d, n, hash(in.amount)}
	case shapeTwo, shapeFloatTwo:
		return name, []string{d, n}
	case shapeThree, shapeFloatThree:
		return name, []string{d, n, m}
	case shapeFour:
		return name, []string{d, n, m, regName(in.a, in.size)}
	case shapeChoose, shapeFloatChoose:
		if in.op == opCSINC && in.n == zr && in.m == zr {
			return "cset", []string{d, conditionNames[condition(in.mod).negated()]}
		}
		return name, []string{d, n, m, conditionNames[in.mod]}
	case shapeExclusive:
		return name, []string{d, "[" + regName(in.n, 8) + "]"}
	case shapeTryStore:
		return name, []string{regName(in.m, 4), d, "[" + regName(in.n, 8) + "]"}
	case shapeAccess, shapePair:
		return in.accessSpelling(l)
	case shapeJump:
		return name, []string{n}
	case shapeCall:
		return name, []string{in.immediate(l)}
	case shapePage:
		return name, []string{d, in.immediate(l)}
	case shapeFloatCompare:
		if in.m == zr {
			m = "#0.0"
		}
		return name, []string{n, m}
	case shapeFloatConst:
		value := math.Float64frombits(uint64(in.imm))
		if in.size == 4 {
			value = float64(math.Float32frombits(uint32(in.imm)))
		}
		return name, []string{d, "#" + strconv.FormatFloat(value, 'e', -1, 64)}
	case shapeFloatResize:
		return name, []string{d, regName(in.n, 12-in.size)}
	case shapeConvert:
		if in.d.IsFloat() {
			return name, []string{d, regName(in.n, in.amount)}
		}
		return name, []string{regName(in.d, in.amount), n}
	}
	return in.vectorSpelling()
}

func (in *instruction) bitfieldSpelling(d, n string) (name string, operands []string) {
	shift := map[opcode]string{opUBFX: "lsr", opSBFX: "asr", opUBFIZ: "lsl"}[in.op]
	switch {
	case shift != "" && int64(in.amount)+in.imm == 8*int64(in.size):
		return shift, []string{d, n, hash(in.amount)}
	case in.op == opSBFX && in.amount == 0 && (in.imm == 8 || in.imm == 16 || in.imm == 32):
		return extensionNames[sxtb+log2(uint8(in.imm/8))], []string{d, regName(in.n, 4)}
	}
	return opcodes[in.op].name, []string{d, n, hash(in.amount), hash(in.imm)}
}

func (in *instruction) accessSpelling(l *native.Listing) (name string, operands []string) {
	name, size := opcodes[in.op].name, in.size
	if !in.d.IsFloat() && (size < 4 || in.op == opLDRS) {
		name += "bhw"[log2(size):][:1]
	}
	if in.op == opLDRS || in.op == opLDPS {
		size = 8
	}
	if operands = []string{regName(in.d, size)}; in.op >= opSTP {
		operands = append(operands, regName(in.a, size))
	}
	inside, after := []string{regName(in.n, 8)}, ""
	switch {
	case in.mod == postIndexed:
		after = ", " + hash(in.imm)
	case in.mod == preIndexed:
		inside, after = append(inside, hash(in.imm)), "!"
	case in.mod == uxtx:
		inside = withShift("lsl", in.amount, inside[0], regName(in.m, 8))
	case in.mod != atOffset:
		inside = withShift(extensionNames[in.mod], in.amount, inside[0], regName(in.m, 4))
	case in.imm != 0 || in.sym != 0:
		inside = append(inside, in.immediate(l))
	}
	return name, append(operands, "["+strings.Join(inside, ", ")+"]"+after)
}

func (in *instruction) vectorSpelling() (name string, operands []string) {
	info := &opcodes[in.op]
	name = info.name
	d, n := lanesName(in.d, in.size, 16), lanesName(in.n, in.size, 16)
	lane := func(r mach.Reg) string { return fmt.Sprintf("v%d.%s[%d]", number(r), sizeLetter(in.size), in.amount) }
	switch info.shape {
	case shapeLanes, shapeFloatLanes:
		if in.op == opVORR && in.n == in.m {
			return "mov", []string{d, n}
		}
		return name, []string{d, n, lanesName(in.m, in.size, 16)}
	case shapeFloatLanesTwo:
		return name, []string{d, n}
	case shapeLanesLeft, shapeLanesRight:
		return name, []string{d, n, hash(in.amount)}
	case shapeWiden:
		return name + "2"[:in.amount], []string{lanesName(in.d, 2*in.size, 16), lanesName(in.n, in.size, 8<<in.amount)}
	case shapeSplat:
		return name, []string{d, regName(in.n, in.size)}
	case shapeSplatByte:
		return name, []string{d, hash(in.imm)}
	case shapeToLane:
		return name, []string{lane(in.d), regName(in.n, in.size)}
	}
	return name, []string{regName(in.d, in.size), lane(in.n)}
}
