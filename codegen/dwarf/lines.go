package dwarf

import (
	"encoding/binary"

	"blaise/codegen/obj"
)

// The opcodes of a line program.
const (
	lineExtended    = 0
	lineCopy        = 1
	lineAdvancePC   = 2
	lineAdvanceLine = 3
	lineSetFile     = 4
	linePrologueEnd = 10

	lineEndSequence = 1
	lineSetAddress  = 2
)

// The special opcodes, which advance the address and the line in one byte.
const (
	lineBase   = -3
	lineRange  = 8
	opcodeBase = 13
)

// lineHeader has the instruction length and its count of operations, "rows are statements", the
// special opcodes' parameters, the operand count of each standard opcode, and no folders.
var lineHeader = []byte{1, 1, 1, lineBase & 0xff, lineRange, opcodeBase, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0}

func (w *writer) lineProgram(routines []Routine) {
	s := &w.sections[Lines]
	w.files = map[string]int64{}
	s.measured(func() {
		s.Data = le.AppendUint16(s.Data, version)
		s.measured(func() {
			s.Data = append(s.Data, lineHeader...)
			for _, routine := range routines {
				for _, row := range routine.Rows {
					if w.files[row.File] == 0 {
						w.files[row.File] = int64(len(w.files) + 1)
						// No folder, date or size.
						s.Data = append(appendString(s.Data, row.File), 0, 0, 0)
					}
				}
			}
			s.Data = append(s.Data, 0)
		})
		for i := range routines {
			w.sequence(s, &routines[i])
		}
	})
}

func (w *writer) sequence(s *Section, routine *Routine) {
	s.Data = append(s.Data, lineExtended, 1+addressSize, lineSetAddress)
	s.address(obj.Absolute64, routine.Symbol, 0)
	b, previous := s.Data, Row{Line: 1}
	for _, row := range routine.Rows {
		if row.File != previous.File {
			b = binary.AppendUvarint(append(b, lineSetFile), uint64(w.files[row.File]))
		}
		if row.EndsPrologue {
			b = append(b, linePrologueEnd)
		}
		bytes, lines := int64(row.Offset-previous.Offset), int64(row.Line)-int64(previous.Line)
		if special := opcodeBase + lineRange*bytes + lines - lineBase; lines >= lineBase && lines < lineBase+lineRange && special <= 0xff {
			b = append(b, byte(special))
		} else {
			b = binary.AppendUvarint(append(b, lineAdvancePC), uint64(bytes))
			b = append(appendSigned(append(b, lineAdvanceLine), lines), lineCopy)
		}
		previous = row
	}
	b = binary.AppendUvarint(append(b, lineAdvancePC), uint64(routine.Size-int64(previous.Offset)))
	s.Data = append(b, lineExtended, 1, lineEndSequence)
}
