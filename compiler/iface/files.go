package iface

import (
	"path/filepath"
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/wire"
)

// FileTable numbers a unit's source files, so that stored positions do not depend on its folder.
type FileTable struct {
	// ids starts with the zero id, and then the unit's own file.
	ids []source.FileID
}

// NewFileTable starts a table for the unit at path.
func NewFileTable(path string) *FileTable {
	return &FileTable{[]source.FileID{0, source.FileFor(path)}}
}

// WritePos writes a position, adding its file to the table.
func (t *FileTable) WritePos(w *wire.Writer, pos source.Pos) {
	index := slices.Index(t.ids, pos.File())
	if index < 0 {
		index, t.ids = len(t.ids), append(t.ids, pos.File())
	}
	w.Uint(uint64(index))
	w.Uint(uint64(pos.Line()))
	w.Uint(uint64(pos.Column()))
}

// ReadPos reads what WritePos wrote.
func (t *FileTable) ReadPos(r *wire.Reader) source.Pos {
	index := r.Uint()
	if index >= uint64(len(t.ids)) {
		r.Fail()
		return 0
	}
	return source.MakePos(t.ids[index], int(r.Uint()), int(r.Uint()))
}

// Write writes the table, once all positions have been written.
func (t *FileTable) Write(w *wire.Writer) {
	folder := filepath.Dir(t.ids[1].Path())
	w.Count(len(t.ids) - 1)
	for _, id := range t.ids[1:] {
		w.Text(Relative(folder, id.Path()))
	}
}

// ReadFileTable reads the table of a unit whose source is, or would be, in folder.
func ReadFileTable(r *wire.Reader, folder string) *FileTable {
	t := &FileTable{make([]source.FileID, 1+r.Count())}
	for i := range t.ids[1:] {
		t.ids[i+1] = source.FileFor(Resolve(folder, r.Text()))
	}
	return t
}

// Relative spells a path from a folder, if it can be.
func Relative(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil {
		return relative
	}
	return path
}

// Resolve undoes Relative.
func Resolve(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}
