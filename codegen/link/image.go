package link

import (
	"blaise/codegen/elf"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// imageName is the symbol through which the runtime learns about the program. docs/runtime.md
// gives its layout.
const imageName = "blaise.image"

// The image's flags.
const (
	imageDynamic = 1 << iota
	imageThreaded
	imageLeakReport
	imageLibrary
)

const (
	// runtimeThreadSize is the runtime's own part of the thread block, before the thread variables.
	runtimeThreadSize = 1024
	threadBlockAlign  = 64
)

// trace locates the trace table. The zero value is a program without one.
type trace struct {
	text, table, frameIndex ref
	routineCount            int
}

// fillImage lays out the thread variables, and describes the program to its runtime.
func (g *graph) fillImage(trace trace) {
	blockSize, initial := g.layOutThreadBlock()
	var initialRef, table ref
	if initial.Size > 0 {
		initialRef = g.add(initial)
	}
	routines := g.unitRoutines()
	if len(routines) > 0 {
		table = g.addPointers("blaise.units", routines...)
	}

	image := g.nodes[g.image].Symbol
	appendInteger(image, g.imageFlags())
	appendInteger(image, uint64(len(routines)/2))
	appendPointer(image, table)
	appendInteger(image, blockSize)
	appendInteger(image, uint64(initial.Size))
	appendPointer(image, initialRef)
	appendPointer(image, trace.text)
	appendInteger(image, uint64(trace.routineCount))
	appendPointer(image, trace.table)
	appendPointer(image, trace.frameIndex)
}

func (g *graph) imageFlags() (flags uint64) {
	for flag, set := range map[uint64]bool{
		imageDynamic: g.dynamic, imageThreaded: g.threaded, imageLeakReport: g.LeakReport, imageLibrary: g.product == cObject,
	} {
		if set {
			flags |= flag
		}
	}
	return flags
}

// layOutThreadBlock puts the variables that have an initial value first, so that the image which
// each new thread copies is short.
func (g *graph) layOutThreadBlock() (size uint64, initial obj.Symbol) {
	initial = obj.Symbol{Name: "blaise.threadimage", Kind: ir.ReadOnly, Align: 8}
	block := elf.Section{Size: runtimeThreadSize}
	for _, zero := range [...]bool{false, true} {
		for r := range g.nodes {
			n := &g.nodes[r]
			if !n.live || n.Kind != ir.ThreadLocal || n.IsZero() != zero || !n.IsDefined() {
				continue
			}
			n.offset = block.Reserve(uint64(n.Size), uint64(n.Align))
			if zero {
				continue
			}
			start := n.offset - runtimeThreadSize
			initial.Size = int64(block.Size - runtimeThreadSize)
			initial.Data = append(initial.Data, make([]byte, int(initial.Size)-len(initial.Data))...)
			copy(initial.Data[start:], n.Data)
			for _, reloc := range n.Relocs {
				reloc.Offset += uint32(start)
				reloc.Target = g.definitionOf(n.base+reloc.Target, ref(r))
				initial.Relocs = append(initial.Relocs, reloc)
			}
		}
	}
	if block.Size > obj.MaxStaticData {
		g.fault("the thread variables take %d bytes, and the limit is 2 GiB", block.Size)
	}
	return elf.AlignUp(block.Size, threadBlockAlign), initial
}
