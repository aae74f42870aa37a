package iface

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/wire"
	"blaise/gen/ast"
	"blaise/gen/bif"
)

// Write returns the .bif of the module that was parsed from path. A program's has only its heading.
// Nothing else may use the tree meanwhile.
func Write(m *ast.Module, path string, version Version) []byte {
	var trees, heading, catalogue, payload wire.Writer
	files := NewFileTable(path)

	bare := *m
	bare.Interface, bare.Implementation = usesOnly(m.Interface), usesOnly(m.Implementation)
	bare.Initialization, bare.Finalization = emptied(m.Initialization), emptied(m.Finalization)
	bif.EncodeModule(&trees, &bare)
	files.writeChunk(&heading, trees.Finish())

	public := sha256.New()
	entries := selectEntries(m)
	catalogue.Count(len(entries))
	for _, e := range entries {
		encode := func() { bif.EncodeDecl(&trees, e.decl) }
		if e.keys[0].space == bodySpace {
			encode()
		} else {
			withoutBodies(e.decl, encode)
		}
		chunk := trees.Finish()
		if e.keys[0].space == publicSpace {
			public.Write(chunk.Shape)
		}
		files.writeChunk(&catalogue, chunk)
		writeKeys(&catalogue, e.keys)
	}

	files.Write(&payload)
	payload.Bytes(heading.Finish().Shape)
	payload.Bytes(public.Sum(nil))
	payload.Bytes(catalogue.Finish().Shape)
	rest := payload.Finish().Shape
	start := fmt.Appendf(nil, "%s %s %s\n", magic, version.Format, version.Compiler)
	return slices.Concat(binary.LittleEndian.AppendUint32(start, checksum(rest)), rest)
}

func usesOnly(section *ast.Section) *ast.Section {
	if section == nil {
		return nil
	}
	bare := *section
	bare.Decls = nil
	return &bare
}

func emptied(body *ast.Body) *ast.Body {
	if body == nil {
		return nil
	}
	return new(ast.Body)
}

func writeKeys(w *wire.Writer, keys []key) {
	w.Count(len(keys))
	for _, k := range keys {
		w.Tag(uint8(k.space))
		w.Name(k.owner)
		w.Name(k.name)
	}
}

func readKeys(r *wire.Reader) []key {
	keys := make([]key, r.Count())
	for i := range keys {
		keys[i] = key{space(r.Tag(int(spaceCount))), r.Name(), r.Name()}
	}
	return keys
}

func (t *FileTable) writeChunk(w *wire.Writer, c wire.Chunk) {
	w.Bytes(c.Shape)
	w.Bytes(c.Positions)
	w.Count(len(c.Origins))
	for _, origin := range c.Origins {
		t.WritePos(w, source.MakePos(origin.File, origin.Line, 0))
	}
}

func (t *FileTable) readChunk(r *wire.Reader) wire.Chunk {
	c := wire.Chunk{Shape: r.Bytes(), Positions: r.Bytes(), Origins: make([]wire.Origin, r.Count())}
	for i := range c.Origins {
		pos := t.ReadPos(r)
		c.Origins[i] = wire.Origin{File: pos.File(), Line: pos.Line()}
	}
	return c
}
