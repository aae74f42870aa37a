package arm64

// opcode names one form of an instruction.
type opcode uint8

// shape says which fields of an instruction an opcode uses, and how.
type shape uint8

// In the comments, letters are the registers of an instruction.
const (
	shapeBare shape = iota

	// The size of these is 4 or 8.

	shapeShifted   // d, n, m shifted by mod and amount
	shapeExtended  // d, n, m extended by mod and shifted left by amount
	shapeImmediate // d, n, imm of 12 bits, perhaps shifted by 12
	shapeBitmask   // d, n, imm that bitmask accepts
	shapeWide      // d, imm of 16 bits shifted by amount
	shapeExtract   // d, the imm bits of n from bit amount
	shapeInsert    // d, the low imm bits of n moved to bit amount
	shapeRotate    // d, n rotated right by amount
	shapeTwo       // d, n
	shapeThree     // d, n, m
	shapeFour      // d, n, m, a
	shapeChoose    // d, n, m, the condition mod
	shapeExclusive // d, [n]
	shapeTryStore  // the status m, d, [n]

	shapeAccess // d, and n with imm or m as mod says
	shapePair   // d, a, and n with imm as mod says
	shapeJump   // n
	shapeCall   // sym
	shapePage   // d, sym

	// The size of these is that of the float.

	shapeFloatTwo
	shapeFloatThree
	shapeFloatChoose
	shapeFloatCompare // n, and m or zr for zero
	shapeFloatConst   // d, the float whose bits are imm
	shapeFloatResize  // d, n of the other size
	shapeConvert      // d, n, of which the integer has amount bytes

	// The size of these is that of a lane.

	shapeLanes
	shapeFloatLanes
	shapeFloatLanesTwo
	shapeLanesLeft  // d, n, amount
	shapeLanesRight // d, n, amount
	shapeWiden      // d, the half of n that amount says
	shapeSplat      // d, the integer n
	shapeSplatByte  // d, imm
	shapeToLane     // lane amount of d, the integer n
	shapeFromLane   // the integer d, lane amount of n
)

// The opcodes. The first four of each of the first three groups are in one order.
const (
	opADD opcode = iota
	opSUB
	opADDS
	opSUBS
	opAND
	opORR
	opEOR
	opANDS
	opBIC
	opORN
	opEON

	opADDi
	opSUBi
	opADDSi
	opSUBSi
	opANDi
	opORRi
	opEORi
	opANDSi

	opADDx
	opSUBx
	opADDSx
	opSUBSx

	opMOVZ
	opMOVN
	opMOVK
	opUBFX
	opSBFX
	opUBFIZ
	opSBFIZ
	opROR
	opLSL
	opLSR
	opASR
	opUDIV
	opSDIV
	opUMULH
	opSMULH
	opMADD
	opMSUB
	opCLZ
	opRBIT
	opREV
	opCSEL
	opCSINC
	opCSINV
	opCSNEG

	opSTR
	opLDR
	opLDRS
	opSTP
	opLDP
	opLDPS
	opLDAR
	opLDXR
	opLDAXR
	opSTXR
	opSTLXR
	opAcquireFence

	opADRP
	opBL
	opBLR
	opBR
	opRET
	opSVC
	opUDF
	opNOP

	opFADD
	opFSUB
	opFMUL
	opFDIV
	opFABS
	opFNEG
	opFSQRT
	opFCVT
	opFCMP
	opFCSEL
	opFMOVi
	opFMOVToInt
	opFMOVFromInt
	opSCVTF
	opFCVTZS
	opFCVTNS

	opVADD
	opVSUB
	opVMUL
	opVADDP
	opVCMEQ
	opVCMGT
	opVAND
	opVORR
	opVEOR
	opVFADD
	opVFSUB
	opVFMUL
	opVFDIV
	opVFSQRT
	opVSHL
	opVUSHR
	opVSSHR
	opVUXTL
	opVSXTL
	opVDUP
	opVMOVI
	opVINS
	opVUMOV

	opcodeCount
)

// These are added to an opcode of shapeShifted, or to a single load or store, to get another form.
const (
	withImmediate = opADDi - opADD
	withExtension = opADDx - opADD
	asPair        = opSTP - opSTR
)

type opcodeInfo struct {
	name  string
	bits  uint32
	shape shape
	// only is the one size that the opcode has, or 0.
	only uint8
}

var opcodes = [opcodeCount]opcodeInfo{
	opADD: {"add", 0x0B000000, shapeShifted, 0}, opADDi: {"add", 0x11000000, shapeImmediate, 0}, opADDx: {"add", 0x0B200000, shapeExtended, 0},
	opSUB: {"sub", 0x4B000000, shapeShifted, 0}, opSUBi: {"sub", 0x51000000, shapeImmediate, 0}, opSUBx: {"sub", 0x4B200000, shapeExtended, 0},
	opADDS: {"adds", 0x2B000000, shapeShifted, 0}, opADDSi: {"adds", 0x31000000, shapeImmediate, 0}, opADDSx: {"adds", 0x2B200000, shapeExtended, 0},
	opSUBS: {"subs", 0x6B000000, shapeShifted, 0}, opSUBSi: {"subs", 0x71000000, shapeImmediate, 0}, opSUBSx: {"subs", 0x6B200000, shapeExtended, 0},
	opAND: {"and", 0x0A000000, shapeShifted, 0}, opANDi: {"and", 0x12000000, shapeBitmask, 0}, opBIC: {"bic", 0x0A200000, shapeShifted, 0},
	opORR: {"orr", 0x2A000000, shapeShifted, 0}, opORRi: {"orr", 0x32000000, shapeBitmask, 0}, opORN: {"orn", 0x2A200000, shapeShifted, 0},
	opEOR: {"eor", 0x4A000000, shapeShifted, 0}, opEORi: {"eor", 0x52000000, shapeBitmask, 0}, opEON: {"eon", 0x4A200000, shapeShifted, 0},
	opANDS: {"ands", 0x6A000000, shapeShifted, 0}, opANDSi: {"ands", 0x72000000, shapeBitmask, 0},

	opMOVZ:  {"movz", 0x52800000, shapeWide, 0},
	opMOVN:  {"movn", 0x12800000, shapeWide, 0},
	opMOVK:  {"movk", 0x72800000, shapeWide, 0},
	opUBFX:  {"ubfx", 0x53000000, shapeExtract, 0},
	opSBFX:  {"sbfx", 0x13000000, shapeExtract, 0},
	opUBFIZ: {"ubfiz", 0x53000000, shapeInsert, 0},
	opSBFIZ: {"sbfiz", 0x13000000, shapeInsert, 0},
	opROR:   {"ror", 0x13800000, shapeRotate, 0},
	opLSL:   {"lsl", 0x1AC02000, shapeThree, 0},
	opLSR:   {"lsr", 0x1AC02400, shapeThree, 0},
	opASR:   {"asr", 0x1AC02800, shapeThree, 0},
	opUDIV:  {"udiv", 0x1AC00800, shapeThree, 0},
	opSDIV:  {"sdiv", 0x1AC00C00, shapeThree, 0},
	opUMULH: {"umulh", 0x9BC07C00, shapeThree, 8},
	opSMULH: {"smulh", 0x9B407C00, shapeThree, 8},
	opMADD:  {"madd", 0x1B000000, shapeFour, 0},
	opMSUB:  {"msub", 0x1B008000, shapeFour, 0},
	opCLZ:   {"clz", 0x5AC01000, shapeTwo, 0},
	opRBIT:  {"rbit", 0x5AC00000, shapeTwo, 0},
	opREV:   {"rev", 0xDAC00C00, shapeTwo, 8},
	opCSEL:  {"csel", 0x1A800000, shapeChoose, 0},
	opCSINC: {"csinc", 0x1A800400, shapeChoose, 0},
	opCSINV: {"csinv", 0x5A800000, shapeChoose, 0},
	opCSNEG: {"csneg", 0x5A800400, shapeChoose, 0},

	opSTR:          {"str", 0x38000000, shapeAccess, 0},
	opLDR:          {"ldr", 0x38400000, shapeAccess, 0},
	opLDRS:         {"ldrs", 0x38800000, shapeAccess, 0},
	opSTP:          {"stp", 0x28000000, shapePair, 0},
	opLDP:          {"ldp", 0x28400000, shapePair, 0},
	opLDPS:         {"ldpsw", 0x68400000, shapePair, 4},
	opLDAR:         {"ldar", 0x88DFFC00, shapeExclusive, 0},
	opLDXR:         {"ldxr", 0x885F7C00, shapeExclusive, 0},
	opLDAXR:        {"ldaxr", 0x885FFC00, shapeExclusive, 0},
	opSTXR:         {"stxr", 0x88007C00, shapeTryStore, 0},
	opSTLXR:        {"stlxr", 0x8800FC00, shapeTryStore, 0},
	opAcquireFence: {"dmb ishld", 0xD50339BF, shapeBare, 0},

	opADRP: {"adrp", 0x90000000, shapePage, 8},
	opBL:   {"bl", 0x94000000, shapeCall, 8},
	opBLR:  {"blr", 0xD63F0000, shapeJump, 8},
	opBR:   {"br", 0xD61F0000, shapeJump, 8},
	opRET:  {"ret", 0xD65F03C0, shapeBare, 0},
	opSVC:  {"svc #0", 0xD4000001, shapeBare, 0},
	opUDF:  {"udf #0", 0x00000000, shapeBare, 0},
	opNOP:  {"nop", 0xD503201F, shapeBare, 0},

	opFADD:        {"fadd", 0x1E202800, shapeFloatThree, 0},
	opFSUB:        {"fsub", 0x1E203800, shapeFloatThree, 0},
	opFMUL:        {"fmul", 0x1E200800, shapeFloatThree, 0},
	opFDIV:        {"fdiv", 0x1E201800, shapeFloatThree, 0},
	opFABS:        {"fabs", 0x1E20C000, shapeFloatTwo, 0},
	opFNEG:        {"fneg", 0x1E214000, shapeFloatTwo, 0},
	opFSQRT:       {"fsqrt", 0x1E21C000, shapeFloatTwo, 0},
	opFCVT:        {"fcvt", 0x1E224000, shapeFloatResize, 0},
	opFCMP:        {"fcmp", 0x1E202000, shapeFloatCompare, 0},
	opFCSEL:       {"fcsel", 0x1E200C00, shapeFloatChoose, 0},
	opFMOVi:       {"fmov", 0x1E201000, shapeFloatConst, 0},
	opFMOVToInt:   {"fmov", 0x1E260000, shapeConvert, 0},
	opFMOVFromInt: {"fmov", 0x1E270000, shapeConvert, 0},
	opSCVTF:       {"scvtf", 0x1E220000, shapeConvert, 0},
	opFCVTZS:      {"fcvtzs", 0x1E380000, shapeConvert, 0},
	opFCVTNS:      {"fcvtns", 0x1E200000, shapeConvert, 0},

	opVADD:   {"add", 0x4E208400, shapeLanes, 0},
	opVSUB:   {"sub", 0x6E208400, shapeLanes, 0},
	opVMUL:   {"mul", 0x4E209C00, shapeLanes, 0},
	opVADDP:  {"addp", 0x4E20BC00, shapeLanes, 0},
	opVCMEQ:  {"cmeq", 0x6E208C00, shapeLanes, 0},
	opVCMGT:  {"cmgt", 0x4E203400, shapeLanes, 0},
	opVAND:   {"and", 0x4E201C00, shapeLanes, 1},
	opVORR:   {"orr", 0x4EA01C00, shapeLanes, 1},
	opVEOR:   {"eor", 0x6E201C00, shapeLanes, 1},
	opVFADD:  {"fadd", 0x4E20D400, shapeFloatLanes, 0},
	opVFSUB:  {"fsub", 0x4EA0D400, shapeFloatLanes, 0},
	opVFMUL:  {"fmul", 0x6E20DC00, shapeFloatLanes, 0},
	opVFDIV:  {"fdiv", 0x6E20FC00, shapeFloatLanes, 0},
	opVFSQRT: {"fsqrt", 0x6EA1F800, shapeFloatLanesTwo, 0},
	opVSHL:   {"shl", 0x4F005400, shapeLanesLeft, 0},
	opVUSHR:  {"ushr", 0x6F000400, shapeLanesRight, 0},
	opVSSHR:  {"sshr", 0x4F000400, shapeLanesRight, 0},
	opVUXTL:  {"uxtl", 0x2F00A400, shapeWiden, 0},
	opVSXTL:  {"sxtl", 0x0F00A400, shapeWiden, 0},
	opVDUP:   {"dup", 0x4E000C00, shapeSplat, 0},
	opVMOVI:  {"movi", 0x4F00E400, shapeSplatByte, 1},
	opVINS:   {"ins", 0x4E001C00, shapeToLane, 0},
	opVUMOV:  {"umov", 0x0E003C00, shapeFromLane, 0},
}

// The mods of shapeShifted.
const (
	lsl = iota
	lsr
	asr
)

// The mods of shapeExtended, of which uxtw, uxtx and sxtw also give an access its index, and then
// the other mods of an access.
const (
	uxtb = iota
	uxth
	uxtw
	uxtx
	sxtb
	sxth
	sxtw
	sxtx
	preIndexed
	postIndexed

	atOffset = 0
)

// condition is a state of the flags, numbered as instructions encode it.
type condition uint8

// The conditions. After a comparison of floats, ccMI is "less" and ccLS "less or equal".
const (
	ccEQ condition = iota
	ccNE
	ccHS
	ccLO
	ccMI
	ccPL
	_
	_
	ccHI
	ccLS
	ccGE
	ccLT
	ccGT
	ccLE
	always
)

func (cc condition) negated() condition { return cc ^ 1 }

// swapped returns the condition for a comparison of integers in the other order.
func (cc condition) swapped() condition {
	return [...]condition{ccEQ: ccEQ, ccNE: ccNE, ccLO: ccHI, ccLS: ccHS, ccLT: ccGT, ccLE: ccGE, ccHI: ccLO, ccHS: ccLS, ccGT: ccLT, ccGE: ccLE}[cc]
}

func (cc condition) unsigned() condition {
	if cc < ccGE {
		return cc
	}
	return [...]condition{ccGE: ccHS, ccLT: ccLO, ccGT: ccHI, ccLE: ccLS}[cc]
}
