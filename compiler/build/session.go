package build

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"

	"blaise/compiler/diag"
	"blaise/compiler/iface"
	"blaise/compiler/sema"
	"blaise/compiler/source"
	"blaise/compiler/syntax"
	"blaise/gen/ast"
)

// Session checks one file at a time for an editor, and remembers the interfaces of the units that
// it has loaded. Paths are absolute, or start with LibraryFolder.
type Session struct {
	Options

	lock       sync.Mutex
	interfaces map[place]remembered
}

// remembered is a unit's interface, and what it was made from.
type remembered struct {
	file    *iface.File
	unsaved []byte
	saved   os.FileInfo
}

// Analysis is what is known about one file.
type Analysis struct {
	// Tree is nil if the file cannot be read.
	Tree        *ast.Module
	Index       sema.Index
	Diagnostics diag.List
	// Files has the file itself, and those that it includes or embeds.
	Files []string
}

// Analyse checks a file as far as its errors allow. It compiles nothing, and uses no cache.
func (s *Session) Analyse(path string) *Analysis {
	p := newProgram(Diagnostics, s.Options)
	p.session = s
	main := place{fromSource, path}
	if filepath.Dir(path) == LibraryFolder {
		main.origin = fromLibrary
	}
	p.loadFrom(main)
	u := p.main
	analysis := &Analysis{Tree: u.tree, Files: u.files()}
	if u.File != nil {
		guard(&u.diags, u.path, func(phase *string) error {
			*phase = "checking"
			p.index(u, &analysis.Index)
			return nil
		})
	}
	analysis.Diagnostics = u.diags
	return analysis
}

func (p *program) index(u *unit, index *sema.Index) {
	for _, link := range append([]use{{name: u.tree.Name, unit: u}}, u.uses...) {
		if link.unit != nil {
			index.References = append(index.References, sema.Reference{
				Span: link.name.Span(), Declaration: link.unit.Heading.Name.Span(), Detail: "unit " + link.unit.Name().String(), IsUnit: true,
			})
		}
	}
	var importer iface.Importer
	var found diag.List
	config := p.config(u, &importer)
	config.Index = index
	sema.Check(u.tree, config, &found)
	if !u.damage.Total {
		p.keepDiagnostics(u, &found)
	}
}

// load gives a unit its .bif, whatever its syntax errors. Only the file being analysed keeps its diagnostics.
func (s *Session) load(p *program, u *unit) (err error) {
	now := remembered{unsaved: s.Unsaved[u.path]}
	if now.unsaved == nil && u.origin == fromSource {
		if now.saved, err = os.Stat(u.path); err != nil {
			return err
		}
	}
	s.lock.Lock()
	before := s.interfaces[u.place]
	s.lock.Unlock()
	if u != p.main && before.file != nil && before.isFrom(now) {
		u.File = before.file
		return nil
	}
	if u.text = now.unsaved; now.saved != nil {
		if u.text, err = source.ReadFile(u.path); err != nil {
			return err
		}
	}
	if err := p.parse(u); err != nil {
		return err
	}
	if u == p.main {
		return u.describe()
	}
	u.diags, u.damage = diag.List{}, syntax.Damage{}
	// An included file may change unseen, so a unit that has one is read each time.
	if err := u.describe(); err != nil || len(u.includes) > 0 {
		return err
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.interfaces == nil {
		s.interfaces = map[place]remembered{}
	}
	now.file = u.File
	s.interfaces[u.place] = now
	return nil
}

func (r remembered) isFrom(now remembered) bool {
	if r.saved == nil || now.saved == nil {
		return r.saved == now.saved && bytes.Equal(r.unsaved, now.unsaved)
	}
	return r.saved.Size() == now.saved.Size() && r.saved.ModTime().Equal(now.saved.ModTime())
}

// Units lists the names that a uses clause of the file at path can have.
func (s *Session) Units(path string) []string {
	var f finder
	for _, folder := range append([]string{filepath.Dir(path)}, s.UnitPaths...) {
		f.addFolder(folder)
	}
	return f.candidates()
}
