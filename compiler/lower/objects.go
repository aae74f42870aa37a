package lower

import (
	"slices"

	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// allocateObject returns an object with one count and zeroed fields.
func (f *function) allocateObject(table address, size int64) ir.Value {
	object := f.b.Flag(f.hook(newObject, f.pointerTo(table), f.b.Int(size)), ir.NonNil)
	f.b.Zero(f.b.Offset(object, types.PointerSize), size-types.PointerSize, ir.AliasRuntime)
	return object
}

// VisitConstruct makes the object a temporary before its constructor runs, so a failure destroys it.
func (f *function) VisitConstruct(n *ast.Construct) value {
	r, first, pending := f.routine(n.Constructor), len(f.operands), len(f.writeBacks)
	known, isKnown := constantOf[types.ClassConst](n.Class)
	table := f.value(n.Class)
	f.pushOperand(table)
	f.pushArguments(r.Sig, n.Args, f.callRisk(r.Sig, n.Args))
	f.checkNil(table, n)
	f.at(n.Span())
	object := value{shape: f.shapes.object, nonNil: true}
	if isKnown {
		object.parts[0] = f.allocateObject(f.class(known.Class).table, known.Class.Layout().Size)
	} else {
		object.parts[0] = f.b.Flag(f.hook(newInstance, table.scalar()), ir.NonNil)
	}
	object = f.adopt(object)
	f.operands[first] = object
	startsThread := isThread(n.Type().(*types.Class))
	if startsThread {
		f.hook(beginConstruction, object.scalar())
	}
	switch args := f.operands[first:]; {
	case !isKnown:
		f.invoke(callee{code: f.tableEntry(table.scalar(), virtualOffset(r.Routine)), info: ir.CallInfo{Sig: r.sig}}, args, r.result)
	case r.Owner.(*types.Class).Parent() != nil: // TObject's does nothing
		f.callRoutine(r, args)
	}
	f.operands = f.operands[:first]
	f.commit(pending)
	if startsThread {
		f.hook(endConstruction, object.scalar())
	}
	return object
}

// isThread reports whether c is a TThread, which must not start before its constructors have set its fields.
func isThread(c *types.Class) bool {
	for c != nil && c.LinkName != "Core.ThreadClasses.TThread" {
		c = c.Parent()
	}
	return c != nil
}

// toInterface converts an object whose class implements t, or a descendant interface.
func (f *function) toInterface(v value, from types.Type, t *types.Interface) value {
	c, isObject := from.(*types.Class)
	if !isObject {
		return v
	}
	index := slices.Index(interfacesOf(c), t)
	methods := func() ir.Value {
		if index < 0 {
			return f.hook(findInterface, v.scalar(), f.pointerTo(f.identity(t)))
		}
		return f.tableEntry(f.tableEntry(f.classOf(v.scalar()), tableInterfaces), int32(2*index+1)*types.PointerSize)
	}
	if v.shape = f.shapes.iface; v.nonNil {
		v.parts[1] = methods()
	} else {
		v.parts[1] = f.orZero(v.scalar(), methods)
	}
	return v
}

func (f *function) VisitTypeTest(n *ast.TypeTest) value {
	v := f.hold(f.value(n.Operand), riskIf(f.hasEffects(n.Into)))
	var found ir.Value
	if t, ok := n.Target.(*types.Interface); ok {
		v.parts[1] = f.hook(findInterface, v.scalar(), f.pointerTo(f.identity(t)))
		found = f.isSet(v.parts[1])
	} else {
		found = f.isInstance(v.scalar(), n.Target.(*types.Class))
	}
	v.shape = f.shapes.of(n.Target)
	if n.Casts {
		f.at(n.Span())
		f.requireOr(found, raiseInvalidCast)
		v.nonNil = true
		return v
	}
	if n.Into != nil {
		f.assignTo(f.prepare(n.Into), valueOf(v.shape, f.b.Select(found, v.scalar(), f.b.Int(0)), v.parts[1]))
	}
	return f.typed(types.Boolean, found)
}

func (f *function) isInstance(object ir.Value, c *types.Class) ir.Value {
	return f.hook(isInstance, object, f.pointerTo(f.class(c).table))
}
