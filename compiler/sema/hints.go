package sema

import (
	"strings"

	"blaise/compiler/diag"
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// foreignNames says what to write for names that other Pascals have.
var foreignNames = byEachName(map[string]string{
	"char ansichar widechar":                                     "Blaise has no Char: use Byte for one byte, or a string",
	"ansistring unicodestring widestring utf8string shortstring": "Blaise has one string type: write 'string'",
	"freeandnil":                         "write X.Free(), which also sets X to nil",
	"fillchar":                           "write FillByte(X, Count, Value); variables already start at zero",
	"tinterfacedobject":                  "any class can implement an interface: write class(TObject, IName)",
	"default":                            "an unassigned local variable has the zero value of its type",
	"str":                                "write S := IntToStr(N), or use Format",
	"val":                                "write N := StrToInt(S), or StrToIntDef from unit SysUtils",
	"concat":                             "join strings and arrays with '+'",
	"read":                               "write ReadLn(S)",
	"variant olevariant":                 "Blaise has no Variant: declare a 'variant' type with the alternatives that you need",
	"currency":                           "use TDecimal from unit Numerics.Decimal, or TMoney from Numerics.Money",
	"text textfile assignfile closefile": "use ReadFile and WriteFile, or unit Streams",
	"tarray":                             "write 'array of T'",
	"tbytes":                             "write 'array of Byte'",
	"formatfloat floattostrf":            "write Format('%.2f', [X])",
	"ifthen":                             "use an if statement",
	"charinset":                          "write S[I] in ['a'..'z']",
	"slinebreak":                         "write LineEnding",
	"hi lo":                              "write (N shr 8) and $FF, or N and $FF",
	"setstring":                          "write S := string(P), or SetLength and Move",
	"output input":                       "Write and ReadLn take no file; leave it out",
	"erroutput":                          "write StdErr",
	"typeinfo getenumname":               "an enumeration has no names at run time; declare an array of strings that it indexes",
	"dword":                              "write Cardinal",
	"null":                               "write nil",
	"result":                             "only a function has a Result",
	"self":                               "only a method that is not static has a Self",
	"return":                             "write Exit(Value), or assign to Result",
	"tstringlist tthread tcomponent tcriticalsection":         "add Classes to the uses clause",
	"tlist tdictionary tstack tqueue tset":                    "add Generics.Collections to the uses clause",
	"tobjectlist":                                             "add Contnrs to the uses clause",
	"min max pi sign inrange ensurerange":                     "add Math to the uses clause",
	"tstringbuilder startsstr endsstr containsstr replaceall": "add StrUtils to the uses clause",
	"stringreplace":                                           "write ReplaceAll(S, Old, New), from unit StrUtils",
	"strtointdef booltostr":                                   "add SysUtils to the uses clause",
	"tfunc tpredicate taction":                                "add Functional to the uses clause",
	"tproc":                                                   "declare 'TProc = reference to procedure', or use TAction<T> from unit Functional",
	"tdatetime tdate now":                                     "see unit DateUtils, which has TDateTime and LocalNow()",
})

func byEachName(groups map[string]string) map[string]string {
	hints := map[string]string{}
	for names, hint := range groups {
		for _, name := range strings.Fields(names) {
			hints[name] = hint
		}
	}
	return hints
}

// maxSuggestions bounds the time spent on a file that is full of errors, most of which are never shown.
const maxSuggestions = 100

func (x *context) suggestion(name source.Name, candidates func() []string) string {
	if x.diags.ErrorCount() > maxSuggestions {
		return ""
	}
	if near := diag.Suggest(name.String(), candidates()); near != "" {
		return "; did you mean '" + near + "'?"
	}
	return ""
}

func (x *context) undeclared(id *ast.Ident) {
	x.complete(id, x.visibleNames)
	if id.Name.IsZero() || x.scope.module.incomplete {
		return
	}
	for around := x.scope.within; around != nil; around = around.context.scope.parent.within {
		if hidden := x.member(around, id.Name); hidden != nil {
			x.reportHidden(id.Span(), hidden)
			return
		}
		if x.hasUnknownAncestor(around) {
			return
		}
	}
	hint := x.suggestion(id.Name, func() []string { return labels(x.visibleNames()) })
	if foreign := foreignNames[id.Name.Key().String()]; foreign != "" {
		hint = "; " + foreign
	}
	x.errorf(id.Span(), "'%s' is not declared%s", id.Name, hint)
}

func (x *context) unknownMember(s *structure, id *ast.Ident) {
	x.complete(id, func() []Completion { return x.memberNames(s) })
	switch hidden := x.member(s, id.Name); {
	case id.Name.IsZero() || x.hasUnknownAncestor(s):
	case hidden != nil:
		x.reportHidden(id.Span(), hidden)
	case is[*types.Interface](s.typ) && id.Name.Key() == freeName:
		x.errorf(id.Span(), "an interface has no Free; assign nil to drop the reference")
	default:
		x.errorf(id.Span(), "%s has no member '%s'%s", s.typ, id.Name, x.suggestion(id.Name, func() []string { return labels(x.memberNames(s)) }))
	}
}

// helperMethods gives the routine for the methods that Delphi's helpers add to simple types.
var helperMethods = map[string]string{
	"length": "Length(X)", "count": "Length(X)", "tostring": "IntToStr(X) or FloatToStr(X)", "trim": "Trim(X)",
	"toupper": "UpperCase(X)", "tolower": "LowerCase(X)", "substring": "Copy(X, Index, Count)", "indexof": "Pos(Sub, X)",
	"tointeger": "StrToInt(X)", "isempty": "X = ''", "contains": "Pos(Sub, X) >= 0",
}

func (x *context) noMembers(v ast.Value, id *ast.Ident) operand {
	hint := ""
	if routine := helperMethods[id.Name.Key().String()]; routine != "" {
		hint = "; write " + routine
	}
	if is[*types.Variant](v.Type()) {
		hint = "; take a variant apart with match"
	}
	if id.Name.IsZero() {
		return operand{value: x.invalid(id.Span())}
	}
	return x.failed(id.Span(), "%s has no member '%s'%s", v.Type(), id.Name, hint)
}

func (x *context) notIndexable(span source.Span, t types.Type) {
	hint := ""
	if is[*types.Pointer](t) {
		hint = "; of the pointers, only a PChar or a pointer to an array can"
	} else if isObject(t) {
		hint = "; it has no default property"
	}
	x.errorf(span, "%s cannot be indexed%s", t, hint)
}

func isStringByte(v ast.Value) bool {
	if cast, ok := v.(*ast.Convert); ok {
		v = cast.Operand
	}
	if deref, ok := v.(*ast.Deref); ok {
		return deref.Pointer.Type() == types.PChar
	}
	element, ok := v.(*ast.Element)
	return ok && isText(element.Base.Type())
}

func conversionHint(v ast.Value, to types.Type) string {
	switch from := v.Type(); {
	case isFloat(from) && isOrdinal(to):
		return "; use Round or Trunc, or 'div' in place of '/'"
	case to == types.String && isStringByte(v):
		return "; S[I] is a number, so write Chr(S[I])"
	case to == types.String && isWhole(from):
		return "; use IntToStr for its digits, or Chr for one byte"
	case to == types.String && isFloat(from):
		return "; use FloatToStr"
	case from == types.String && isWhole(to):
		return "; use StrToInt for a number's digits, or Ord for one byte"
	case from == types.String && to == types.PChar, from == types.PChar && to == types.String:
		return "; write " + to.String() + "(...)"
	case isBoolean(from) && isWhole(to):
		return "; use Ord"
	case isWhole(from) && isBoolean(to):
		return "; compare it, as in 'N <> 0'"
	case isWhole(from) && isWhole(to):
		return "; cast between Int64 and UInt64"
	case isObject(from) && isObject(to) && mayBe(from, to):
		return "; check it with 'X as " + to.String() + "'"
	}
	return ""
}

// mayBe reports whether a reference of one type can hold an object of the other.
func mayBe(from, to types.Type) bool {
	ancestor, fromClass := from.(*types.Class)
	class, toClass := to.(*types.Class)
	return !fromClass || !toClass || class.DescendsFrom(ancestor)
}

func operatorHint(op ast.BinaryOp, l, r ast.Value) string {
	a, b := l.Type(), r.Type()
	either := func(test func(types.Type) bool) bool { return test(a) || test(b) }
	switch {
	case either(isText) && (isStringByte(l) || isStringByte(r)):
		return "; S[I] is a number: use Chr for one byte, or IntToStr for digits"
	case a == types.String && isNumber(b):
		return conversionHint(r, a)
	case b == types.String && isNumber(a):
		return conversionHint(l, b)
	case op == ast.OpAnd || op == ast.OpOr:
		return "; 'and' and 'or' bind tighter than comparisons, so write (A = B) " + operators[op].symbol + " (C = D)"
	case either(isFloat) && (op == ast.OpDiv || op == ast.OpMod):
		return "; it is for integers: use '/', or Trunc"
	case either(is[*types.Record]) && operators[op].method != "":
		return "; declare 'class operator " + operators[op].method + "', or work on the fields"
	case either(is[*types.Variant]):
		return "; take a variant apart with match"
	case is[*types.Pointer](a) && is[*types.Pointer](b):
		return "; cast them to Int first"
	}
	return ""
}
