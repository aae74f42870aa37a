package iface

import (
	"slices"

	"blaise/compiler/source"
	"blaise/gen/ast"
)

// entry is a declaration to store, with the keys that find it.
type entry struct {
	decl ast.Decl
	keys []key
}

// selection works out what a unit's importers may need, from its tree alone.
type selection struct {
	arena    ast.Arena
	unitName source.Name
	public   []ast.Decl
	private  []ast.Decl
	// privateByName indexes private, and stored marks those that have been reached.
	privateByName map[source.Name][]int
	stored        []bool
	// bodies lists the routines that have one, by their outermost owner or else their own name.
	bodies  map[source.Name][]*ast.RoutineDecl
	hints   map[key]hint
	reached map[source.Name]bool
	queue   []source.Name
	chosen  []entry
}

// selectEntries returns the interface's declarations, and the bodies and private declarations that
// can be reached from them.
func selectEntries(m *ast.Module) []entry {
	if m.Interface == nil {
		return nil
	}
	s := &selection{
		unitName: m.Name.Name, privateByName: map[source.Name][]int{}, bodies: map[source.Name][]*ast.RoutineDecl{},
		hints: map[key]hint{}, reached: map[source.Name]bool{},
	}
	for _, decl := range slices.Concat(m.Interface.Decls, m.Implementation.Decls) {
		s.collectBodies(decl, nil, false)
	}
	s.sortOut(m.Interface.Decls, m.Implementation.Decls)
	for _, decl := range s.public {
		s.store(decl, publicSpace)
	}
	for _, decl := range s.public {
		s.storeBodies(decl)
	}
	for i := 0; i < len(s.queue); i++ {
		for _, index := range s.privateByName[s.queue[i]] {
			if decl := s.private[index]; !s.stored[index] {
				s.stored[index] = true
				s.reachFrom(decl)
				s.storeBodies(decl)
			}
		}
	}
	for index, decl := range s.private {
		if s.stored[index] {
			s.store(decl, privateSpace)
		}
	}
	return s.chosen
}

// sortOut fills public and private. A routine that only completes a heading of the interface is neither.
func (s *selection) sortOut(public, private []ast.Decl) {
	// surplus counts, for each name, the implementation's routines beyond those that the interface awaits.
	surplus := map[source.Name]int{}
	for _, decl := range public {
		if r, ok := decl.(*ast.RoutineDecl); ok && r.Body == nil && r.External == nil {
			surplus[r.Name.Name.Key()]--
		}
	}
	for _, decl := range private {
		if r, ok := decl.(*ast.RoutineDecl); ok && len(r.Owners) == 0 && (r.Body != nil || r.External != nil) {
			surplus[r.Name.Name.Key()]++
		}
	}
	s.public = public
	for _, decl := range private {
		if r, ok := decl.(*ast.RoutineDecl); ok && (len(r.Owners) > 0 || surplus[r.Name.Name.Key()] <= 0) {
			continue
		}
		for _, name := range introduced(decl) {
			s.privateByName[name.Key()] = append(s.privateByName[name.Key()], len(s.private))
		}
		s.private = append(s.private, decl)
	}
	s.stored = make([]bool, len(s.private))
}

// collectBodies notes the bodies and hints in a declaration that stands inside the given types.
func (s *selection) collectBodies(decl ast.Decl, around []*ast.TypeDecl, static bool) {
	switch decl := decl.(type) {
	case *ast.TypeDecl:
		for _, member := range members(decl) {
			s.collectBodies(member.Decl, append(around, decl), member.Static)
		}
	case *ast.RoutineDecl:
		k := bodyKey(decl)
		if len(around) > 0 {
			k.owner = around[0].Name.Name.Key()
		}
		if h := hintOf(decl); h != 0 {
			s.hints[k] |= h
		}
		if decl.Body == nil {
			return
		}
		if len(around) > 0 {
			decl = s.outOfLine(decl, around, static)
		}
		top := k.owner
		if top.IsZero() {
			top = k.name
		}
		s.bodies[top] = append(s.bodies[top], decl)
	}
}

// outOfLine rewrites a method that stands inside its type. The new nodes take the position of its
// name, so that it can move away from the start of the type without changing.
func (s *selection) outOfLine(method *ast.RoutineDecl, around []*ast.TypeDecl, static bool) *ast.RoutineDecl {
	moved, at := *method, method.Name.Span()
	moved.Static = method.Static || static
	moved.Owners = make([]*ast.Qualifier, len(around))
	for i, owner := range around {
		var params []*ast.TypeParam
		for _, param := range owner.TypeParams {
			params = append(params, s.arena.NewTypeParam(at, s.arena.NewIdent(at, param.Name.Name), false, false, false, nil))
		}
		moved.Owners[i] = s.arena.NewQualifier(at, s.arena.NewIdent(at, owner.Name.Name), params)
	}
	return &moved
}

func (s *selection) store(decl ast.Decl, in space) {
	var keys []key
	for _, name := range introduced(decl) {
		keys = append(keys, key{space: in, name: name})
	}
	s.chosen = append(s.chosen, entry{decl, keys})
}

// storeBodies stores the generic and inlinable bodies of a routine, or of a type's methods.
func (s *selection) storeBodies(decl ast.Decl) {
	for _, name := range ast.VisitDecl(ownNames{}, decl) {
		for _, r := range s.bodies[name.Name.Key()] {
			if k := bodyKey(r); isGeneric(r) || isInlinable(r.Body, s.hints[k]) {
				s.chosen = append(s.chosen, entry{r, []key{k}})
				s.reachFrom(r)
				for _, local := range r.Body.Decls {
					s.reachInside(local, nil)
				}
				s.reachInside(r.Body.Block, localNames(r))
			}
		}
		delete(s.bodies, name.Name.Key())
	}
}

func (s *selection) reach(name source.Name) {
	if name = name.Key(); !s.reached[name] {
		s.reached[name] = true
		s.queue = append(s.queue, name)
	}
}

// reachFrom reaches the names that a declaration mentions outside its bodies.
func (s *selection) reachFrom(decl ast.Decl) {
	withoutBodies(decl, func() { s.reachInside(decl, nil) })
}

// reachInside reaches every name under n that could mean a declaration of the unit.
func (s *selection) reachInside(n ast.Node, hidden map[source.Name]bool) {
	// The names of variables and parameters come next in the walk, and declare rather than mention.
	var declared []*ast.Ident
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.VarDecl:
			declared = n.Names
		case *ast.Param:
			declared = n.Names
		case *ast.Ident:
			if len(declared) > 0 && declared[0] == n {
				declared = declared[1:]
			} else if !hidden[n.Name.Key()] {
				s.reach(n.Name)
			}
		case *ast.Attribute:
			s.reach(source.Intern(n.Name.Name.String() + "Attribute"))
		case *ast.MemberExpr:
			if !endsUnitName(n.Base, s.unitName) {
				ast.Inspect(n.Base, visit)
				return false
			}
		}
		return true
	}
	ast.Inspect(n, visit)
}
