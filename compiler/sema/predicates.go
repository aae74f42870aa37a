package sema

import "blaise/compiler/types"

func is[T types.Type](t types.Type) bool {
	_, ok := t.(T)
	return ok
}

func isInteger(t types.Type) bool { return is[*types.Integer](types.Underlying(t)) }

func isBoolean(t types.Type) bool { return types.Underlying(t) == types.Boolean }

func isOrdinal(t types.Type) bool { return types.Storage(t) != nil }

// isWhole reports whether t counts as an integer in arithmetic, as enumerations do.
func isWhole(t types.Type) bool { return isOrdinal(t) && !isBoolean(t) }

func isFloat(t types.Type) bool { return t == types.Double || t == types.Single }

func isNumber(t types.Type) bool { return isWhole(t) || isFloat(t) }

func isProc(t types.Type, kind types.ProcKind) bool {
	proc, ok := t.(*types.Proc)
	return ok && proc.Kind == kind
}

// isAddress reports whether t is one uncounted address.
func isAddress(t types.Type) bool {
	return is[*types.Pointer](t) || is[*types.Metaclass](t) || isProc(t, types.Plain)
}

// isCountedAddress reports whether t is one counted address.
func isCountedAddress(t types.Type) bool {
	return t == types.String || is[*types.Class](t) || is[*types.DynArray](t)
}

func isObject(t types.Type) bool { return is[*types.Class](t) || is[*types.Interface](t) }

func isNillable(t types.Type) bool {
	return isAddress(t) || isCountedAddress(t) || is[*types.Interface](t) || is[*types.Proc](t)
}

// holds reports whether every value of the ordinal type narrow is one of wide's storage.
func holds(wide, narrow types.Type) bool {
	w, n := types.Storage(wide), types.Storage(narrow)
	return w == n || w.Bytes > n.Bytes && (w.Signed || !n.Signed)
}
