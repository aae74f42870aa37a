package iface

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"blaise/compiler/outline"
	"blaise/compiler/source"
	"blaise/compiler/wire"
	"blaise/gen/ast"
	"blaise/gen/bif"
)

// ErrNotInterface is the error for bytes that do not start like a .bif.
var ErrNotInterface = errors.New("it is not a Blaise interface")

// File is an open .bif. It is safe for concurrent use.
type File struct {
	// Heading is the module with no declarations and no statements. It must not be changed.
	Heading *ast.Module
	// Data is the bytes that were opened.
	Data []byte

	version   Version
	public    Fingerprint
	catalogue func() *catalogue
}

type catalogue struct {
	chunks []wire.Chunk
	spaces []space
	// index lists chunks by their folded keys.
	index map[key][]int
	// names lists what the interface introduces, as it is spelt.
	names []source.Name
	err   error
}

// Open checks a .bif and reads its heading. Positions will lie in files of the given folder.
func Open(data []byte, folder string, version Version) (*File, error) {
	line, rest, _ := bytes.Cut(data, []byte("\n"))
	words := strings.SplitN(string(line), " ", 3)
	if len(words) != 3 || words[0] != magic || len(rest) < 4 {
		return nil, ErrNotInterface
	}
	if found := (Version{words[1], words[2]}); found != version {
		return nil, &VersionError{found, version}
	}
	if binary.LittleEndian.Uint32(rest) != checksum(rest[4:]) {
		return nil, wire.ErrDamaged
	}
	r := wire.NewReader(rest[4:])
	files := ReadFileTable(r, folder)
	heading, public, entries := wire.NewReader(r.Bytes()), r.Bytes(), r.Bytes()
	var tree wire.Reader
	tree.Reset(files.readChunk(heading))
	f := &File{Heading: bif.DecodeModule(&tree, new(ast.Arena)), Data: data, version: version}
	if r.Err() != nil || heading.Err() != nil || tree.Err() != nil || len(public) != len(f.public) {
		return nil, wire.ErrDamaged
	}
	f.public = Fingerprint(public)
	f.catalogue = sync.OnceValue(func() *catalogue { return readCatalogue(wire.NewReader(entries), files) })
	return f, nil
}

func readCatalogue(r *wire.Reader, files *FileTable) *catalogue {
	c := &catalogue{index: map[key][]int{}}
	for number := range r.Count() {
		chunk, keys := files.readChunk(r), readKeys(r)
		if len(keys) == 0 {
			r.Fail()
			break
		}
		c.chunks, c.spaces = append(c.chunks, chunk), append(c.spaces, keys[0].space)
		for _, k := range keys {
			others := c.index[k.folded()]
			if len(others) == 0 && k.space == publicSpace {
				c.names = append(c.names, k.name)
			}
			if len(others) == 0 || others[len(others)-1] != number {
				c.index[k.folded()] = append(others, number)
			}
		}
	}
	if err := r.Err(); err != nil {
		return &catalogue{err: err}
	}
	return c
}

// Name returns the module's name.
func (f *File) Name() source.Name { return f.Heading.Name.Name }

func (f *File) hasInitialization() bool {
	return f.Heading.Initialization != nil || f.Heading.Finalization != nil
}

// UsesClause returns the units named by the interface or, if private, by the implementation.
func (f *File) UsesClause(private bool) []*ast.Ident {
	if private {
		return f.Heading.Implementation.Uses
	}
	if f.Heading.Interface == nil {
		return nil
	}
	return f.Heading.Interface.Uses
}

// Dump prints everything that is stored.
func (f *File) Dump(out io.Writer) error {
	if _, err := fmt.Fprintf(out, "%s %s\nfingerprint %x\n", magic, f.version, f.public); err != nil {
		return err
	}
	w := outline.NewWriter(out)
	ast.Dump(w, "", f.Heading)
	c := f.catalogue()
	var r wire.Reader
	for number, chunk := range c.chunks {
		r.Reset(chunk)
		decl := bif.DecodeDecl(&r, new(ast.Arena), false)
		if err := r.Err(); err != nil {
			return err
		}
		ast.Dump(w, spaceNames[c.spaces[number]], decl)
	}
	return errors.Join(c.err, w.Flush())
}
