package link

import (
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// Call frame instructions and pointer encodings, from DWARF and the Linux Standard Base.
const (
	cfaUndefined = 0x07
	cfaDefine    = 0x0c
	cfaSaved     = 0x80

	encodingUnsigned32     = 0x03
	encodingPCRelative32   = 0x1b
	encodingDataRelative32 = 0x3b
)

// addFrames makes .eh_frame and its index, with which debuggers, profilers and the report of a fault walk
// the stack. Exceptions do not use them. It returns the index, if there is one.
func (l *layout) addFrames() (index ref) {
	m := l.machine()
	const typicalEntrySize = 48
	frames := obj.Symbol{
		Name: "blaise.frames", Kind: ir.ReadOnly, Align: 8,
		Data: make([]byte, 0, typicalEntrySize*(len(l.routines)+1)), Relocs: make([]obj.Reloc, 0, len(l.routines)),
	}
	common := []byte{0, 0, 0, 0, 1, 'z', 'R', 0, 1, obj.FrameDataAlign & 0x7f, m.returnRegister, 1, encodingPCRelative32}
	frames.Data = appendFrameEntry(frames.Data, common, m.entryFrame)

	for _, r := range l.routines {
		instructions := l.nodes[r].Notes().Frame
		if r == l.start {
			instructions = []byte{cfaUndefined, m.returnRegister}
		}
		// The distance to the common entry, the routine's address and size, and no augmentation.
		var head [13]byte
		at := uint32(len(frames.Data))
		putRecord(head[:], at+4, 0, uint32(l.nodes[r].Size))
		frames.Data = appendFrameEntry(frames.Data, head[:], instructions)
		frames.Relocs = append(frames.Relocs, obj.Reloc{Offset: at + frameAddressOffset, Kind: obj.Relative32, Target: r})
	}
	// A C linker ends the section and indexes it itself.
	if l.product == cObject {
		l.place(l.add(frames), framesArea)
		return 0
	}
	frames.Data = le.AppendUint32(frames.Data, 0)
	r := l.add(frames)
	l.place(r, framesArea)
	index = l.add(frameIndex(r, frames.Relocs))
	l.place(index, frameIndexArea)
	return index
}

const frameAddressOffset = 8

func appendFrameEntry(b, head, instructions []byte) []byte {
	start := len(b)
	b = append(b, 0, 0, 0, 0)
	b = padTo(append(append(b, head...), instructions...), 8)
	le.PutUint32(b[start:], uint32(len(b)-start-4))
	return b
}

// frameIndex makes .eh_frame_hdr. Its table counts from its own start, hence the addends.
func frameIndex(frames ref, addresses []obj.Reloc) obj.Symbol {
	const headSize, entrySize = 12, 8
	index := obj.Symbol{
		Name: "blaise.frameindex", Kind: ir.ReadOnly, Align: 4,
		Data: make([]byte, headSize+entrySize*len(addresses)), Relocs: make([]obj.Reloc, 0, 1+2*len(addresses)),
	}
	copy(index.Data, []byte{1, encodingPCRelative32, encodingUnsigned32, encodingDataRelative32})
	le.PutUint32(index.Data[8:], uint32(len(addresses)))
	index.Relocs = append(index.Relocs, obj.Reloc{Offset: 4, Kind: obj.Relative32, Target: frames})
	for i, address := range addresses {
		at := uint32(headSize + entrySize*i)
		index.Relocs = append(index.Relocs,
			obj.Reloc{Offset: at, Kind: obj.Relative32, Target: address.Target, Addend: int64(at)},
			obj.Reloc{Offset: at + 4, Kind: obj.Relative32, Target: frames, Addend: int64(at + 4 + address.Offset - frameAddressOffset)})
	}
	return index
}
