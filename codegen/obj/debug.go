package obj

import (
	"encoding/json"

	"blaise/compiler/ir"
)

// Debug is what a unit compiled with -g tells a debugger. The linker turns it into DWARF, because
// only it knows which routines stay and on which lines the inlined ones are.
type Debug struct {
	Types []ir.DebugType
	// Variables has the parameters and locals of each routine, and the one variable of each piece of data.
	Variables map[ir.SymID][]Variable
}

// Variable is a source variable.
type Variable struct {
	Name string
	Type ir.DebugTypeID
	// FrameOffset counts from the routine's canonical frame address.
	FrameOffset int32 `json:",omitempty"`
	// Line counts from the routine's heading.
	Line     int32 `json:",omitempty"`
	IsParam  bool  `json:",omitempty"`
	Indirect bool  `json:",omitempty"`
}

// Debug returns nil for a unit that was compiled without -g.
func (u *Unit) Debug() (*Debug, error) {
	if len(u.debug) == 0 {
		return nil, nil
	}
	var debug Debug
	if json.Unmarshal(u.debug, &debug) != nil {
		return nil, ErrDamaged
	}
	return &debug, nil
}

func variablesOf(sym *ir.Symbol, code *Code) []Variable {
	if sym.Debug != nil {
		return []Variable{{Name: sym.Debug.Name, Type: sym.Debug.Type, Indirect: sym.Debug.Indirect}}
	}
	if code == nil || sym.Func == nil {
		return nil
	}
	var variables []Variable
	for _, v := range sym.Func.Vars {
		if int(v.Slot) < len(code.SlotOffsets) {
			variables = append(variables, Variable{v.Name, v.Type, code.SlotOffsets[v.Slot], v.Line, v.IsParam, v.Indirect})
		}
	}
	return variables
}
