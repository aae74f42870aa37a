package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"blaise/compiler/diag"
	"blaise/compiler/sema"
	"blaise/compiler/source"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/token"
)

var completionKinds = [...]protocol.CompletionItemKind{
	sema.ConstantName: protocol.CompletionItemKindConstant, sema.TypeName: protocol.CompletionItemKindClass,
	sema.VariableName: protocol.CompletionItemKindVariable, sema.FieldName: protocol.CompletionItemKindField,
	sema.RoutineName: protocol.CompletionItemKindFunction, sema.PropertyName: protocol.CompletionItemKindProperty,
	sema.ChoiceName: protocol.CompletionItemKindEnumMember,
}

const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// tokensOf lists a text's tokens, and those that its conditionals skip.
func (s *server) tokensOf(path, text string) []lexer.Piece {
	l := lexer.Lexer{KeepPieces: true}
	l.Scan(path, []byte(text), s.syntaxOptions(), &diag.List{})
	return slices.DeleteFunc(l.Pieces, func(p lexer.Piece) bool { return p.Kind == token.COMMENT || p.Kind == token.DIRECTIVE })
}

// tokensBefore lists the tokens of the text before the cursor.
func (s *server) tokensBefore(text string) []lexer.Piece {
	return slices.DeleteFunc(s.tokensOf("<prefix>", text), func(p lexer.Piece) bool { return p.Skipped })
}

var closerOf = map[token.Kind]string{token.LPAREN: ")", token.LBRACKET: "]"}

// ending returns what would finish the last statement of a text, as far as its brackets go.
func (s *server) ending(text string) string {
	var closers string
	depth := 0
	// The last lines will do, and lexing all of a long file would double the wait.
	start := max(strings.LastIndex(text, ";\n"), strings.LastIndex(text, ";\r")) + 1
	for _, t := range slices.Backward(s.tokensBefore(text[start:])) {
		switch closer := closerOf[t.Kind]; {
		case t.Kind == token.RPAREN || t.Kind == token.RBRACKET:
			depth++
		case closer != "" && depth > 0:
			depth--
		default:
			closers += closer
		}
	}
	return closers + ";"
}

// Completion checks the file with a name that nothing declares in place of the one being typed.
func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	path := s.pathOf(params.TextDocument.URI)
	d := s.document(path)
	cursor := d.offset(params.Position)
	before, after := strings.TrimRight(d.text[:cursor], nameBytes), strings.TrimLeft(d.text[cursor:], nameBytes)
	// At the end of a line, the statement is probably unfinished, and would swallow the next.
	endings := []string{"", s.ending(before)}
	if rest, _, _ := strings.Cut(after, "\n"); strings.TrimSpace(rest) == "" {
		slices.Reverse(endings)
	}
	var found []sema.Completion
	for _, ending := range endings {
		if found == nil {
			found = s.analyseAs(path, before+sema.CursorName+ending+after).Index.Completions
		}
	}

	items := protocol.CompletionItemSlice{}
	seen := map[source.Name]bool{}
	add := func(item protocol.CompletionItem) {
		if key := source.Intern(item.Label).Key(); !seen[key] && item.Label != sema.CursorName {
			seen[key] = true
			items = append(items, item)
		}
	}
	for _, c := range found {
		item := protocol.CompletionItem{Label: c.Name, Kind: completionKinds[c.Kind]}
		if c.Detail != "" {
			item.Detail = protocol.NewOptional(withUnknowns(c.Detail))
		}
		add(item)
	}
	switch {
	case len(items) == 0 && s.inUsesClause(before):
		for _, name := range s.session.Units(path) {
			add(protocol.CompletionItem{Label: name, Kind: protocol.CompletionItemKindModule})
		}
	case len(items) > 0 && !strings.HasSuffix(before, "."):
		for kind, word := range token.Text {
			if lexer.IsReserved(token.Kind(kind)) {
				add(protocol.CompletionItem{Label: word, Kind: protocol.CompletionItemKindKeyword})
			}
		}
	}
	return items, nil
}

func (s *server) inUsesClause(before string) bool {
	for _, t := range slices.Backward(s.tokensBefore(before)) {
		if t.Kind != token.IDENT && t.Kind != token.COMMA && t.Kind != token.DOT {
			return t.Kind == token.USES
		}
	}
	return false
}

// openCall finds the innermost parenthesis that is still open, and counts the arguments before the last.
func openCall(tokens []lexer.Piece) (open, argument int) {
	depth := 0
	for i, t := range slices.Backward(tokens) {
		switch t.Kind {
		case token.RPAREN, token.RBRACKET:
			depth++
		case token.LPAREN, token.LBRACKET:
			if depth > 0 {
				depth--
			} else if t.Kind == token.LPAREN && i > 0 && tokens[i-1].Kind == token.IDENT {
				return i, argument
			} else {
				argument = 0
			}
		case token.COMMA:
			if depth == 0 {
				argument++
			}
		case token.SEMICOLON, token.BEGIN:
			if depth == 0 {
				return 0, 0
			}
		}
	}
	return 0, 0
}

func (s *server) SignatureHelp(_ context.Context, params *protocol.SignatureHelpParams) (*protocol.SignatureHelp, error) {
	path := s.pathOf(params.TextDocument.URI)
	d := s.document(path)
	cursor := d.offset(params.Position)
	tokens := s.tokensBefore(d.text[:cursor])
	open, argument := openCall(tokens)
	if open == 0 {
		return nil, nil
	}
	callee := d.offsetOf(tokens[open-1].Span.Start)
	isCall := func(r *sema.Reference) bool { return r.Overloads != nil }
	r := referenceAt(s.analyse(path), d.pos(path, callee), isCall)
	if r == nil {
		// The arguments so far may be what keeps the call from parsing.
		emptied := d.text[:d.offsetOf(tokens[open].Span.End)] + ")" + strings.TrimPrefix(d.text[cursor:], ")")
		if r = referenceAt(s.analyseAs(path, emptied), d.pos(path, callee), isCall); r == nil {
			return nil, nil
		}
	}
	help := &protocol.SignatureHelp{ActiveParameter: protocol.NewNullable(uint32(argument))}
	for i, overload := range r.Overloads {
		signature := protocol.SignatureInformation{Label: withUnknowns(overload.Heading)}
		for _, param := range overload.Params {
			signature.Parameters = append(signature.Parameters, protocol.ParameterInformation{Label: protocol.String(withUnknowns(param))})
		}
		if help.ActiveSignature == nil && argument < len(overload.Params) {
			help.ActiveSignature = new(uint32(i))
		}
		help.Signatures = append(help.Signatures, signature)
	}
	return help, nil
}
