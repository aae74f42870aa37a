package sema

import (
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

var destroyName = source.Intern("destroy")

func (r typeResolver) newClass(n *ast.ClassType) *types.Class {
	t := &types.Class{Naming: r.naming, Linkage: r.linkage(r.scope, r.decl.Name.Name)}
	s := r.newStructure(t, n, n.Members)
	x := s.context
	t.ResolveParent = func() *types.Class {
		if parent := x.parentOf(s); parent != nil {
			return parent.typ.(*types.Class)
		}
		return nil
	}
	t.ResolveLayout = func() *types.Layout {
		start := int64(types.PointerSize)
		if parent := t.Parent(); parent != nil {
			start = parent.Layout().Size
		}
		return x.layOut(s, start, false)
	}
	t.ResolveTable = func() *types.ClassTable { return x.classTable(s) }
	r.knownClasses = append(r.knownClasses, t)
	return t
}

func (r typeResolver) newInterface(n *ast.InterfaceType) *types.Interface {
	t := &types.Interface{Naming: r.naming}
	s := r.newStructure(t, n, n.Members)
	x := s.context
	t.ResolveParent = func() *types.Interface {
		if parent := x.parentOf(s); parent != nil {
			return parent.typ.(*types.Interface)
		}
		return nil
	}
	t.ResolveMethods = func() []*types.Routine {
		methods := []*types.Routine{}
		if parent := t.Parent(); parent != nil {
			methods = append(methods, parent.Methods()...)
		}
		for _, method := range x.ownMethods(s) {
			method.Slot = len(methods)
			methods = append(methods, method.Routine)
		}
		return methods
	}
	return t
}

// parentOf resolves the heading of a class or interface. The chain of parents always ends.
func (c *checker) parentOf(s *structure) *structure {
	if s.ancestry != unresolved || s.decl == nil {
		return s.parent
	}
	s.ancestry = inProgress
	defer push(&c.descending, s.typ)()
	x := c.in(s.context.scope.parent)
	var parent *structure
	switch n := s.decl.Type.(type) {
	case *ast.ClassType:
		parent = x.classAncestors(s, n)
	case *ast.InterfaceType:
		if n.Parent == nil {
			break
		}
		if t := x.typeOf(n.Parent); is[*types.Interface](t) {
			parent = c.structures[t]
		} else if s.orphaned = true; t != types.Invalid {
			x.errorf(n.Parent.Span(), "an interface can only descend from an interface, which %s is not", t)
		}
	}
	if parent != nil {
		if c.parentOf(parent); parent.ancestry == inProgress {
			x.errorf(parent.span, "%s descends from itself: %s", parent.typ, cycleFrom(c.descending, parent.typ))
			parent, s.orphaned = nil, true
		}
	}
	s.parent, s.ancestry = parent, resolved
	return parent
}

func (x *context) classAncestors(s *structure, n *ast.ClassType) (parent *structure) {
	for i, ancestor := range n.Ancestors {
		switch t := x.typeOf(ancestor).(type) {
		case *types.Interface:
			s.interfaces = append(s.interfaces, t)
		case *types.Class:
			if i == 0 {
				parent = x.structures[t]
			} else {
				x.errorf(ancestor.Span(), "a class has one parent, which comes first; the rest must be interfaces")
			}
		default:
			s.orphaned = true
			if t != types.Invalid {
				x.errorf(ancestor.Span(), "a class can only descend from a class, which %s is not", t)
			}
		}
	}
	if root := x.systemType("TObject"); parent == nil && root != s.typ {
		parent = x.structures[root]
	}
	return parent
}

// hasUnknownAncestor reports whether an error has hidden some of the type's inherited members.
func (c *checker) hasUnknownAncestor(s *structure) bool {
	for ; s != nil; s = s.parent {
		if c.parentOf(s); s.orphaned {
			return true
		}
	}
	return false
}

func (c *checker) implements(class *types.Class, wanted *types.Interface) bool {
	for s := c.structures[class]; s != nil; s = s.parent {
		c.parentOf(s)
		if s.orphaned || slices.ContainsFunc(s.interfaces, func(t *types.Interface) bool { return t.DescendsFrom(wanted) }) {
			return true
		}
	}
	return false
}

// ownMethods returns the methods of a type that have a Self and can stand in a table.
func (x *context) ownMethods(s *structure) []*routine {
	var methods []*routine
	for _, sym := range s.scope().symbols {
		if sym.kind != routineSymbol || is[*types.Class](s.typ) && !mayBeInTable(sym) {
			continue
		}
		x.resolve(sym)
		for _, r := range sym.routines {
			if r.Kind != types.FreeRoutine && !r.isTemplate() {
				methods = append(methods, r)
			}
		}
	}
	return methods
}

// mayBeInTable spares resolving the signatures of a class's ordinary methods.
func mayBeInTable(sym *symbol) bool {
	return sym.name.Key() == destroyName || slices.ContainsFunc(sym.headings, func(h heading) bool {
		return h.decl.Kind == ast.KindConstructor || h.visibility == ast.VisiblePublished || directiveFlags(h.decl)&types.Virtual != 0
	})
}

const (
	noSlot  = -1
	newSlot = -2
)

func (x *context) classTable(s *structure) *types.ClassTable {
	table, inherited := &types.ClassTable{Virtuals: make([]*types.Routine, 1)}, &types.ClassTable{}
	if parent := s.typ.(*types.Class).Parent(); parent != nil {
		inherited = parent.Table()
		table.Virtuals = slices.Clone(inherited.Virtuals)
	}
	for _, method := range x.ownMethods(s) {
		if method.visibility == ast.VisiblePublished {
			table.Published = append(table.Published, method.Routine)
		}
		if method.Slot = x.slotFor(s, method, inherited.Virtuals); method.Slot == newSlot {
			method.Slot = len(table.Virtuals)
			table.Virtuals = append(table.Virtuals, method.Routine)
		} else if method.Slot != noSlot {
			if overridden := table.Virtuals[method.Slot]; overridden != nil && method.Is(types.Override) {
				x.link(method.Span, overridden.Span)
			}
			table.Virtuals[method.Slot] = method.Routine
		}
	}
	for _, listed := range s.interfaces {
		for t := listed; t != nil && !hasInterface(table, t); t = t.Parent() {
			table.Interfaces = append(table.Interfaces, x.implementation(s, t))
		}
	}
	for _, impl := range inherited.Interfaces {
		if hasInterface(table, impl.Interface) {
			continue
		}
		methods := slices.Clone(impl.Methods)
		for i, method := range methods {
			if method.Slot != noSlot && is[*types.Class](method.Owner) {
				methods[i] = table.Virtuals[method.Slot]
			}
		}
		table.Interfaces = append(table.Interfaces, types.Implementation{Interface: impl.Interface, Methods: methods})
	}
	return table
}

func hasInterface(table *types.ClassTable, t *types.Interface) bool {
	return slices.ContainsFunc(table.Interfaces, func(impl types.Implementation) bool { return impl.Interface == t })
}

func (x *context) slotFor(s *structure, method *routine, inherited []*types.Routine) int {
	if method.isDestructor() {
		return 0
	}
	constructs := method.Kind == types.Constructor
	if !constructs && !method.Is(types.Override) {
		if method.Is(types.Virtual) {
			return newSlot
		}
		return noSlot
	}
	var namesake *types.Routine
	for slot, old := range slices.Backward(inherited) {
		if old == nil || old.Name.Key() != method.Name.Key() || old.Kind != method.Kind {
			continue
		}
		if old.Sig.Matches(method.Sig) {
			return slot
		}
		namesake = old
	}
	switch {
	case constructs || x.hasUnknownAncestor(s):
	case namesake != nil:
		x.errorf(method.Span, "this override does not match the method that it overrides").
			Notef(namesake.Span, "that is %s", namesake.Sig.Heading(namesake.FullName))
	default:
		d := x.errorf(method.Span, "no ancestor of %s has a virtual method '%s' to override", s.typ, method.Name)
		if plain := x.member(x.parentOf(s), method.Name); plain != nil {
			d.Notef(plain.span, "add 'virtual' to this declaration")
		}
	}
	return newSlot
}

func (x *context) implementation(s *structure, t *types.Interface) types.Implementation {
	impl := types.Implementation{Interface: t}
	for _, wanted := range t.Methods() {
		method, namesake := x.implementer(s, wanted)
		switch {
		case method != nil:
			x.link(method.Span, wanted.Span)
		case namesake != nil:
			x.errorf(namesake.Span, "'%s' does not match the method of %s that it implements", namesake.Name, wanted.Owner).
				Notef(wanted.Span, "that is %s", wanted.Sig.Heading(wanted.FullName))
		case !x.hasUnknownAncestor(s):
			x.errorf(s.span, "%s does not implement %s: '%s' is missing", s.typ, wanted.Owner, wanted.Name).
				Notef(wanted.Span, "it needs %s", wanted.Sig.Heading(wanted.Name.String()))
		}
		if method == nil {
			method = wanted
		}
		impl.Methods = append(impl.Methods, method)
	}
	return impl
}

func (x *context) implementer(s *structure, wanted *types.Routine) (method, namesake *types.Routine) {
	for ; s != nil; s = x.parentOf(s) {
		sym := s.scope().get(wanted.Name)
		if sym == nil || sym.kind != routineSymbol {
			continue
		}
		x.resolve(sym)
		for _, r := range sym.routines {
			if r.Kind != types.InstanceMethod || r.isTemplate() {
				continue
			}
			if r.Sig.Matches(wanted.Sig) {
				return r.Routine, nil
			}
			if namesake == nil {
				namesake = r.Routine
			}
		}
	}
	return nil, namesake
}

// needTable checks a class's table, and queues the methods of generic classes that it points to.
func (c *checker) needTable(class *types.Class) {
	s := c.structures[class]
	if s.tableNeeded || class.Linkage == types.Imported {
		return
	}
	s.tableNeeded = true
	c.later(func() {
		if parent := class.Parent(); parent != nil {
			c.needTable(parent)
		}
		class.Layout()
		table := class.Table()
		methods := slices.Concat(table.Virtuals, table.Published)
		for _, impl := range table.Interfaces {
			methods = append(methods, impl.Methods...)
		}
		for _, method := range methods {
			if method != nil {
				c.need(c.routines[method])
			}
		}
	})
}

func (x *context) checkConcrete(span source.Span, class *types.Class) {
	for _, method := range class.Table().Virtuals {
		if method != nil && method.Is(types.Abstract) && !x.overridesBadly(class, method) {
			x.errorf(span, "cannot create %s, because its method '%s' is abstract", class, method.Name).
				Notef(method.Span, "a descendant must override it")
			return
		}
	}
}

// overridesBadly reports whether the class has an override of the method that has been rejected.
func (c *checker) overridesBadly(class *types.Class, abstract *types.Routine) bool {
	sym := c.member(c.structures[class], abstract.Name)
	return c.diags.ErrorCount() > 0 && slices.ContainsFunc(sym.routines, func(r *routine) bool { return r.Is(types.Override) })
}
