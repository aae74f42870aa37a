package x86

// opcode indexes opcodes. Only the instructions that the compiler itself emits have a constant.
type opcode uint16

const (
	opNone opcode = iota
	opADD
	opOR
	opAND
	opSUB
	opXOR
	opCMP
	opMOV
	opTEST
	opXCHG
	opLEA
	opINC
	opDEC
	opNOT
	opNEG
	opMUL
	opDIV
	opIDIV
	opIMUL
	opROL
	opROR
	opSHL
	opSHR
	opSAR
	opMOVZB
	opMOVZW
	opMOVSB
	opMOVSW
	opMOVSL
	opBSR
	opTZCNT
	opXADD
	opCMPXCHG
	opBT
	opBSWAP
	opPUSH
	opPOP
	opCALL
	opJMP
	opRET
	opLEAVE
	opUD2
	opSYSCALL
	opCLTD
	opCQTO
	opMOVS
	opSTOS
	opMOVUPS
	opMOVSS
	opMOVSD
	opMOVAPS
	opMOVD
	opMOVQ
	opADDPS
	opADDPD
	opADDSS
	opADDSD
	opSUBPS
	opSUBPD
	opSUBSS
	opSUBSD
	opMULPS
	opMULPD
	opMULSS
	opMULSD
	opDIVPS
	opDIVPD
	opDIVSS
	opDIVSD
	opMINSS
	opMINSD
	opMAXSS
	opMAXSD
	opSQRTPS
	opSQRTPD
	opSQRTSS
	opSQRTSD
	opANDPS
	opXORPS
	opUCOMISS
	opUCOMISD
	opCVTSS2SD
	opCVTSD2SS
	opCVTSI2SS
	opCVTSI2SD
	opCVTTSS2SI
	opCVTTSD2SI
	opCVTSS2SI
	opCVTSD2SI
	opPMOVMSKB
	opPADDB
	opPADDW
	opPADDD
	opPADDQ
	opPSUBB
	opPSUBW
	opPSUBD
	opPSUBQ
	opPMULLW
	opPAND
	opPOR
	opPXOR
	opPCMPEQB
	opPUNPCKLBW
	opPSHUFD
	opPSHUFLW
	opPCMPEQW
	opPCMPEQD
	opPCMPGTB
	opPCMPGTW
	opPCMPGTD
	opPMULUDQ
	opPUNPCKLWD
	opPUNPCKLDQ
	opPUNPCKLQDQ
	opPUNPCKHBW
	opPUNPCKHWD
	opPUNPCKHDQ
	opPSRLW
	opPSRLD
	opPSRLQ
	opPSRAW
	opPSRAD
	opPSLLW
	opPSLLD
	opPSLLQ
	// opSET and opCMOV are each the first of sixteen, one for each condition.
	opSET
	opCMOV = opSET + opcode(len(conditionNames))
)

// opcodeInfo describes an instruction.
type opcodeInfo struct {
	// name is the AT&T name without a size suffix, and intel the other syntax's if that differs.
	name, intel string
	shape       shape
	// prefix is the mandatory prefix, and code the opcode bytes with the first highest.
	prefix uint8
	code   uint32
	// other is the opcode of a vector instruction's store, or of its shift by an immediate.
	other uint32
	// digit extends the opcode in the register field.
	digit      uint8
	sourceSize uint8
}

var opcodes = append(append(compilerOpcodes[:], conditionalOpcodes()...), assemblerOpcodes...)

func conditionalOpcodes() (infos []opcodeInfo) {
	for _, family := range []opcodeInfo{{name: "set", shape: shapeSet, code: 0x0F90}, {name: "cmov", shape: shapeToRegister, code: 0x0F40}} {
		for cc, name := range conditionNames {
			infos = append(infos, opcodeInfo{name: family.name + name, shape: family.shape, code: family.code + uint32(cc)})
		}
	}
	return infos
}

var compilerOpcodes = [opSET]opcodeInfo{
	opADD:        {name: "add", shape: shapeArithmetic, code: 0x00},
	opOR:         {name: "or", shape: shapeArithmetic, code: 0x08, digit: 1},
	opAND:        {name: "and", shape: shapeArithmetic, code: 0x20, digit: 4},
	opSUB:        {name: "sub", shape: shapeArithmetic, code: 0x28, digit: 5},
	opXOR:        {name: "xor", shape: shapeArithmetic, code: 0x30, digit: 6},
	opCMP:        {name: "cmp", shape: shapeArithmetic, code: 0x38, digit: 7},
	opMOV:        {name: "mov", shape: shapeMove, code: 0x88},
	opTEST:       {name: "test", shape: shapeTest, code: 0x84},
	opXCHG:       {name: "xchg", shape: shapeExchange, code: 0x86},
	opLEA:        {name: "lea", shape: shapeAddress, code: 0x8D},
	opINC:        {name: "inc", shape: shapeUnary, code: 0xFE},
	opDEC:        {name: "dec", shape: shapeUnary, code: 0xFE, digit: 1},
	opNOT:        {name: "not", shape: shapeUnary, code: 0xF6, digit: 2},
	opNEG:        {name: "neg", shape: shapeUnary, code: 0xF6, digit: 3},
	opMUL:        {name: "mul", shape: shapeUnary, code: 0xF6, digit: 4},
	opDIV:        {name: "div", shape: shapeUnary, code: 0xF6, digit: 6},
	opIDIV:       {name: "idiv", shape: shapeUnary, code: 0xF6, digit: 7},
	opIMUL:       {name: "imul", shape: shapeMultiply, code: 0x0FAF},
	opROL:        {name: "rol", shape: shapeShift, code: 0xC0},
	opROR:        {name: "ror", shape: shapeShift, code: 0xC0, digit: 1},
	opSHL:        {name: "shl", shape: shapeShift, code: 0xC0, digit: 4},
	opSHR:        {name: "shr", shape: shapeShift, code: 0xC0, digit: 5},
	opSAR:        {name: "sar", shape: shapeShift, code: 0xC0, digit: 7},
	opMOVZB:      {name: "movzb", shape: shapeExtend, code: 0x0FB6, sourceSize: 1, intel: "movzx"},
	opMOVZW:      {name: "movzw", shape: shapeExtend, code: 0x0FB7, sourceSize: 2, intel: "movzx"},
	opMOVSB:      {name: "movsb", shape: shapeExtend, code: 0x0FBE, sourceSize: 1, intel: "movsx"},
	opMOVSW:      {name: "movsw", shape: shapeExtend, code: 0x0FBF, sourceSize: 2, intel: "movsx"},
	opMOVSL:      {name: "movsl", shape: shapeExtend, code: 0x63, sourceSize: 4, intel: "movsxd"},
	opBSR:        {name: "bsr", shape: shapeToRegister, code: 0x0FBD},
	opTZCNT:      {name: "tzcnt", shape: shapeToRegister, prefix: 0xF3, code: 0x0FBC},
	opXADD:       {name: "xadd", shape: shapeFromRegister, code: 0x0FC0},
	opCMPXCHG:    {name: "cmpxchg", shape: shapeFromRegister, code: 0x0FB0},
	opBT:         {name: "bt", shape: shapeBitTest, code: 0x0FA3, digit: 4},
	opBSWAP:      {name: "bswap", shape: shapeByteSwap, code: 0x0FC8},
	opPUSH:       {name: "push", shape: shapeStack, code: 0x50},
	opPOP:        {name: "pop", shape: shapeStack, code: 0x58},
	opCALL:       {name: "call", shape: shapeTransfer, code: 0xE8, digit: 2},
	opJMP:        {name: "jmp", shape: shapeTransfer, code: 0xE9, digit: 4},
	opRET:        {name: "ret", shape: shapeReturn, code: 0xC3},
	opLEAVE:      {name: "leave", shape: shapeBare, code: 0xC9},
	opUD2:        {name: "ud2", shape: shapeBare, code: 0x0F0B},
	opSYSCALL:    {name: "syscall", shape: shapeBare, code: 0x0F05},
	opCLTD:       {name: "cltd", shape: shapeBare, code: 0x99, intel: "cdq"},
	opCQTO:       {name: "cqto", shape: shapeBare, code: 0x4899, intel: "cqo"},
	opMOVS:       {name: "movs", shape: shapeString, code: 0xA4},
	opSTOS:       {name: "stos", shape: shapeString, code: 0xAA},
	opMOVUPS:     {name: "movups", shape: shapeVectorMove, code: 0x0F10, other: 0x0F11},
	opMOVSS:      {name: "movss", shape: shapeVectorMove, prefix: 0xF3, code: 0x0F10, other: 0x0F11},
	opMOVSD:      {name: "movsd", shape: shapeVectorMove, prefix: 0xF2, code: 0x0F10, other: 0x0F11},
	opMOVAPS:     {name: "movaps", shape: shapeVectorMove, code: 0x0F28, other: 0x0F29},
	opMOVD:       {name: "movd", shape: shapeTransport, prefix: 0x66, code: 0x0F6E, other: 0x0F7E},
	opMOVQ:       {name: "movq", shape: shapeTransport, prefix: 0x66, code: 0x0F6E, other: 0x0F7E},
	opADDPS:      {name: "addps", shape: shapeVector, code: 0x0F58},
	opADDPD:      {name: "addpd", shape: shapeVector, prefix: 0x66, code: 0x0F58},
	opADDSS:      {name: "addss", shape: shapeVector, prefix: 0xF3, code: 0x0F58},
	opADDSD:      {name: "addsd", shape: shapeVector, prefix: 0xF2, code: 0x0F58},
	opSUBPS:      {name: "subps", shape: shapeVector, code: 0x0F5C},
	opSUBPD:      {name: "subpd", shape: shapeVector, prefix: 0x66, code: 0x0F5C},
	opSUBSS:      {name: "subss", shape: shapeVector, prefix: 0xF3, code: 0x0F5C},
	opSUBSD:      {name: "subsd", shape: shapeVector, prefix: 0xF2, code: 0x0F5C},
	opMULPS:      {name: "mulps", shape: shapeVector, code: 0x0F59},
	opMULPD:      {name: "mulpd", shape: shapeVector, prefix: 0x66, code: 0x0F59},
	opMULSS:      {name: "mulss", shape: shapeVector, prefix: 0xF3, code: 0x0F59},
	opMULSD:      {name: "mulsd", shape: shapeVector, prefix: 0xF2, code: 0x0F59},
	opDIVPS:      {name: "divps", shape: shapeVector, code: 0x0F5E},
	opDIVPD:      {name: "divpd", shape: shapeVector, prefix: 0x66, code: 0x0F5E},
	opDIVSS:      {name: "divss", shape: shapeVector, prefix: 0xF3, code: 0x0F5E},
	opDIVSD:      {name: "divsd", shape: shapeVector, prefix: 0xF2, code: 0x0F5E},
	opMINSS:      {name: "minss", shape: shapeVector, prefix: 0xF3, code: 0x0F5D},
	opMINSD:      {name: "minsd", shape: shapeVector, prefix: 0xF2, code: 0x0F5D},
	opMAXSS:      {name: "maxss", shape: shapeVector, prefix: 0xF3, code: 0x0F5F},
	opMAXSD:      {name: "maxsd", shape: shapeVector, prefix: 0xF2, code: 0x0F5F},
	opSQRTPS:     {name: "sqrtps", shape: shapeVector, code: 0x0F51},
	opSQRTPD:     {name: "sqrtpd", shape: shapeVector, prefix: 0x66, code: 0x0F51},
	opSQRTSS:     {name: "sqrtss", shape: shapeVector, prefix: 0xF3, code: 0x0F51},
	opSQRTSD:     {name: "sqrtsd", shape: shapeVector, prefix: 0xF2, code: 0x0F51},
	opANDPS:      {name: "andps", shape: shapeVector, code: 0x0F54},
	opXORPS:      {name: "xorps", shape: shapeVector, code: 0x0F57},
	opUCOMISS:    {name: "ucomiss", shape: shapeVector, code: 0x0F2E},
	opUCOMISD:    {name: "ucomisd", shape: shapeVector, prefix: 0x66, code: 0x0F2E},
	opCVTSS2SD:   {name: "cvtss2sd", shape: shapeVector, prefix: 0xF3, code: 0x0F5A},
	opCVTSD2SS:   {name: "cvtsd2ss", shape: shapeVector, prefix: 0xF2, code: 0x0F5A},
	opCVTSI2SS:   {name: "cvtsi2ss", shape: shapeFromInteger, prefix: 0xF3, code: 0x0F2A},
	opCVTSI2SD:   {name: "cvtsi2sd", shape: shapeFromInteger, prefix: 0xF2, code: 0x0F2A},
	opCVTTSS2SI:  {name: "cvttss2si", shape: shapeToInteger, prefix: 0xF3, code: 0x0F2C},
	opCVTTSD2SI:  {name: "cvttsd2si", shape: shapeToInteger, prefix: 0xF2, code: 0x0F2C},
	opCVTSS2SI:   {name: "cvtss2si", shape: shapeToInteger, prefix: 0xF3, code: 0x0F2D},
	opCVTSD2SI:   {name: "cvtsd2si", shape: shapeToInteger, prefix: 0xF2, code: 0x0F2D},
	opPMOVMSKB:   {name: "pmovmskb", shape: shapeMask, prefix: 0x66, code: 0x0FD7},
	opPADDB:      {name: "paddb", shape: shapeVector, prefix: 0x66, code: 0x0FFC},
	opPADDW:      {name: "paddw", shape: shapeVector, prefix: 0x66, code: 0x0FFD},
	opPADDD:      {name: "paddd", shape: shapeVector, prefix: 0x66, code: 0x0FFE},
	opPADDQ:      {name: "paddq", shape: shapeVector, prefix: 0x66, code: 0x0FD4},
	opPSUBB:      {name: "psubb", shape: shapeVector, prefix: 0x66, code: 0x0FF8},
	opPSUBW:      {name: "psubw", shape: shapeVector, prefix: 0x66, code: 0x0FF9},
	opPSUBD:      {name: "psubd", shape: shapeVector, prefix: 0x66, code: 0x0FFA},
	opPSUBQ:      {name: "psubq", shape: shapeVector, prefix: 0x66, code: 0x0FFB},
	opPMULLW:     {name: "pmullw", shape: shapeVector, prefix: 0x66, code: 0x0FD5},
	opPAND:       {name: "pand", shape: shapeVector, prefix: 0x66, code: 0x0FDB},
	opPOR:        {name: "por", shape: shapeVector, prefix: 0x66, code: 0x0FEB},
	opPXOR:       {name: "pxor", shape: shapeVector, prefix: 0x66, code: 0x0FEF},
	opPCMPEQB:    {name: "pcmpeqb", shape: shapeVector, prefix: 0x66, code: 0x0F74},
	opPUNPCKLBW:  {name: "punpcklbw", shape: shapeVector, prefix: 0x66, code: 0x0F60},
	opPSHUFD:     {name: "pshufd", shape: shapeVectorImm, prefix: 0x66, code: 0x0F70},
	opPSHUFLW:    {name: "pshuflw", shape: shapeVectorImm, prefix: 0xF2, code: 0x0F70},
	opPCMPEQW:    {name: "pcmpeqw", shape: shapeVector, prefix: 0x66, code: 0x0F75},
	opPCMPEQD:    {name: "pcmpeqd", shape: shapeVector, prefix: 0x66, code: 0x0F76},
	opPCMPGTB:    {name: "pcmpgtb", shape: shapeVector, prefix: 0x66, code: 0x0F64},
	opPCMPGTW:    {name: "pcmpgtw", shape: shapeVector, prefix: 0x66, code: 0x0F65},
	opPCMPGTD:    {name: "pcmpgtd", shape: shapeVector, prefix: 0x66, code: 0x0F66},
	opPMULUDQ:    {name: "pmuludq", shape: shapeVector, prefix: 0x66, code: 0x0FF4},
	opPUNPCKLWD:  {name: "punpcklwd", shape: shapeVector, prefix: 0x66, code: 0x0F61},
	opPUNPCKLDQ:  {name: "punpckldq", shape: shapeVector, prefix: 0x66, code: 0x0F62},
	opPUNPCKLQDQ: {name: "punpcklqdq", shape: shapeVector, prefix: 0x66, code: 0x0F6C},
	opPUNPCKHBW:  {name: "punpckhbw", shape: shapeVector, prefix: 0x66, code: 0x0F68},
	opPUNPCKHWD:  {name: "punpckhwd", shape: shapeVector, prefix: 0x66, code: 0x0F69},
	opPUNPCKHDQ:  {name: "punpckhdq", shape: shapeVector, prefix: 0x66, code: 0x0F6A},
	opPSRLW:      {name: "psrlw", shape: shapeVectorShift, prefix: 0x66, code: 0x0FD1, other: 0x0F71, digit: 2},
	opPSRLD:      {name: "psrld", shape: shapeVectorShift, prefix: 0x66, code: 0x0FD2, other: 0x0F72, digit: 2},
	opPSRLQ:      {name: "psrlq", shape: shapeVectorShift, prefix: 0x66, code: 0x0FD3, other: 0x0F73, digit: 2},
	opPSRAW:      {name: "psraw", shape: shapeVectorShift, prefix: 0x66, code: 0x0FE1, other: 0x0F71, digit: 4},
	opPSRAD:      {name: "psrad", shape: shapeVectorShift, prefix: 0x66, code: 0x0FE2, other: 0x0F72, digit: 4},
	opPSLLW:      {name: "psllw", shape: shapeVectorShift, prefix: 0x66, code: 0x0FF1, other: 0x0F71, digit: 6},
	opPSLLD:      {name: "pslld", shape: shapeVectorShift, prefix: 0x66, code: 0x0FF2, other: 0x0F72, digit: 6},
	opPSLLQ:      {name: "psllq", shape: shapeVectorShift, prefix: 0x66, code: 0x0FF3, other: 0x0F73, digit: 6},
}
