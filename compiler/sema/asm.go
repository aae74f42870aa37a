package sema

import (
	"regexp"
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// asmWord matches registers and directives whole, so that no part of one is taken for a name.
var asmWord = regexp.MustCompile(`[%\w.]+`)

// asmNames looks up every word, as only the back end knows which are operands. It refuses the others.
func (x *context) asmNames(text *ast.AsmText) (names []AsmName) {
	for _, word := range slices.Compact(slices.Sorted(slices.Values(asmWord.FindAllString(text.Text, -1)))) {
		result := x.lookup(source.Intern(word), nil)
		sym := result.symbol
		if sym == nil || result.builtIn || sym.kind != varSymbol && sym.kind != routineSymbol || !sym.scope.isModule() {
			continue
		}
		x.resolve(sym)
		if v := sym.variable; v != nil && v.Kind == types.GlobalVar {
			v.Read, v.Written, v.Escapes, v.NonLocal = true, true, true, true
			names = append(names, AsmName{Word: word, Variable: v})
		} else if len(sym.routines) == 1 && !sym.routines[0].isTemplate() && !sym.routines[0].Is(types.Intrinsic) {
			names = append(names, AsmName{Word: word, Routine: sym.routines[0].Routine})
		}
	}
	return names
}
