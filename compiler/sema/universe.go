package sema

import (
	"blaise/compiler/source"
	"blaise/compiler/types"
)

// universe holds the names that no library unit can declare. All compilations share it, and none writes to it.
var universe = &scope{}

var predeclaredTypes = map[types.Type][]string{
	types.Int8:       {"Int8", "ShortInt"},
	types.Byte:       {"Byte", "UInt8"},
	types.Int16:      {"SmallInt", "Int16"},
	types.UInt16:     {"Word", "UInt16"},
	types.Int32:      {"Integer", "Int32", "LongInt"},
	types.UInt32:     {"Cardinal", "UInt32", "LongWord"},
	types.Int64:      {"Int64", "Int", "NativeInt", "PtrInt", "Comp"},
	types.UInt64:     {"UInt64", "UInt", "QWord", "NativeUInt", "PtrUInt"},
	types.Single:     {"Single", "Float32"},
	types.Double:     {"Double", "Float64", "Float", "Real", "Extended"},
	types.Boolean:    {"Boolean"},
	types.String:     {"string"},
	types.RawPointer: {"Pointer", "TClass"},
	types.PChar:      {"PChar"},
}

func init() {
	declare := func(name string, sym symbol) {
		sym.name, sym.state = source.Intern(name), resolved
		universe.put(&sym)
	}
	for t, names := range predeclaredTypes {
		for _, name := range names {
			declare(name, symbol{kind: typeSymbol, typ: t})
		}
	}
	for ordinal, name := range []string{"False", "True"} {
		declare(name, symbol{kind: constSymbol, constant: &types.Const{Type: types.Boolean, Value: types.IntConst(ordinal)}})
	}
	for name, b := range freeBuiltins() {
		declare(name, symbol{kind: builtinSymbol, builtin: b})
	}
	classBuiltins = map[source.Name]*builtin{
		source.Intern("classname"):    {bare: true, check: builtinCall.className},
		source.Intern("classtype"):    {bare: true, check: builtinCall.classType},
		source.Intern("inheritsfrom"): {least: 1, most: 1, check: builtinCall.inheritsFrom},
	}
	freeBuiltin = &builtin{check: builtinCall.free}
}
