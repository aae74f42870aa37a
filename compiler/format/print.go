package format

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"blaise/compiler/source"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/token"
)

const indentation = "  "

// conditional matches the directives that stand at the margin, since they cut across the structure.
var conditional = regexp.MustCompile(`(?i)^(\{|\(\*)\$(if|else|endif)`)

func (l *layout) print(text string) []byte {
	lineStarts := []int{0}
	for i := range len(text) {
		if text[i] == '\n' {
			lineStarts = append(lineStarts, i+1)
		}
	}
	offset := func(at source.Pos) int { return lineStarts[at.Line()-1] + at.Column() - 1 }

	var out bytes.Buffer
	next := 0 // the token that is printed next
	// level is that of the current line, and open has that of the line of each bracket that is open.
	level, open := 0, []int{}
	for i := range l.pieces {
		piece := &l.pieces[i]
		isToken := next < len(l.tokens) && l.tokens[next].Piece == piece
		if i > 0 {
			previous := &l.pieces[i-1]
			gap := text[offset(previous.Span.Start)+len(previous.Text) : offset(piece.Span.Start)]
			breaks := min(strings.Count(gap, "\n"), 2)
			switch {
			case breaks > 0 && piece.Kind == token.DIRECTIVE && conditional.MatchString(piece.Text):
				out.WriteString(strings.Repeat("\n", breaks))
			case piece.Skipped || piece.Kind == token.ASM_TEXT || previous.Kind == token.ASM_TEXT:
				// The compiler has no structure for these.
				out.WriteString(gap)
			case breaks > 0 || isToken && l.tokens[next].breaks:
				out.WriteString(strings.Repeat("\n", max(breaks, 1)))
				level = l.levelAt(next, isToken)
				if isToken && closesBracket(piece) && len(open) > 0 {
					level = open[len(open)-1]
				}
				out.WriteString(strings.Repeat(indentation, level))
			case isToken && next > 0 && l.tokens[next-1].Piece == previous:
				if l.needsSpace(next) {
					out.WriteByte(' ')
				}
			case !isToken && !slices.Contains([]string{"(", "["}, previous.Text) || isToken && !hugsPrevious(piece.Text):
				out.WriteByte(' ')
			}
		}
		out.WriteString(piece.Text)
		if !isToken {
			continue
		}
		if next++; piece.Kind == token.LPAREN || piece.Kind == token.LBRACKET {
			open = append(open, level)
		} else if closesBracket(piece) && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	out.WriteByte('\n')
	return out.Bytes()
}

func closesBracket(p *lexer.Piece) bool { return p.Kind == token.RPAREN || p.Kind == token.RBRACKET }

// levelAt gives a comment the level of the token after it, or that of the block which the token closes.
func (l *layout) levelAt(next int, isToken bool) int {
	if next == len(l.tokens) {
		return 0
	}
	if t := &l.tokens[next]; !isToken && t.closes && l.word(next) != "else" {
		return t.level + 1
	}
	return l.tokens[next].level
}

func hugsPrevious(text string) bool {
	return slices.Contains([]string{",", ";", ")", "]", ".", "..", ":"}, text)
}

// These take their brackets as a routine's name does.
var calledWords = []string{")", "]", "^", ">", "procedure", "function", "class", "interface", "exit"}

func (l *layout) needsSpace(i int) bool {
	before, after := &l.tokens[i-1], &l.tokens[i]
	left, right := l.word(i-1), l.word(i)
	switch {
	case before.prefix || before.tight || slices.Contains([]string{"(", "[", ".", "..", "@"}, left):
		return false
	case right == ";" && (left == ":" || lexer.IsReserved(before.Kind) && slices.Contains([]string{"do", "then", "else"}, left)):
		return true
	case hugsPrevious(right):
		// A number would take the dot for its own.
		return strings.HasPrefix(right, ".") && (right == "." && before.Kind == token.INTEGER || before.Kind == token.FLOAT)
	case before.infix || after.infix || before.spaced || after.prefix:
		return true
	case left == "<" || right == "<" || right == ">" || right == "^":
		return false
	case right == "[" && (left == "procedure" || left == "function"):
		return true
	case right == "(" || right == "[":
		return before.Kind != token.IDENT && left != "array" && !slices.Contains(calledWords, left)
	}
	return true
}
