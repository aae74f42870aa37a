package sema

import (
	"math"
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// The operands of an ast.Builtin. Integers keep their own ordinal types.
//
//	Write, WriteLn, WriteErr, WriteLnErr   ordinals, floats, strings, PChars or Padded
//	ReadLn                  places of string, integer or float type
//	Length                  a string, or a dynamic or open array
//	FirstByte, Chr          a string (0 if it is empty); an integer
//	Abs, Sqr, Sqrt          a number of the result's type
//	Round, Trunc, Floor, Ceil   a Double
//	Inc, Dec                an ordinal or pointer place, and the amount
//	Include, Exclude        a set place, and an ordinal
//	Assigned                anything that can be nil
//	SetLength               a string or dynamic array place, and the length
//	Copy, Delete            a string or dynamic array, the index, and the count (for Copy, negative means the rest)
//	Insert                  the source, a place of its type, and the index
//	New, Dispose            a typed pointer; for New a place
//	Assert                  a Boolean, and perhaps a string
//	Move, FillByte          source and target places and a count; a place, a count and a value
//	Free                    an object place, perhaps under casts
//	ClassType               an object
//	ClassName, InheritsFrom one and two metaclasses or Pointers
//	Hash, Equals            one and two values of any one type

// builtin is a routine that works on many types.
type builtin struct {
	least, most int
	// bare ones need no parentheses, and internal ones are only for units that use the runtime's.
	bare, internal bool
	kind           ast.BuiltinKind
	check          func(builtinCall) ast.Value
}

const unlimited = math.MaxInt

var (
	// classBuiltins are members of every object and class.
	classBuiltins map[source.Name]*builtin
	freeBuiltin   *builtin
	// freeTemporaryBuiltin is Free on a property, which is no variable to clear.
	freeTemporaryBuiltin = &builtin{check: func(c builtinCall) ast.Value { return c.receiver }}
	stdErrName           = source.Intern("stderr")
	freeName             = source.Intern("free")
)

func objectBuiltin(name source.Name) *builtin {
	if name.Key() == freeName {
		return freeBuiltin
	}
	return classBuiltins[name.Key()]
}

func freeBuiltins() map[string]*builtin {
	of := func(least, most int, kind ast.BuiltinKind, check func(builtinCall) ast.Value) *builtin {
		return &builtin{least: least, most: most, kind: kind, check: check}
	}
	rewritten := func(check func(builtinCall) ast.Value) *builtin { return &builtin{least: 1, most: 1, check: check} }
	return map[string]*builtin{
		"Write":       of(0, unlimited, ast.BuiltinWrite, builtinCall.write),
		"WriteLn":     of(0, unlimited, ast.BuiltinWriteLn, builtinCall.write),
		"ReadLn":      of(0, unlimited, ast.BuiltinReadLn, builtinCall.readLn),
		"Length":      of(1, 1, ast.BuiltinLength, builtinCall.length),
		"Low":         rewritten(func(c builtinCall) ast.Value { return c.bound(false) }),
		"High":        rewritten(func(c builtinCall) ast.Value { return c.bound(true) }),
		"SizeOf":      rewritten(builtinCall.sizeOf),
		"Ord":         of(1, 1, ast.BuiltinFirstByte, builtinCall.ord),
		"Succ":        rewritten(func(c builtinCall) ast.Value { return c.step(1) }),
		"Pred":        rewritten(func(c builtinCall) ast.Value { return c.step(-1) }),
		"Odd":         rewritten(builtinCall.odd),
		"Chr":         of(1, 1, ast.BuiltinChr, builtinCall.chr),
		"Abs":         of(1, 1, ast.BuiltinAbs, builtinCall.magnitude),
		"Sqr":         of(1, 1, ast.BuiltinSqr, builtinCall.magnitude),
		"Sqrt":        of(1, 1, ast.BuiltinSqrt, builtinCall.sqrt),
		"Round":       of(1, 1, ast.BuiltinRound, builtinCall.round),
		"Trunc":       of(1, 1, ast.BuiltinTrunc, builtinCall.round),
		"Floor":       of(1, 1, ast.BuiltinFloor, builtinCall.round),
		"Ceil":        of(1, 1, ast.BuiltinCeil, builtinCall.round),
		"Inc":         of(1, 2, ast.BuiltinInc, builtinCall.increment),
		"Dec":         of(1, 2, ast.BuiltinDec, builtinCall.increment),
		"Include":     of(2, 2, ast.BuiltinInclude, builtinCall.include),
		"Exclude":     of(2, 2, ast.BuiltinExclude, builtinCall.include),
		"Assigned":    of(1, 1, ast.BuiltinAssigned, builtinCall.assigned),
		"SetLength":   of(2, unlimited, ast.BuiltinSetLength, builtinCall.setLength),
		"Copy":        of(1, 3, ast.BuiltinCopy, builtinCall.copy),
		"Delete":      of(3, 3, ast.BuiltinDelete, builtinCall.delete),
		"Insert":      of(3, 3, ast.BuiltinInsert, builtinCall.insertInto),
		"New":         of(1, 1, ast.BuiltinNew, builtinCall.allocate),
		"Dispose":     of(1, 1, ast.BuiltinDispose, builtinCall.allocate),
		"Assert":      of(1, 2, ast.BuiltinAssert, builtinCall.assert),
		"Move":        of(3, 3, ast.BuiltinMove, builtinCall.move),
		"FillByte":    of(3, 3, ast.BuiltinFillByte, builtinCall.fillByte),
		"Supports":    {least: 2, most: 3, check: builtinCall.supports},
		"ClassCreate": {least: 1, most: unlimited, check: builtinCall.classCreate},
		"HashOf":      {least: 1, most: 1, internal: true, kind: ast.BuiltinHash, check: builtinCall.hash},
		"SameKey":     {least: 2, most: 2, internal: true, kind: ast.BuiltinEquals, check: builtinCall.sameKey},
	}
}

// builtinName is a built-in routine that has yet to be called.
type builtinName struct {
	at
	name     source.Name
	builtin  *builtin
	receiver ast.Value
}

func (b *builtinName) describe() string { return "the built-in routine '" + b.name.String() + "'" }

type builtinCall struct {
	*context
	span     source.Span
	kind     ast.BuiltinKind
	receiver ast.Value
	args     []operand
}

func (x *context) callBuiltin(span source.Span, name *builtinName, args []operand) ast.Value {
	b := name.builtin
	if len(args) < b.least || len(args) > b.most {
		x.wrongCount(span, name.name.String(), b.least, b.most, len(args))
		return x.discard(span, args...)
	}
	return b.check(builtinCall{x, span, b.kind, name.receiver, args})
}

func (c builtinCall) result(t types.Type, args ...ast.Value) ast.Value {
	if slices.ContainsFunc(args, isInvalid) {
		return c.invalid(c.span)
	}
	return c.arena.NewBuiltin(c.span, t, c.kind, args)
}

// integerOr reads an argument that may be left out.
func (c builtinCall) integerOr(i int, omitted int64) ast.Value {
	if i < len(c.args) {
		return c.integer(c.args[i])
	}
	return c.untypedInt(c.span, omitted)
}

func isWritable(t types.Type) bool { return isOrdinal(t) || isFloat(t) || isText(t) }

const writableTypes = "a number, a Boolean or a string to write"

func (c builtinCall) write() ast.Value {
	args := c.args
	if len(args) > 0 && slices.Contains(c.stdErrUses, args[0].value) {
		c.kind, args = c.kind-ast.BuiltinWrite+ast.BuiltinWriteErr, args[1:]
	}
	values := make([]ast.Value, len(args))
	for i, arg := range args {
		if p, ok := arg.entity.(*padded); ok {
			values[i] = c.padded(p.node)
		} else {
			values[i] = c.valueOf(arg, isWritable, writableTypes)
		}
	}
	return c.result(types.Void, values...)
}

func (c builtinCall) padded(n *ast.WidthExpr) ast.Value {
	v, width := c.valueOf(c.expr(n.Value), isWritable, writableTypes), c.integer(c.expr(n.Width))
	var decimals ast.Value
	if n.Decimals != nil {
		if decimals = c.integer(c.expr(n.Decimals)); !isFloat(v.Type()) && !isInvalid(v) {
			return c.fail(n.Decimals.Span(), "only a float has decimals, but this is %s", v.Type())
		}
	}
	return c.arena.NewPadded(n.Span(), v.Type(), v, width, decimals)
}

func (c builtinCall) readLn() ast.Value {
	places := make([]ast.Value, len(c.args))
	for i, arg := range c.args {
		places[i] = c.placeOf(arg, func(t types.Type) bool { return isInteger(t) || isFloat(t) || t == types.String }, "a string or a number")
	}
	return c.result(types.Void, places...)
}

func (c builtinCall) assigned() ast.Value {
	return c.result(types.Boolean, c.valueOf(c.args[0], isNillable, "a reference that can be nil"))
}

func (c builtinCall) assert() ast.Value {
	args := []ast.Value{c.valueOf(c.args[0], isBoolean, "a Boolean")}
	if len(c.args) > 1 {
		args = append(args, c.valueAs(c.args[1], types.String))
	}
	return c.result(types.Void, args...)
}

func (c builtinCall) hash() ast.Value { return c.result(types.UInt64, c.value(c.args[0])) }

func (c builtinCall) sameKey() ast.Value {
	first := c.value(c.args[0])
	return c.result(types.Boolean, first, c.valueAs(c.args[1], first.Type()))
}

func (c builtinCall) free() ast.Value {
	v := c.stored(operand{value: c.receiver})
	if c.whyReadOnly(v) != "" {
		return v
	}
	return c.arena.NewBuiltin(c.span, types.Void, ast.BuiltinFree, []ast.Value{c.place(operand{value: v})})
}

// classOf gives the class of an object, and leaves a class alone.
func (c builtinCall) classOf(v ast.Value) ast.Value {
	class, ok := v.Type().(*types.Class)
	if !ok {
		return v
	}
	return c.arena.NewBuiltin(c.span, &types.Metaclass{Class: class}, ast.BuiltinClassType, []ast.Value{v})
}

func (c builtinCall) classType() ast.Value { return c.classOf(c.receiver) }

func (c builtinCall) className() ast.Value {
	c.kind = ast.BuiltinClassName
	return c.result(types.String, c.classOf(c.receiver))
}

func (c builtinCall) classArg() ast.Value {
	return c.valueOf(c.args[0], func(t types.Type) bool { return is[*types.Metaclass](t) || t == types.RawPointer || t == types.Nil }, "a class")
}

func (c builtinCall) inheritsFrom() ast.Value {
	c.kind = ast.BuiltinInheritsFrom
	return c.result(types.Boolean, c.classOf(c.receiver), c.convert(c.classArg(), types.RawPointer))
}

func (c builtinCall) classCreate() ast.Value {
	class := c.classArg()
	if root, ok := c.systemType("TObject").(*types.Class); ok && !is[*types.Metaclass](class.Type()) {
		class = c.convert(class, &types.Metaclass{Class: root})
	}
	create := c.selectMember(c.span, operand{value: class}, c.arena.NewIdent(source.Span{}, createName))
	return c.value(c.call(c.span, create, c.args[1:]))
}

func (c builtinCall) supports() ast.Value {
	v := c.typeTest(c.span, c.args[0], c.args[1], false)
	test, ok := v.(*ast.TypeTest)
	if !ok {
		return v
	}
	if !is[*types.Interface](test.Target) {
		return c.fail(c.args[1].span(), "Supports needs an interface; for a class, write 'X is %s'", test.Target)
	}
	if len(c.args) > 2 {
		test.Into = c.reference(c.args[2], types.Param{Name: source.Intern("Found"), Type: test.Target})
	}
	return test
}
