package arm64

import (
	"debug/elf"
	"fmt"
	"math"
	"math/bits"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"

	"blaise/codegen/backendtest"
	"blaise/codegen/mach"
)

// forms is a set of instructions, which grows by trying values for one field after another.
type forms []instruction

func vary[T any](list forms, field func(*instruction) *T, values ...T) (varied forms) {
	for _, in := range list {
		for _, value := range values {
			*field(&in) = value
			varied = append(varied, in)
		}
	}
	return varied
}

func (f forms) d(regs ...mach.Reg) forms {
	return vary(f, func(in *instruction) *mach.Reg { return &in.d }, regs...)
}

func (f forms) n(regs ...mach.Reg) forms {
	return vary(f, func(in *instruction) *mach.Reg { return &in.n }, regs...)
}

func (f forms) m(regs ...mach.Reg) forms {
	return vary(f, func(in *instruction) *mach.Reg { return &in.m }, regs...)
}

func (f forms) a(regs ...mach.Reg) forms {
	return vary(f, func(in *instruction) *mach.Reg { return &in.a }, regs...)
}

func (f forms) mod(mods ...uint8) forms {
	return vary(f, func(in *instruction) *uint8 { return &in.mod }, mods...)
}

func (f forms) amount(amounts ...uint8) forms {
	return vary(f, func(in *instruction) *uint8 { return &in.amount }, amounts...)
}

func (f forms) imm(values ...int64) forms {
	return vary(f, func(in *instruction) *int64 { return &in.imm }, values...)
}

// bitmasks returns every immediate of a logical instruction, made as the manual defines them.
func bitmasks(size uint8) (masks []int64) {
	for period := 2; period <= 8*int(size); period *= 2 {
		for ones := 1; ones < period; ones++ {
			var mask uint64
			for at := 0; at < 64; at += period {
				mask |= (1<<ones - 1) << at
			}
			for rotation := range period {
				masks = append(masks, int64(bits.RotateLeft64(mask, rotation)>>(64-8*size)))
			}
		}
	}
	return masks
}

// shortFloats returns every immediate of a float move.
func shortFloats(size uint8) (values []int64) {
	for n := range 256 {
		value := math.Ldexp(float64(16+n%16)/16, n/16%8-3) * float64(1-n/128*2)
		if size == 4 {
			values = append(values, int64(math.Float32bits(float32(value))))
		} else {
			values = append(values, int64(math.Float64bits(value)))
		}
	}
	return values
}

func integerForms(op opcode, size uint8) forms {
	f, top := forms{{op: op, size: size, d: 21, n: 10, m: 27, a: 6}}, 8*size-1
	setsFlags := strings.HasSuffix(opcodes[op].name, "s")
	special := f
	if setsFlags {
		special = f.d(3, zr)
	} else if size == 8 && opcodes[op].shape != shapeBitmask {
		special = f.d(3, sp).n(12, sp)
	}
	switch opcodes[op].shape {
	case shapeShifted:
		return append(f.mod(lsl, lsr, asr).amount(1, top), slices.Concat(f, f.d(zr), f.n(zr), f.m(zr), f.n(zr).amount(5))...)
	case shapeExtended:
		if size == 8 {
			return special.mod(uxtb, uxth, uxtw, uxtx, sxtb, sxth, sxtw).amount(0, 4)
		}
		return special.mod(uxtb, uxth, sxtb, sxth).amount(0, 3)
	case shapeImmediate:
		return special.imm(0, 1, 0xFFF, 0x1000, 0xFFF000)
	case shapeBitmask:
		if op == opANDi {
			return f.imm(bitmasks(size)...)
		}
		return special.n(10, zr).imm(1, 0x1FFFFE0)
	case shapeWide:
		return f.imm(0, 1, 0xFFFF).amount([]uint8{0, 16, 32, 48}[:size/2]...)
	case shapeExtract, shapeInsert:
		return slices.Concat(f.imm(1, 8, 16, 31, 32, int64(top)+1), f.amount(5).imm(1, 9, int64(top)-4), f.amount(top).imm(1))
	case shapeRotate:
		return f.amount(1, top)
	case shapeFour:
		return f.a(6, zr)
	case shapeChoose:
		return f.n(10, zr).m(27, zr).mod(0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13)
	case shapeTryStore:
		return f.d(21, zr)
	}
	return f
}

func accessForms(op opcode, size uint8) (list forms) {
	f, scale := forms{{op: op, size: size, a: 6}}.n(10, sp), int64(size)
	signed := op == opLDRS || op == opLDPS
	if size < 8 || size == 8 && !signed {
		list = f.d(21, zr)
	}
	if size >= 4 && !signed {
		list = append(list, f.d(v0+21).a(v0+6)...)
	}
	if op >= opSTP {
		return list.mod(atOffset, preIndexed, postIndexed).imm(-64*scale, -scale, scale, 63*scale)
	}
	return slices.Concat(list.imm(-256, -1, 0, 1, scale, 255, 4095*scale), list.mod(preIndexed, postIndexed).imm(-256, 1, 255),
		list.m(27).mod(uxtw, uxtx, sxtw).amount(0, uint8(log2(size))))
}

func floatForms(op opcode, size uint8) forms {
	f := forms{{op: op, size: size, d: v0 + 21, n: v0 + 10, m: v0 + 27}}
	switch opcodes[op].shape {
	case shapeFloatChoose:
		return f.mod(0, 5, 13)
	case shapeFloatCompare:
		return f.m(v0+27, zr)
	case shapeFloatConst:
		return f.imm(shortFloats(size)...)
	case shapeConvert:
		if f = f.amount(size); opcodes[op].name != "fmov" {
			f = f.amount(4, 8)
		}
		if op == opSCVTF || op == opFMOVFromInt {
			return f.n(10, zr)
		}
		return f.d(21)
	case shapeLanes:
		if op == opVMUL && size == 8 {
			return nil
		}
		return f.m(v0+27, v0+10)
	case shapeLanesLeft, shapeLanesRight:
		return f.amount(1, 8*size-1)
	case shapeWiden:
		return f.amount(0, 1)[:2-size/8*2]
	case shapeSplatByte:
		return f.imm(0, 0x5A, 0xA5, 0xFF)
	case shapeSplat:
		return f.n(10)
	case shapeToLane:
		return f.n(10, zr).amount(0, 16/size-1)
	case shapeFromLane:
		return f.d(21).amount(0, 16/size-1)
	}
	return f
}

// allForms returns every opcode that needs no linker, in every size and with the extremes of each field.
func allForms() (list forms) {
	for op := range opcodeCount {
		info, sizes, formsOf := &opcodes[op], []uint8{4, 8}, integerForms
		switch info.shape {
		case shapeCall, shapePage:
			continue
		case shapeAccess:
			sizes, formsOf = []uint8{1, 2, 4, 8, 16}, accessForms
		case shapePair:
			sizes, formsOf = []uint8{4, 8, 16}, accessForms
		}
		if info.shape >= shapeFloatTwo {
			formsOf = floatForms
		}
		if info.shape == shapeLanes || info.shape >= shapeLanesLeft {
			sizes = []uint8{1, 2, 4, 8}
		}
		if info.only != 0 {
			sizes = []uint8{info.only}
		}
		for _, size := range sizes {
			list = append(list, formsOf(op, size)...)
		}
	}
	return list
}

// sample is a line of text, and the word that we encode for it.
type sample struct {
	text string
	word uint32
}

func samples() (list []sample) {
	for _, in := range allForms() {
		list = append(list, sample{in.text(nil), in.encode()})
	}
	relatives := []relative{jump, localCall, labelAddress.into(21), loadDouble.into(v0 + 21), loadVector.into(v0 + 10)}
	for _, r := range []relative{
		jumpIf(ccEQ), jumpIf(ccHS), jumpIf(ccMI), jumpIf(ccHI), jumpIf(ccGE), jumpIf(ccGT),
		jumpIfZero(21, 4), jumpIfZero(10, 8), jumpIfClear(21, 0), jumpIfClear(10, 31), jumpIfClear(21, 32), jumpIfClear(10, 63),
	} {
		relatives = append(relatives, r, r.negated())
	}
	for _, r := range relatives {
		for _, distance := range []int32{-r.reach(), -wordSize, wordSize, r.reach() - wordSize} {
			list = append(list, sample{r.text(fmt.Sprintf(". %+d", distance)), r.by(distance)})
		}
	}
	return list
}

func TestAssemblerAgrees(t *testing.T) {
	var text strings.Builder
	list, folder := samples(), t.TempDir()
	for _, s := range list {
		fmt.Fprintln(&text, s.text)
	}
	backendtest.WriteFile(t, folder, "forms.s", []byte(text.String()))
	backendtest.Tool(t, folder, encoding.Arch.Tool("as"), "-march=armv8-a", "-o", "forms.o", "forms.s")
	file := backendtest.Must(elf.Open(filepath.Join(folder, "forms.o")))(t)
	defer file.Close()
	code := backendtest.Must(file.Section(".text").Data())(t)
	for i, s := range list {
		if want := le.Uint32(code[i*wordSize:]); s.word != want {
			t.Errorf("%s: %08x, want %08x", s.text, s.word, want)
		}
	}
	t.Log(len(list), "forms")
}

// synonyms lists other names that the decoder prefers for some operands.
var synonyms = map[string]string{
	"add": "mov", "movz": "mov", "movn": "mov", "orr": "mov", "ins": "mov", "umov": "mov", "dup": "mov",
	"ubfx": "uxtb uxth", "ubfiz": "ubfx uxtb uxth", "sbfiz": "sbfx asr sxtb sxth sxtw", "lsl": "lsr",
	"subs": "negs", "csinv": "csetm", "csneg": "cneg", "b.hs": "b.cs", "b.lo": "b.cc",
}

var registerPattern = regexp.MustCompile(`\b[wxbhsdqv]\d+\b|\bsp\b`)

func TestEncodingsDecode(t *testing.T) {
	for _, s := range samples() {
		inst, err := arm64asm.Decode(le.AppendUint32(nil, s.word))
		if (err != nil) != (s.text == opcodes[opUDF].name) {
			t.Errorf("%s: %v", s.text, err)
		}
		if err != nil {
			continue
		}
		// The decoder tells unscaled offsets apart by name, and has its own rules for w and x in aliases.
		decoded := strings.NewReplacer("ldur", "ldr", "stur", "str").Replace(arm64asm.GNUSyntax(inst))
		name, decodedName := strings.Fields(s.text)[0], strings.Fields(decoded)[0]
		sameName := name == decodedName || slices.Contains(strings.Fields(synonyms[name]), decodedName)
		registersOf := func(text string) []string {
			return registerPattern.FindAllString(strings.ReplaceAll(text, "w", "x"), -1)
		}
		if !sameName || !slices.Equal(registersOf(s.text), registersOf(decoded)) {
			t.Errorf("%s decodes as %s", s.text, decoded)
		}
	}
}

func TestOnlyBitmasksAreAccepted(t *testing.T) {
	for _, size := range []uint8{4, 8} {
		isValid := map[int64]bool{}
		for _, mask := range bitmasks(size) {
			isValid[mask] = true
		}
		for mask := range isValid {
			for bit := range 8 * size {
				if near := mask ^ 1<<bit; isBitmask(near, size) != isValid[near] {
					t.Fatalf("isBitmask(%#x, %d) is %v", near, size, !isValid[near])
				}
			}
		}
	}
}
