package syntax

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"blaise/compiler/diag"
	"blaise/compiler/source"
	"blaise/compiler/syntax/builder"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/ast"
	"blaise/gen/parser"
	"blaise/gen/token"
)

// The parser's own recovery is local, so a misspelt 'class' or a missing 'begin' wrong-foots it again
// further on. This file tries small edits just before an error, and keeps one that also does away with later ones.

const (
	repairBudget  = 500_000 // tokens parsed in all
	trialOverhead = 50      // what starting a parse costs, in tokens
	editReach     = 12      // tokens before an error
	trialLength   = 1500    // tokens after it

	inventedName = "_"
)

// insertions is in order of preference.
var insertions = []string{
	";", "=", ")", "(", "begin", "end ;", "finally end ;", "class", "record", "interface", "type", "var", "const", "function", "procedure",
	"try", "case", "repeat", "if", inventedName, "<",
}

// edit replaces some tokens, or none, with others.
type edit struct {
	first, end int
	with       []lexer.Token
	// message, if there is one, tells the error better than the parser's.
	message string
}

func (r *reading) repair() {
	for next := 0; r.spent < repairBudget && !r.log.GaveUp; {
		i := slices.IndexFunc(r.log.Faults, func(f builder.Fault) bool { return f.First >= next && f.Error != nil })
		if i < 0 {
			return
		}
		fault := r.log.Faults[i]
		next = fault.First + 1
		if e, found := r.bestEdit(fault.First); found {
			r.apply(e, fault)
			next += len(e.with)
		}
	}
}

func (r *reading) apply(e edit, fault builder.Fault) {
	fault.Understood = e.message != "" && e.end > e.first
	if e.message != "" {
		fault.First, fault.Error = e.first, &diag.Diagnostic{Span: r.tokens[e.first].Span, Message: e.message}
	}
	if changed := slices.Concat(r.tokens[e.first:e.end], e.with)[0]; changed.Scanned == token.END || changed.Scanned == token.BEGIN {
		r.unbalanced = true
	}
	r.tokens = slices.Replace(r.tokens, e.first, e.end, e.with...)
	fault.First, fault.Last = e.first, min(max(e.first, fault.First), len(r.tokens)-1)
	r.mended = append(r.mended, fault)
	r.parse()
	r.spent += len(r.tokens)
}

func (r *reading) line(index int) int { return r.tokens[max(index, 0)].Span.Start.Line() }

func (r *reading) bestEdit(at int) (best edit, found bool) {
	from := at
	for from > max(at-editReach, 0) && r.line(from-1) == r.line(at-1) {
		from--
	}
	t := r.newTrial(from, at)
	// A name that is like a keyword, and parses as that keyword, needs no more proof.
	for _, e := range r.respellings(from, min(at+1, len(r.tokens)-1)) {
		if _, cured := t.try(e); cured {
			return e, true
		}
	}
	unedited, _ := t.run(edit{first: at, end: at}, new(builder.Log))
	least := unedited.lines
	consider := func(edits []edit, beyond source.Pos) {
		for _, e := range edits {
			if least <= 0 || r.spent >= repairBudget {
				return
			}
			if after, cured := t.try(e); cured && after.lines < least && after.first > beyond {
				best, found, least = e, true, after.lines
			}
		}
	}
	if consider(r.missingEnds(t.first, from), 0); found || unedited.second >= r.nextRoutine(at) {
		return best, found
	}
	least-- // doing away with the error itself is no gain
	for i := at; i >= from && least > 0; i-- {
		consider(r.editsAt(i), unedited.second)
	}
	return best, found
}

// nextRoutine is where errors stop following from the one at an index.
func (r *reading) nextRoutine(index int) source.Pos {
	for _, t := range r.tokens[index:min(index+trialLength, len(r.tokens))] {
		if (t.Scanned == token.PROCEDURE || t.Scanned == token.FUNCTION) && t.Span.Start.Column() == 1 {
			return t.Span.End
		}
	}
	return nowhere
}

// respellings takes each name that the file has only once for the keywords that it is like.
func (r *reading) respellings(from, to int) (edits []edit) {
	for i := from; i <= to; i++ {
		written := r.tokens[i]
		if written.Scanned != token.IDENT || builder.IsForeignWord(r.lexer.Name(&written)) {
			continue
		}
		isWritten := func(t lexer.Token) bool { return t.Scanned == token.IDENT && t.Value == written.Value }
		for _, word := range token.Text {
			if diag.Suggest(r.lexer.Name(&written).Key().String(), []string{word}) == "" {
				continue
			}
			if r.spent += len(r.tokens) / 16; !slices.ContainsFunc(r.tokens[:i], isWritten) {
				message := fmt.Sprintf("'%s' cannot stand here; did you mean '%s'?", r.lexer.Name(&written), word)
				edits = append(edits, edit{i, i + 1, r.invent(word, written.Span), message})
			}
		}
	}
	return edits
}

// missingEnds closes a block before each section or block that is indented no more than the declaration at first.
func (r *reading) missingEnds(first, end int) (edits []edit) {
	for i := end - 1; i > first; i-- {
		switch t := r.tokens[i]; t.Scanned {
		case token.VAR, token.CONST, token.TYPE, token.THREADVAR, token.BEGIN:
			if at := t.Span.Start; r.line(i-1) < at.Line() && at.Column() <= r.tokens[first].Span.Start.Column() {
				message := "an 'end' is missing somewhere before this '" + token.Text[t.Scanned] + "'"
				edits = append(edits, edit{i, i, r.invent("end ;", source.Span{Start: at, End: at}), message})
			}
		}
	}
	return edits
}

func (r *reading) invent(text string, span source.Span) (tokens []lexer.Token) {
	for word := range strings.FieldsSeq(text) {
		tokens = append(tokens, r.lexer.Invent(word, span))
	}
	return tokens
}

func (r *reading) editsAt(index int) (edits []edit) {
	here := r.tokens[index].Span.Start
	for _, text := range insertions {
		edits = append(edits, edit{first: index, end: index, with: r.invent(text, source.Span{Start: here, End: here})})
	}
	if r.tokens[index].Scanned != token.EOF {
		edits = append(edits, edit{first: index, end: index + 1})
	}
	return edits
}

// trial is the part of a file around an error, behind a heading that lets it be parsed alone.
type trial struct {
	*reading
	heading []lexer.Token
	// first and end bound the part, and edits are made between from and the error.
	first, from, at, end int
	arena                ast.Arena
	buffer               []lexer.Token
}

func (r *reading) newTrial(from, at int) *trial {
	t := &trial{reading: r, from: from, at: at, end: min(at+trialLength, len(r.tokens)-1)}
	after, _ := slices.BinarySearchFunc(r.log.Declarations, from, func(d builder.Declaration, index int) int { return d.First - index })
	if after == 0 {
		return t
	}
	start := r.log.Declarations[after-1]
	t.first = start.First
	heading := "program _ ;"
	if r.tokens[0].Scanned == token.UNIT {
		heading = "unit _ ; interface"
		if slices.ContainsFunc(r.tokens[:t.first], func(t lexer.Token) bool { return t.Scanned == token.IMPLEMENTATION }) {
			heading += " implementation"
		}
	}
	if r.tokens[t.first].Scanned != start.Section {
		heading += " " + token.Text[start.Section]
	}
	t.heading = r.invent(heading, r.tokens[t.first].Span)
	return t
}

// outcome is what went wrong in a trial.
type outcome struct {
	// lines counts those that have faults or were passed over.
	lines int
	// first and second are faults on different lines, or nowhere.
	first, second source.Pos
}

const nowhere source.Pos = math.MaxUint64

// try reports whether an edit cures the error, and if so what is left.
func (t *trial) try(e edit) (outcome, bool) {
	const settled = 3 // tokens that must parse after the error
	shift := len(t.heading) - t.first
	return t.run(e, &builder.Log{StopFrom: min(t.from, e.first) + shift, StopTo: t.at + shift + len(e.with) - (e.end - e.first) + settled})
}

func (t *trial) run(e edit, log *builder.Log) (result outcome, finished bool) {
	t.buffer = append(append(t.buffer[:0], t.heading...), t.tokens[t.first:e.first]...)
	t.buffer = append(append(t.buffer, e.with...), t.tokens[e.end:max(t.end, e.end)]...)
	t.buffer = append(t.buffer, t.tokens[len(t.tokens)-1])
	if !t.parses(log) {
		t.spent += log.StopTo + len(t.buffer)/16 + trialOverhead
		return result, false
	}
	t.spent += len(t.buffer) + trialOverhead
	result.first, result.second = nowhere, nowhere
	last, counted := len(t.buffer)-1, 0
	for _, fault := range log.Faults {
		at := t.buffer[min(fault.First, last)].Span.Start
		if cutShort := t.end < len(t.tokens)-1 && fault.First >= last-2; cutShort || at < t.tokens[t.from].Span.Start {
			continue
		}
		if at.Line() > result.first.Line() && result.first != nowhere {
			result.second = min(result.second, at)
		}
		result.first = min(result.first, at)
		end := t.buffer[min(fault.Last, last)].Span.Start.Line()
		result.lines += max(end-max(at.Line()-1, counted), 0)
		counted = max(counted, end)
	}
	return result, true
}

func (t *trial) parses(log *builder.Log) bool {
	defer func() {
		if cause := recover(); cause != nil && cause != (builder.Stopped{}) {
			panic(cause)
		}
	}()
	parser.Parse(builder.New(t.lexer, t.buffer, &t.arena, log))
	return !log.GaveUp
}
