package sema

import (
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// structure is a record, class or interface, seen as a set of members.
type structure struct {
	typ  types.Type
	span source.Span
	decl *ast.TypeDecl
	// context is inside the type.
	context *context
	// undeclared holds the members until one of them is asked for.
	undeclared      []*ast.Member
	defaultProperty *symbol

	ancestry   progress
	parent     *structure
	interfaces []*types.Interface
	// orphaned says that an ancestor could not be resolved.
	orphaned  bool
	layingOut bool
	// tableNeeded says that the methods in a class's table have been queued.
	tableNeeded bool
	attributes  []*ast.Construct
}

func (r typeResolver) newStructure(t types.Named, n ast.TypeExpr, members []*ast.Member) *structure {
	inner := r.scope.child()
	s := &structure{typ: t, span: n.Span(), decl: r.decl, context: r.in(inner), undeclared: members}
	inner.members, inner.within, inner.prefix = s, s, t.Names().LinkName+"."
	if r.decl != nil {
		s.span = r.decl.Name.Span()
		if inner.top.IsZero() {
			inner.top = r.decl.Name.Name
		}
	}
	r.structures[t] = s
	if r.inOwnText() {
		r.later(func() { s.context.checkStructure(s) })
	} else if record, ok := t.(*types.Record); ok {
		// Only the fields of an instance are resolved, since an unused method may not suit its arguments.
		r.validate(func() { record.Layout() })
	}
	return s
}

// scope returns the type's own members.
func (s *structure) scope() *scope {
	if members := s.undeclared; members != nil {
		s.undeclared = nil
		for _, member := range members {
			d := declarer{s.context.checker, s.context.scope, member.Visibility, member.Static}
			ast.HandleDecl(&d, member.Decl)
		}
	}
	return s.context.scope
}

// checkStructure resolves every part of one of the module's own types.
func (x *context) checkStructure(s *structure) {
	x.resolveScope(s.scope())
	for _, sym := range s.scope().symbols {
		x.checkMemberKind(s, sym)
	}
	switch t := s.typ.(type) {
	case *types.Record:
		t.Layout()
	case *types.Class:
		x.unit.Classes = append(x.unit.Classes, t)
		x.needTable(t)
		x.classAttributes(t)
	case *types.Interface:
		t.Methods()
	}
}

func (x *context) checkMemberKind(s *structure, sym *symbol) {
	isInterface := is[*types.Interface](s.typ)
	switch {
	case isInterface && sym.kind != routineSymbol && sym.kind != propertySymbol:
		x.errorf(sym.span, "an interface can only have methods and properties")
	case sym.kind == routineSymbol && x.scope.routine != nil && !isInterface:
		x.errorf(sym.span, "a type inside a routine cannot have methods; declare %s at the top level", s.typ)
	case sym.kind == varSymbol && x.scope.routine != nil:
		x.errorf(sym.span, "a type inside a routine cannot have static variables; declare %s at the top level", s.typ)
	case sym.kind == routineSymbol && s.decl == nil:
		x.errorf(sym.span, "a record with methods must be given a name in a type section")
	}
}

func (x *context) layOut(s *structure, start int64, packed bool) *types.Layout {
	layout := &types.Layout{Align: 1}
	if s.layingOut {
		x.containsItself(s.span, s.typ)
		return layout
	}
	s.layingOut = true
	defer push(&x.containing, s.typ)()
	for _, sym := range s.scope().symbols {
		if sym.kind == fieldSymbol {
			x.resolve(sym)
			layout.Fields = append(layout.Fields, sym.field)
		}
	}
	if start > 0 {
		layout.Align = types.PointerSize
	}
	layout.Place(layout.Fields, start, packed)
	x.checkSize(s.span, layout)
	return layout
}

func (x *context) containsItself(span source.Span, t types.Type) {
	x.errorf(span, "%s contains itself: %s; refer to it through a pointer, a dynamic array or a class", t, cycleFrom(x.containing, t))
}

// push adds a type to a chain, and returns what takes it off again.
func push(chain *[]types.Type, t types.Type) func() {
	*chain = append(*chain, t)
	return func() { *chain = (*chain)[:len(*chain)-1] }
}

func cycleFrom(chain []types.Type, t types.Type) string {
	text := ""
	for _, link := range chain[max(slices.Index(chain, t), 0):] {
		text += link.String() + " -> "
	}
	return text + t.String()
}

func (x *context) checkSize(span source.Span, layout *types.Layout) {
	if layout.Size > types.MaxSize || layout.Size < 0 {
		x.tooLarge(span)
		layout.Size = 0
	}
}

// member finds a name in a type or its ancestors, whether or not it is visible.
func (c *checker) member(s *structure, name source.Name) *symbol {
	for ; s != nil; s = c.parentOf(s) {
		if sym := s.scope().get(name); sym != nil {
			return sym
		}
	}
	return nil
}

func (x *context) visibleMember(s *structure, name source.Name) *symbol {
	for ; s != nil; s = x.parentOf(s) {
		if sym := s.scope().get(name); sym != nil && x.canSee(s, sym.visibility) {
			return sym
		}
	}
	return nil
}

// canSee reports whether a member of owner is visible here.
func (x *context) canSee(owner *structure, visibility ast.Visibility) bool {
	switch visibility {
	case ast.VisiblePublic, ast.VisiblePublished:
		return true
	case ast.VisiblePrivate, ast.VisibleProtected:
		if owner.context.scope.module == x.scope.module {
			return true
		}
	}
	inherits := visibility == ast.VisibleProtected || visibility == ast.VisibleStrictProtected
	for around := x.scope.within; around != nil; around = around.context.scope.parent.within {
		for s := around; s != nil; s = x.parentOf(s) {
			// All instances of a template are one piece of text.
			if s == owner || s.decl != nil && s.decl == owner.decl {
				return true
			}
			if !inherits {
				break
			}
		}
	}
	return false
}

var visibilityWords = [...]string{
	ast.VisiblePublic: "public", ast.VisiblePublished: "published",
	ast.VisibleProtected: "protected", ast.VisibleStrictProtected: "strict protected",
	ast.VisiblePrivate: "private", ast.VisibleStrictPrivate: "strict private",
}

func (x *context) reportHidden(span source.Span, sym *symbol) {
	x.errorf(span, "'%s' is %s in %s", sym.name, visibilityWords[sym.visibility], sym.scope.members.typ).
		Notef(sym.span, "it is declared here")
}

// methodsNamed returns the visible methods of a symbol, and the inherited ones that they overload.
func (x *context) methodsNamed(sym *symbol) []*routine {
	var methods []*routine
	for sym != nil && sym.kind == routineSymbol {
		x.resolve(sym)
		owner, visible := sym.scope.members, sym.routines
		if hidden := func(r *routine) bool { return !x.canSee(owner, r.visibility) }; slices.ContainsFunc(visible, hidden) {
			visible = slices.DeleteFunc(slices.Clone(visible), hidden)
		}
		if methods == nil {
			methods = visible
		} else {
			methods = addUnhidden(methods, visible)
		}
		// An override replaces one inherited overload, and hides none of the others.
		if !slices.ContainsFunc(sym.routines, func(r *routine) bool { return r.Is(types.Overload | types.Override) }) {
			break
		}
		sym = x.visibleMember(x.parentOf(owner), sym.name)
	}
	return methods
}
