package types

import (
	"fmt"
	"slices"
)

// Identical reports whether a and b are one type. Enumerations, records, variants, classes and
// interfaces are told apart by their declaration, and the rest by their structure.
func Identical(a, b Type) bool {
	if a == b {
		return true
	}
	var c comparison
	return c.identical(a, b)
}

// Matches reports whether two signatures have the same types and pass the same parameters by reference.
func (s *Signature) Matches(other *Signature) bool {
	var c comparison
	return c.signatures(s, other)
}

// SameParams is Matches without the results.
func (s *Signature) SameParams(other *Signature) bool {
	var c comparison
	return c.params(s, other)
}

// comparison remembers the pairs that it is inside, since types may refer to themselves.
type comparison struct{ open [][2]Type }

func (c *comparison) identical(a, b Type) bool {
	if a == b || a == Invalid || b == Invalid {
		return true
	}
	switch a := a.(type) {
	case *Subrange:
		b, ok := b.(*Subrange)
		return ok && a.Base == b.Base && a.Low == b.Low && a.High == b.High
	case *Array:
		b, ok := b.(*Array)
		return ok && a.Low == b.Low && a.High == b.High && c.identical(a.Elem, b.Elem)
	case *OpenArray:
		b, ok := b.(*OpenArray)
		return ok && c.identical(a.Elem, b.Elem)
	case *Set:
		b, ok := b.(*Set)
		return ok && c.identical(a.Base, b.Base)
	case *Metaclass:
		b, ok := b.(*Metaclass)
		return ok && a.Class == b.Class
	case *Pointer:
		b, ok := b.(*Pointer)
		return ok && a.isTyped() && b.isTyped() && (c.assume(a, b) || c.identical(a.Elem(), b.Elem()))
	case *DynArray:
		b, ok := b.(*DynArray)
		return ok && (c.assume(a, b) || c.identical(a.Elem(), b.Elem()))
	case *Proc:
		b, ok := b.(*Proc)
		return ok && a.Kind == b.Kind && (c.assume(a, b) || c.signatures(a.Signature(), b.Signature()))
	}
	return false
}

func (t *Pointer) isTyped() bool { return t != RawPointer && t != PChar }

// assume reports whether the pair is already being compared, and otherwise notes it.
func (c *comparison) assume(a, b Type) bool {
	if slices.Contains(c.open, [2]Type{a, b}) {
		return true
	}
	c.open = append(c.open, [2]Type{a, b})
	return false
}

func (c *comparison) signatures(a, b *Signature) bool {
	return c.params(a, b) && c.identical(a.Result, b.Result)
}

func (c *comparison) params(a, b *Signature) bool {
	return slices.EqualFunc(a.Params, b.Params, func(p, q Param) bool {
		return (p.Mode == ByVar) == (q.Mode == ByVar) && c.identical(p.Type, q.Type)
	})
}

// Key returns a text that is the same for identical types in every unit, and differs for others.
// It is what symbols are named by.
func Key(t Type) string { return key(t, nil) }

// ParamsKey is Key for a parameter list.
func (s *Signature) ParamsKey() string { return paramsKey(s, nil) }

func key(t Type, open []Type) string {
	if depth := slices.Index(open, t); depth >= 0 {
		return fmt.Sprintf("#%d", depth)
	}
	switch t := t.(type) {
	case *Subrange:
		return fmt.Sprintf("%s(%d..%d)", Key(t.Base), t.Low, t.High)
	case *Array:
		return fmt.Sprintf("[%d..%d]%s", t.Low, t.High, key(t.Elem, open))
	case *OpenArray:
		return "[..]" + key(t.Elem, open)
	case *DynArray:
		return "[]" + key(t.Elem(), append(open, t))
	case *Set:
		return "set:" + Key(t.Base)
	case *Metaclass:
		return "class:" + t.Class.LinkName
	case *Pointer:
		if !t.isTyped() {
			return t.Name
		}
		return "^" + key(t.Elem(), append(open, t))
	case *Proc:
		open = append(open, t)
		kind := [...]string{Plain: "routine", Method: "method", Closure: "closure"}[t.Kind]
		if result := t.Signature().Result; result != Void {
			return kind + paramsKey(t.Signature(), open) + key(result, open)
		}
		return kind + paramsKey(t.Signature(), open)
	case Named:
		return t.Names().LinkName
	}
	return t.String()
}

func paramsKey(s *Signature, open []Type) string {
	text := "("
	for i, p := range s.Params {
		if i > 0 {
			text += ","
		}
		if p.Mode == ByVar {
			text += "&"
		}
		text += key(p.Type, open)
	}
	return text + ")"
}
