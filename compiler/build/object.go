package build

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"blaise/codegen/obj"
	"blaise/compiler/cache"
	"blaise/compiler/diag"
	"blaise/compiler/iface"
	"blaise/compiler/source"
	"blaise/compiler/wire"
)

// An object has these sections beside its code. A cache entry is just such an object.
const (
	interfaceSection = ".blaise.bif"
	recordSection    = ".blaise.record"
)

// object is a compiled unit, and the record of what it was made from.
type object struct {
	data []byte
	file *obj.File

	key      cache.Key
	flags    Flags
	includes []include
	needs    []iface.Need
	warnings []*diag.Diagnostic
}

// include is a file that a directive reads. The path starts from the unit's folder, and the sum is
// zero if there was no such file.
type include struct {
	path string
	sum  [sha256.Size]byte
}

// keyOf hashes all that decides a unit's object, but for the files and units that its text names.
func (p *program) keyOf(u *unit, reached stage) cache.Key {
	name := filepath.Base(u.path)
	var defines []string
	if u.origin != fromLibrary {
		defines = p.Defines
		if p.DebugInfo {
			name, _ = filepath.Abs(u.path)
		}
	}
	h := sha256.New()
	fmt.Fprintf(h, "%s %s %d %v %t %d %q %q\n", Version(), p.Arch, reached, p.Flags, p.exportsToC(u), u.origin, name, defines)
	h.Write(u.sum[:])
	return cache.Key(h.Sum(nil))
}

// openObject checks all of an object. Its positions will lie in files of the given folder.
func openObject(data []byte, folder string) (*object, *iface.File, error) {
	file, err := obj.Open(data)
	if err != nil {
		return nil, nil, err
	}
	stored, err := file.Section(interfaceSection)
	if err != nil {
		return nil, nil, err
	}
	bif, err := iface.Open(stored, folder, Version())
	if err != nil {
		return nil, nil, err
	}
	record, err := file.Section(recordSection)
	if err != nil {
		return nil, nil, err
	}
	o := &object{data: data, file: file}
	if err := o.readRecord(wire.NewReader(record), folder); err != nil {
		return nil, nil, err
	}
	if err := file.Verify(); err != nil {
		return nil, nil, err
	}
	return o, bif, nil
}

// OpenInterface opens a .bif, or the one inside an object.
func OpenInterface(data []byte) (*iface.File, error) {
	if !bytes.HasPrefix(data, []byte("\x7fELF")) {
		return iface.Open(data, ".", Version())
	}
	_, file, err := openObject(data, ".")
	return file, err
}

func isForeignObject(path string) bool {
	data, _ := os.ReadFile(path)
	_, err := obj.Open(data)
	return errors.Is(err, obj.ErrNotObject)
}

// record encodes what readRecord reads, for the unit at path.
func (o *object) record(path string) []byte {
	var w, warnings wire.Writer
	w.Bytes(o.key[:])
	for _, flag := range o.flags.each() {
		w.Bool(*flag)
	}
	w.Count(len(o.includes))
	for _, file := range o.includes {
		w.Text(file.path)
		w.Bytes(file.sum[:])
	}
	iface.WriteNeeds(&w, o.needs)

	files := iface.NewFileTable(path)
	writeNote := func(note diag.Note) {
		files.WritePos(&warnings, note.Span.Start)
		files.WritePos(&warnings, note.Span.End)
		warnings.Text(note.Message)
	}
	warnings.Count(len(o.warnings))
	for _, d := range o.warnings {
		writeNote(diag.Note{Span: d.Span, Message: d.Message})
		warnings.Count(len(d.Notes))
		for _, note := range d.Notes {
			writeNote(note)
		}
	}
	files.Write(&w)
	return slices.Concat(w.Finish().Shape, warnings.Finish().Shape)
}

func (o *object) readRecord(r *wire.Reader, folder string) error {
	copy(o.key[:], r.Bytes())
	for _, flag := range o.flags.each() {
		*flag = r.Bool()
	}
	o.includes = make([]include, r.Count())
	for i := range o.includes {
		o.includes[i].path = r.Text()
		copy(o.includes[i].sum[:], r.Bytes())
	}
	o.needs = iface.ReadNeeds(r)

	files := iface.ReadFileTable(r, folder)
	readNote := func() diag.Note {
		return diag.Note{Span: source.Span{Start: files.ReadPos(r), End: files.ReadPos(r)}, Message: r.Text()}
	}
	for range r.Count() {
		headline := readNote()
		d := &diag.Diagnostic{Severity: diag.Warning, Span: headline.Span, Message: headline.Message}
		for range r.Count() {
			d.Notes = append(d.Notes, readNote())
		}
		o.warnings = append(o.warnings, d)
	}
	return r.Err()
}

func (f *Flags) each() []*bool { return []*bool{&f.NoOptimise, &f.NoChecks, &f.DebugInfo} }
