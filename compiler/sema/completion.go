package sema

import (
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// CursorName is what an editor writes in place of a half-typed name, to be told what could stand there.
const CursorName = "Blaise__Cursor"

var cursorName = source.Intern(CursorName)

// NameKind is what sort of thing a name stands for.
type NameKind uint8

// The kinds of name.
const (
	ConstantName NameKind = iota
	TypeName
	VariableName
	FieldName
	RoutineName
	PropertyName
	ChoiceName
)

var nameKinds = [...]NameKind{
	constSymbol: ConstantName, typeSymbol: TypeName, templateSymbol: TypeName, varSymbol: VariableName,
	fieldSymbol: FieldName, routineSymbol: RoutineName, propertySymbol: PropertyName, builtinSymbol: RoutineName,
}

// Completion is a name that can be written somewhere.
type Completion struct {
	Name string
	Kind NameKind
	// Detail spells the declaration, if that has been resolved.
	Detail string

	symbol *symbol
}

func (c *checker) complete(id *ast.Ident, candidates func() []Completion) {
	if index := c.config.Index; index != nil && id.Name == cursorName && index.Completions == nil {
		index.Completions = candidates()
		// Spelling a declaration resolves more of it, which a mere suggestion must not do.
		for i, completion := range index.Completions {
			if sym := completion.symbol; sym != nil && sym.state == resolved {
				index.Completions[i].Detail = sym.detail()
			}
		}
	}
}

func labels(completions []Completion) []string {
	names := make([]string, len(completions))
	for i, completion := range completions {
		names[i] = completion.Name
	}
	return names
}

func (sym *symbol) completion() Completion {
	return Completion{Name: sym.name.String(), Kind: nameKinds[sym.kind], symbol: sym}
}

// visibleNames lists the names that can be written here, nearest first.
func (x *context) visibleNames() []Completion {
	var names []Completion
	s := x.scope
	for ; !s.isModule(); s = s.parent {
		if s.members != nil {
			names = append(names, x.memberNames(s.members)...)
		} else {
			names = s.appendNames(names)
		}
	}
	names = s.module.private.appendNames(s.module.public.appendNames(names))
	for _, m := range append(x.visibleUnits()[1:], x.prelude...) {
		names = x.exportedNames(names, m)
	}
	return universe.appendNames(names)
}

func (c *checker) exportedNames(names []Completion, m *module) []Completion {
	for _, name := range m.Names() {
		if sym := c.find(m.public, name); sym != nil {
			names = append(names, sym.completion())
		} else if choices := m.public.choices[name.Key()]; len(choices) > 0 {
			names = append(names, choices[0].completion())
		}
	}
	return names
}

func (c choice) completion() Completion {
	return Completion{Name: c.name.Name.String(), Kind: ChoiceName}
}

func (s *scope) appendNames(names []Completion) []Completion {
	for _, sym := range s.symbols {
		if sym.builtin == nil || !sym.builtin.internal {
			names = append(names, sym.completion())
		}
	}
	for _, choices := range s.choices {
		names = append(names, choices[0].completion())
	}
	return names
}

func (x *context) memberNames(s *structure) []Completion {
	var names []Completion
	if is[*types.Class](s.typ) {
		for _, name := range []string{"Free", "ClassName", "ClassType", "InheritsFrom"} {
			names = append(names, Completion{Name: name, Kind: RoutineName})
		}
	}
	for ; s != nil; s = x.parentOf(s) {
		for _, sym := range s.scope().symbols {
			if routine, ok := sym.decl.(*ast.RoutineDecl); x.canSee(s, sym.visibility) && (!ok || routine.Kind != ast.KindOperator) {
				if x.config.Index != nil && sym.state == unresolved {
					x.resolve(sym)
				}
				names = append(names, sym.completion())
			}
		}
	}
	return names
}

// choicesOf lists the members of an enumeration, or the alternatives of a variant.
func choicesOf(t types.Type) []Completion {
	var names []Completion
	switch t := types.Underlying(t).(type) {
	case *types.Enum:
		for _, member := range t.Members {
			names = append(names, Completion{Name: member.Name.String(), Kind: ChoiceName})
		}
	case *types.Variant:
		for _, alternative := range t.Alternatives {
			names = append(names, Completion{Name: alternative.Name.String(), Kind: ChoiceName})
		}
	}
	return names
}
