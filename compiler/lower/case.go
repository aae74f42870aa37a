package lower

import (
	"cmp"
	"slices"

	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// choice sends a subject that lies in any of some ranges to a block.
type choice struct {
	ranges []*ast.ValueRange
	target ir.BlockID
}

func (f *function) HandleCaseStmt(n *ast.CaseStmt) {
	defer f.leave(f.enter())
	subject := f.value(n.Subject)
	choices, done := make([]choice, len(n.Arms)), f.b.NewBlock()
	for i, arm := range n.Arms {
		choices[i] = choice{arm.Ranges, f.b.NewBlock()}
	}
	otherwise := done
	if n.Else != nil {
		otherwise = f.b.NewBlock()
	}
	f.choose(n.Subject, subject, choices, otherwise)
	for i, arm := range n.Arms {
		f.b.SetBlock(choices[i].target)
		f.statement(arm.Body)
		f.b.Jump(done)
	}
	if n.Else != nil {
		f.b.SetBlock(otherwise)
		f.HandleBlockStmt(n.Else)
		f.b.Jump(done)
	}
	f.b.SetBlock(done)
}

func (f *function) VisitMembership(n *ast.Membership) value {
	subject := f.value(n.Operand)
	return f.typed(types.Boolean, f.truthOf(func(yes, no ir.BlockID) {
		f.choose(n.Operand, subject, []choice{{n.Ranges, yes}}, no)
	}))
}

// choose goes to the first choice that matches subject, which is the value of node.
func (f *function) choose(node ast.Value, subject value, choices []choice, otherwise ir.BlockID) {
	if node.Type() == types.String {
		if labels, ok := textLabels(choices); ok {
			f.switchOnText(subject.scalar(), labels, otherwise)
			return
		}
		subject = f.hold(subject, lent)
	} else if cases, ok := disjointCases(choices); ok {
		f.switchOn(subject.scalar(), cases, otherwise)
		return
	}
	for _, c := range choices {
		for _, r := range c.ranges {
			scope, next := f.enter(), f.b.NewBlock()
			matches := f.inRange(node.Type(), subject.scalar(), r)
			f.leave(scope)
			f.b.If(matches, c.target, next)
			f.b.SetBlock(next)
		}
	}
	f.b.Jump(otherwise)
}

func (f *function) inRange(t types.Type, subject ir.Value, r *ast.ValueRange) ir.Value {
	test := func(op ast.BinaryOp, limit ast.Value) ir.Value {
		return f.compare(op, subject, f.scalar(limit), isUnsigned(t))
	}
	if t == types.String {
		return f.hook(stringsEqual, subject, f.scalar(r.Low))
	}
	if r.High == nil {
		return test(ast.OpEqual, r.Low)
	}
	return f.b.Binary(ir.And, test(ast.OpGreaterEqual, r.Low), test(ast.OpLessEqual, r.High))
}

// disjointCases returns the labels if they are all constant, and their order does not matter.
func disjointCases(choices []choice) ([]ir.Case, bool) {
	var cases []ir.Case
	for _, c := range choices {
		for _, r := range c.ranges {
			low, isConstant := constantOf[types.IntConst](r.Low)
			high := low
			if isConstant && r.High != nil {
				high, isConstant = constantOf[types.IntConst](r.High)
			}
			if !isConstant || low > high {
				return nil, false
			}
			cases = append(cases, ir.Case{Low: int64(low), High: int64(high), Target: c.target})
		}
	}
	slices.SortFunc(cases, func(a, b ir.Case) int { return cmp.Compare(a.Low, b.Low) })
	for i := 1; i < len(cases); i++ {
		if cases[i].Low <= cases[i-1].High {
			return nil, false
		}
	}
	return cases, true
}

func (f *function) switchOn(x ir.Value, cases []ir.Case, otherwise ir.BlockID) {
	switch {
	case len(cases) != 1:
		f.b.Switch(x, otherwise, cases)
	case cases[0].Low == cases[0].High:
		f.b.If(f.b.Binary(ir.Eq, x, f.b.Int(cases[0].Low)), cases[0].Target, otherwise)
	default:
		above := f.b.Binary(ir.Sub, x, f.b.Int(cases[0].Low))
		f.b.If(f.b.Binary(ir.ULe, above, f.b.Int(cases[0].High-cases[0].Low)), cases[0].Target, otherwise)
	}
}

type textLabel struct {
	text   string
	target ir.BlockID
}

// textLabels returns the labels if they are all constant strings.
func textLabels(choices []choice) ([]textLabel, bool) {
	var labels []textLabel
	for _, c := range choices {
		for _, r := range c.ranges {
			text, isConstant := textOf(r.Low)
			if !isConstant {
				return nil, false
			}
			labels = append(labels, textLabel{text, c.target})
		}
	}
	return labels, true
}

// switchOnText chooses by a string's length, and then by one word of its bytes after another.
func (f *function) switchOnText(s ir.Value, labels []textLabel, otherwise ir.BlockID) {
	byLength := func(text string) int64 { return int64(len(text)) }
	f.splitLabels(f.b.Length(s), labels, byLength, otherwise, func(group []textLabel) { f.switchOnBytes(s, group, 0, otherwise) })
}

// switchOnBytes chooses among labels as long as s, which equal it up to an offset.
func (f *function) switchOnBytes(s ir.Value, labels []textLabel, from int, otherwise ir.BlockID) {
	length := len(labels[0].text)
	switch {
	case from >= length:
		f.b.Jump(labels[0].target)
	case len(labels) == 1:
		f.b.If(f.hasBytes(s, labels[0].text, from), labels[0].target, otherwise)
	default:
		at := min(from, length-chunkSize(length))
		byChunk := func(text string) int64 { return chunkAt(text, at) }
		f.splitLabels(f.loadChunk(s, length, at), labels, byChunk, otherwise, func(group []textLabel) {
			f.switchOnBytes(s, group, at+chunkSize(length), otherwise)
		})
	}
}

// splitLabels switches on x, and lets refine go on with each group of labels whose key that is.
func (f *function) splitLabels(x ir.Value, labels []textLabel, key func(string) int64, otherwise ir.BlockID, refine func([]textLabel)) {
	slices.SortStableFunc(labels, func(a, b textLabel) int { return cmp.Compare(key(a.text), key(b.text)) })
	var cases []ir.Case
	start := f.b.Current()
	for len(labels) > 0 {
		k, count := key(labels[0].text), 1
		for count < len(labels) && key(labels[count].text) == k {
			count++
		}
		cases = append(cases, ir.Case{Low: k, High: k, Target: f.b.NewBlock()})
		f.b.SetBlock(cases[len(cases)-1].Target)
		refine(labels[:count])
		labels = labels[count:]
	}
	f.b.SetBlock(start)
	f.switchOn(x, cases, otherwise)
}
