// Package lexer splits source text into tokens, and obeys its directives.
package lexer

import (
	"slices"
	"strings"

	"blaise/compiler/diag"
	"blaise/compiler/source"
	"blaise/gen/token"
)

// Options is what a file's directives can see.
type Options struct {
	// Defines is every defined symbol, the predefined ones too, as NAME or NAME=INTEGER.
	Defines []string
	// ReadFile reads an included or embedded file, whose path has been joined to the folder of the
	// file that names it. Nil means source.ReadFile.
	ReadFile func(path string) ([]byte, error)
}

// Token holds no pointer, so that the collector need not scan a file's tokens.
type Token struct {
	Span source.Span
	// Value indexes the Lexer's table for the token's kind. The parser keeps a bracket's partner here.
	Value uint32
	Kind  token.Kind
	// Word is the contextual word that an IDENT spells, if any.
	Word token.Kind
	// Faulty says that an error was reported at the token or just before it.
	Faulty bool
	// Scanned is the Kind that the token had before the parser renamed it.
	Scanned token.Kind
}

// Number is the value of an INTEGER or, as IEEE 754 bits, of a FLOAT.
type Number struct {
	Bits      uint64
	IsPattern bool // written in hex, octal or binary
}

// Range is the tokens from First up to End, which are all from one file.
type Range struct{ First, End int }

// Piece is a token, a comment or a directive as it is written.
type Piece struct {
	Kind    token.Kind // None for text that is no token
	Text    string
	Span    source.Span
	Skipped bool // a conditional leaves it out
}

// MaxErrors is the number of errors after which the rest of a file is not read.
const MaxErrors = 500

// Lexer holds one file's tokens. Using it for another file reuses its memory.
type Lexer struct {
	Tokens    []Token // the last is EOF
	Numbers   []Number
	Strings   []string // for STRING, BYTES and ASM_TEXT
	Unchecked []Range  // what is under {$R-}

	// KeepPieces asks for Pieces: all of the main file but its white space, in order.
	KeepPieces bool
	Pieces     []Piece

	names nameTable
	scanner
	preprocessor
	diags   *diag.List
	errors  int
	faulty  bool // the next token is Faulty
	stopped bool
}

// scanner is a place in one file.
type scanner struct {
	text      string
	file      source.FileID
	offset    int
	line      int
	lineStart int
	previous  token.Kind
}

// Scan reads a file's bytes.
func (l *Lexer) Scan(path string, data []byte, options Options, diags *diag.List) {
	const bytesPerToken = 5 // a little less than in most code
	if room := len(data)/bytesPerToken + 1; cap(l.Tokens) < room {
		l.Tokens = make([]Token, 0, room)
	}
	clear(l.Strings)
	*l = Lexer{
		Tokens: l.Tokens[:0], Numbers: l.Numbers[:0], Strings: l.Strings[:0], KeepPieces: l.KeepPieces,
		names: l.names, preprocessor: preprocessor{options: options}, diags: diags,
	}
	l.names.prepare()
	l.scanFile(path, data)
	l.endUnchecked()
	end := l.pos(l.offset)
	if len(l.Tokens) > 0 {
		end = l.Tokens[len(l.Tokens)-1].Span.End
	}
	l.Tokens = append(l.Tokens, Token{Span: source.Span{Start: end, End: end}, Kind: token.EOF, Scanned: token.EOF, Faulty: l.faulty || l.stopped})
}

// Name returns the name of an IDENT or of a word.
func (l *Lexer) Name(t *Token) source.Name { return l.names.entries[t.Value].name }

// Invent makes the token for a word or a symbol that the file lacks.
func (l *Lexer) Invent(text string, span source.Span) Token {
	t := Token{Span: span}
	if isLetter(text[0]) {
		t.Value, _ = l.names.scan(text, 0)
		t.Kind, t.Word = l.names.entries[t.Value].kind, l.names.entries[t.Value].word
	} else {
		t.Kind = token.Kind(slices.Index(token.Text[:], text))
	}
	t.Scanned = t.Kind
	return t
}

func (l *Lexer) scanFile(path string, data []byte) {
	text, err := source.Decode(data)
	l.scanner = scanner{text: text, file: source.FileFor(path), line: 1}
	l.file.SetText(text)
	switch {
	case err != nil:
		l.stop(l.spanFrom(0), "%v", err)
	case !strings.Contains(text, "\n") && strings.Contains(strings.TrimRight(text, "\r"), "\r"):
		l.stop(l.spanFrom(0), "the lines of this file end in CR alone; save it with LF or CRLF line endings")
	}
	open := len(l.conditions)
	for !l.stopped && l.skipSpace() {
		l.scanToken()
	}
	l.closeConditions(open)
}

// skipSpace reports whether there is more text.
func (l *Lexer) skipSpace() bool {
	text := l.text
	for i := l.offset; i < len(text); i++ {
		if c := text[i]; c > ' ' {
			l.offset = i
			return true
		} else if c == '\n' {
			l.line++
			l.lineStart = i + 1
		}
	}
	l.offset = len(text)
	return false
}

func (l *Lexer) scanToken() {
	start := l.offset
	t := Token{Span: source.Span{Start: l.pos(start)}}
	switch c := l.text[start]; {
	case isLetter(c):
		t.Value, l.offset = l.names.scan(l.text, start)
		entry := &l.names.entries[t.Value]
		t.Kind, t.Word = entry.kind, entry.word
	case loneSymbols[c] != token.None:
		t.Kind = loneSymbols[c]
		l.offset++
	case isDigit(c), c == '$', c == '&' && isDigit(l.peek(1)), c == '%' && isDigit(l.peek(1)) && !endsOperand(l.previous):
		t.Kind, t.Value = l.scanNumber()
	case c == '\'', c == '#', c == '"':
		t.Kind, t.Value = token.STRING, l.addString(l.scanString())
	case c == '{', c == '(' && l.peek(1) == '*', c == '/' && (l.peek(1) == '/' || l.peek(1) == '*'):
		l.scanComment()
		return
	default:
		t.Kind = l.scanSymbol()
	}
	t.Span.End = l.pos(l.offset)
	l.keep(t.Kind, start, t.Span)
	if t.Kind != token.None {
		l.emit(t)
	}
	if t.Kind == token.ASM {
		l.scanAsm()
	}
}

func (l *Lexer) emit(t Token) {
	if !l.skipping {
		t.Faulty, l.faulty = l.faulty, false
		t.Scanned, l.previous = t.Kind, t.Kind
		l.Tokens = append(l.Tokens, t)
	}
}

func (l *Lexer) keep(kind token.Kind, start int, span source.Span) {
	if l.KeepPieces && len(l.including) == 0 {
		l.Pieces = append(l.Pieces, Piece{kind, l.text[start:l.offset], span, l.skipping})
	}
}

func (l *Lexer) addString(s string) uint32 {
	l.Strings = append(l.Strings, s)
	return uint32(len(l.Strings) - 1)
}

func (l *Lexer) scanComment() {
	start, opening := l.offset, l.here(1)
	rest := l.text[start:]
	opener, closer := "{", "}"
	switch {
	case strings.HasPrefix(rest, "//"):
		line, _, _ := strings.Cut(rest, "\n")
		line = strings.TrimRight(line, "\r")
		if i := strings.IndexByte(line, '\r'); i >= 0 && strings.TrimSpace(line[i:]) != "" {
			l.errorf(l.here(i), "this comment ends in CR alone, and would hide the next line; save the file with LF or CRLF line endings")
		}
		l.offset += len(line)
		l.keep(token.COMMENT, start, l.spanFrom(start))
		return
	case rest[0] == '(':
		opener, closer = "(*", "*)"
	case rest[0] == '/':
		opener, closer = "/*", "*/"
		l.errorf(l.here(2), "a comment is written { like this } or after //")
	}
	body, _, closed := strings.Cut(rest[len(opener):], closer)
	if !closed {
		if opener == "/*" {
			l.offset += len(opener)
			return
		}
		l.stop(opening, "this comment is never closed with '%s'", closer)
		return
	}
	l.moveTo(start + len(opener) + len(body) + len(closer))
	span := source.Span{Start: opening.Start, End: l.pos(l.offset)}
	directive, isDirective := strings.CutPrefix(body, "$")
	if isDirective && opener == "{" {
		l.keep(token.DIRECTIVE, start, span)
		l.directive(directive, span)
		return
	}
	l.keep(token.COMMENT, start, span)
	if isDirective && !l.skipping {
		l.diags.Warningf(span, "this is a comment; a directive is written {$...}")
	}
}

// scanAsm takes the text up to the first `end` that is not in a comment, a string or a longer name.
func (l *Lexer) scanAsm() {
	start, text := l.offset, l.text
	opening := l.spanFrom(start - len("asm"))
	for i := start; i < len(text); {
		rest, length := text[i:], 1
		switch c := rest[0]; {
		case c == '#', strings.HasPrefix(rest, "//"):
			length += strings.IndexByte(rest, '\n')
		case c == '{':
			length += strings.IndexByte(rest, '}')
		case c == '"':
			length += 1 + strings.IndexAny(rest[1:], "\"\n")
		case strings.HasPrefix(rest, "/*"):
			length += 1 + strings.Index(rest, "*/")
		case isLetter(c), c == '.', c == '%', c == '$', c == '@':
			length += wordLength(rest[1:])
			if strings.EqualFold(rest[:length], "end") {
				l.moveTo(i)
				span := source.Span{Start: opening.End, End: l.pos(i)}
				l.keep(token.ASM_TEXT, start, span)
				l.emit(Token{Span: span, Kind: token.ASM_TEXT, Value: l.addString(strings.ReplaceAll(text[start:i], "\r\n", "\n"))})
				return
			}
		}
		if length == 0 || length == 1 && strings.HasPrefix(rest, "/*") {
			break // a comment runs to the end of the file
		}
		i += length
	}
	if !l.skipping {
		l.stop(opening, "this 'asm' has no 'end'")
	}
}

func (l *Lexer) peek(ahead int) byte {
	if i := l.offset + ahead; i < len(l.text) {
		return l.text[i]
	}
	return 0
}

// moveTo goes forward over text that may have line breaks.
func (l *Lexer) moveTo(offset int) {
	passed := l.text[l.offset:offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		l.line += strings.Count(passed, "\n")
		l.lineStart = l.offset + last + 1
	}
	l.offset = offset
}

// pos needs an offset on the current line.
func (l *Lexer) pos(offset int) source.Pos {
	return source.MakePos(l.file, l.line, offset-l.lineStart+1)
}

func (l *Lexer) spanFrom(start int) source.Span {
	return source.Span{Start: l.pos(start), End: l.pos(l.offset)}
}

func (l *Lexer) here(length int) source.Span {
	return source.Span{Start: l.pos(l.offset), End: l.pos(l.offset + length)}
}

// errorf reports a fault in text that is not skipped.
func (l *Lexer) errorf(span source.Span, format string, args ...any) {
	if l.skipping || l.stopped {
		return
	}
	l.diags.Errorf(span, format, args...)
	l.faulty = true
	l.errors++
	l.stopped = l.errors >= MaxErrors
}

// stop reports a fault after which nothing can be read.
func (l *Lexer) stop(span source.Span, format string, args ...any) {
	l.diags.Errorf(span, format, args...)
	l.stopped = true
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 || c == '_' }

func isDigit(c byte) bool { return c-'0' < 10 }

func wordLength(text string) int {
	n := 0
	for n < len(text) && (isLetter(text[n]) || isDigit(text[n])) {
		n++
	}
	return n
}

func endsOperand(kind token.Kind) bool {
	switch kind {
	case token.IDENT, token.INTEGER, token.FLOAT, token.STRING, token.NIL, token.RPAREN, token.RBRACKET, token.CARET, token.END:
		return true
	}
	return false
}
