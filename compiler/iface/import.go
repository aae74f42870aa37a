package iface

import (
	"fmt"
	"slices"

	"blaise/compiler/sema"
	"blaise/compiler/source"
	"blaise/compiler/wire"
	"blaise/gen/ast"
	"blaise/gen/bif"
)

// Unit is a .bif in its place in a program.
type Unit struct {
	*File
	LinkName string
	// Builtin says that the unit changes only with the compiler, so that nothing need depend on it.
	Builtin bool
	// Public and Private are the units of the two uses clauses; one that cannot be had is nil.
	Public, Private []*Unit
}

// Uses returns Private or Public.
func (u *Unit) Uses(private bool) []*Unit {
	if private {
		return u.Private
	}
	return u.Public
}

// Importer decodes declarations for one compilation, and notes what that depends on. The zero
// Importer is ready to use, by one goroutine at a time.
type Importer struct {
	arena  ast.Arena
	reader wire.Reader
	views  map[*Unit]*view
	err    error
}

// Import returns the compilation's one view of a unit, or nil for nil.
func (im *Importer) Import(u *Unit) sema.Import {
	if u == nil {
		return nil
	}
	return im.view(u)
}

// Use makes the compilation depend on all of a unit's interface. Of any other unit it depends only
// on the names that it looks up.
func (im *Importer) Use(u *Unit) {
	if u != nil {
		im.view(u).parts |= interfacePart
	}
}

func (im *Importer) view(u *Unit) *view {
	v := im.views[u]
	if v == nil {
		if im.views == nil {
			im.views = map[*Unit]*view{}
		}
		v = &view{importer: im, unit: u, asked: map[key]bool{}}
		im.views[u] = v
	}
	return v
}

// Err reports a stored declaration that could not be decoded, and was therefore left out.
func (im *Importer) Err() error { return im.err }

type view struct {
	importer *Importer
	unit     *Unit
	decoded  []ast.Decl
	// The rest is what has been asked for.
	parts parts
	asked map[key]bool
}

func (v *view) Name() source.Name { return v.unit.Name() }
func (v *view) LinkName() string  { return v.unit.LinkName }

func (v *view) Uses(private bool) []sema.Import {
	v.parts |= usesPart(private)
	used := v.unit.Uses(private)
	views := make([]sema.Import, len(used))
	for i, u := range used {
		views[i] = v.importer.Import(u)
	}
	return views
}

func (v *view) HasInitialization() bool {
	v.parts |= initializationPart
	return v.unit.hasInitialization()
}

func (v *view) Names() []source.Name {
	v.parts |= interfacePart
	return slices.Clone(v.unit.catalogue().names)
}

func (v *view) Lookup(name source.Name, private bool) []ast.Decl {
	if private {
		return find[ast.Decl](v, key{space: privateSpace, name: name.Key()})
	}
	return find[ast.Decl](v, key{space: publicSpace, name: name.Key()})
}

func (v *view) Bodies(owner, name source.Name) []*ast.RoutineDecl {
	return find[*ast.RoutineDecl](v, key{bodySpace, owner.Key(), name.Key()})
}

func find[D ast.Decl](v *view, k key) []D {
	if !v.unit.Builtin && (k.space != publicSpace || v.parts&interfacePart == 0) {
		v.asked[k] = true
	}
	c := v.unit.catalogue()
	v.fail(c.err)
	var found []D
	for _, number := range c.index[k] {
		if decl, ok := v.decode(c, number).(D); ok {
			found = append(found, decl)
		} else {
			v.fail(wire.ErrDamaged)
		}
	}
	return found
}

func (v *view) decode(c *catalogue, number int) ast.Decl {
	if v.decoded == nil {
		v.decoded = make([]ast.Decl, len(c.chunks))
	}
	if v.decoded[number] == nil {
		r := &v.importer.reader
		r.Reset(c.chunks[number])
		if decl := bif.DecodeDecl(r, &v.importer.arena, false); r.Err() == nil {
			v.decoded[number] = decl
		}
	}
	return v.decoded[number]
}

func (v *view) fail(err error) {
	if err != nil && v.importer.err == nil {
		v.importer.err = fmt.Errorf("cannot read the interface of unit %s: %w", v.Name(), err)
	}
}
