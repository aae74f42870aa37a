package lexer

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"blaise/compiler/source"
	"blaise/gen/token"
)

// MaxInclusion is how deep {$I} may go.
const MaxInclusion = 200

// inclusionCost is the least that one {$I} counts towards the size of the including file, which
// stops files that include each other many times over.
const inclusionCost = 4 << 10

// preprocessor is the state of the directives.
type preprocessor struct {
	options       Options
	defines       map[string]string // by lower-case name; made when first needed
	constants     constantTable
	conditions    []condition
	outer         int // how many of the conditions belong to including files
	skipping      bool
	including     []string // the paths of the files that wait for an included one
	includedBytes int
	unchecked     bool
	uncheckedFrom int
}

// condition is an open {$IF}.
type condition struct {
	span        source.Span
	wasSkipping bool
	taken       bool // a branch has been chosen, or none may be
	sawElse     bool
}

// directive is given the text between `{$` and `}`.
func (l *Lexer) directive(text string, span source.Span) {
	length := wordLength(text)
	name, argument := strings.ToUpper(text[:length]), strings.TrimSpace(text[length:])
	if l.conditional(name, argument, span) || l.skipping {
		return
	}
	switch setting := strings.ToUpper(argument); {
	case name == "DEFINE":
		symbol := l.symbolIn(argument, span)
		l.symbols()[symbol] = strings.TrimLeft(argument[len(symbol):], " \t:=")
	case name == "UNDEF":
		delete(l.symbols(), l.symbolIn(argument, span))
	case name == "R" && (setting == "+" || setting == "-"), name == "RANGECHECKS" && (setting == "ON" || setting == "OFF"):
		l.endUnchecked()
		l.unchecked = setting == "-" || setting == "OFF"
	case name == "I" && setting != "+" && setting != "-", name == "INCLUDE":
		l.include(argument, span)
	case name == "EMBED":
		l.embed(token.BYTES, argument, span)
	case name == "EMBEDSTR":
		l.embed(token.STRING, argument, span)
	case name == "ERROR", name == "FATAL":
		l.diags.Errorf(span, "%s", strings.Trim(argument, "'"))
	default:
		l.diags.Warningf(span, "unknown directive {$%s} is ignored", text[:length])
	}
}

// conditional reports whether name is one of the directives that choose text.
func (l *Lexer) conditional(name, argument string, span source.Span) bool {
	switch name {
	case "IF", "IFDEF", "IFNDEF", "IFOPT":
		l.conditions = append(l.conditions, condition{span: span, wasSkipping: l.skipping, taken: l.skipping})
	case "ELSE", "ELSEIF", "ENDIF", "IFEND":
		if len(l.conditions) == l.outer {
			l.errorf(span, "{$%s} has no {$IF} or {$IFDEF} before it", name)
			return true
		}
	default:
		return false
	}
	open := &l.conditions[len(l.conditions)-1]
	l.skipping = open.wasSkipping
	if name == "ENDIF" || name == "IFEND" {
		l.conditions = l.conditions[:len(l.conditions)-1]
		return true
	}
	if open.sawElse {
		l.errorf(span, "{$%s} cannot follow {$ELSE}", name)
	}
	open.sawElse = name == "ELSE"
	chosen := !open.taken && l.holds(name, argument, span)
	open.taken, l.skipping = open.taken || chosen, !chosen
	return true
}

func (l *Lexer) holds(name, argument string, span source.Span) bool {
	switch name {
	case "IFDEF", "IFNDEF":
		_, defined := l.symbols()[l.symbolIn(argument, span)]
		return defined == (name == "IFDEF")
	case "IFOPT":
		l.errorf(span, "Blaise has no {$IFOPT}; test a symbol with {$IFDEF}")
		return false
	case "ELSE":
		return true
	}
	holds, problem := l.evaluate(argument)
	if problem != "" {
		l.errorf(span, "%s", problem)
	}
	return holds
}

// closeConditions ends a file, at whose start some conditions were open.
func (l *Lexer) closeConditions(open int) {
	if len(l.conditions) > open && !l.stopped {
		l.stop(l.conditions[len(l.conditions)-1].span, "this condition has no {$ENDIF}")
	}
}

func (l *Lexer) symbolIn(argument string, span source.Span) string {
	length := wordLength(argument)
	if length == 0 {
		l.errorf(span, "this directive needs the name of a symbol")
	}
	return strings.ToLower(argument[:length])
}

func (l *Lexer) symbols() map[string]string {
	if l.defines == nil {
		l.defines = make(map[string]string)
		for _, define := range l.options.Defines {
			name, value, _ := strings.Cut(define, "=")
			l.defines[strings.ToLower(name)] = value
		}
	}
	return l.defines
}

// endUnchecked ends any range under {$R-}, and starts the next.
func (l *Lexer) endUnchecked() {
	if l.unchecked && l.uncheckedFrom < len(l.Tokens) {
		l.Unchecked = append(l.Unchecked, Range{l.uncheckedFrom, len(l.Tokens)})
	}
	l.uncheckedFrom = len(l.Tokens)
}

// read reads the file that a directive names.
func (l *Lexer) read(argument string, span source.Span) (path string, data []byte, ok bool) {
	path = argument
	if len(path) >= 2 && path[0] == '\'' && path[len(path)-1] == '\'' {
		path = strings.ReplaceAll(path[1:len(path)-1], "''", "'")
	}
	if path == "" {
		l.errorf(span, "this directive needs the name of a file")
		return "", nil, false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(l.file.Path()), path)
	}
	readFile := l.options.ReadFile
	if readFile == nil {
		readFile = source.ReadFile
	}
	data, err := readFile(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		l.errorf(span, "cannot read '%s': %v", path, err)
	}
	return path, data, err == nil
}

func (l *Lexer) embed(kind token.Kind, argument string, span source.Span) {
	_, data, _ := l.read(argument, span)
	l.emit(Token{Span: span, Kind: kind, Value: l.addString(string(data))})
}

func (l *Lexer) include(argument string, span source.Span) {
	path, data, ok := l.read(argument, span)
	if !ok {
		return
	}
	l.includedBytes += max(len(data), inclusionCost)
	switch {
	case len(l.including) >= MaxInclusion && slices.Contains(l.including, path):
		l.stop(span, "'%s' includes itself, past the limit of %d levels", path, MaxInclusion)
	case len(l.including) >= MaxInclusion:
		l.stop(span, "files are included more than %d levels deep", MaxInclusion)
	case l.includedBytes > source.MaxFileSize:
		l.stop(span, "with what it includes, %v", source.ErrTooLarge)
	default:
		including, outer := l.scanner, l.outer
		l.including, l.outer = append(l.including, l.file.Path()), len(l.conditions)
		l.endUnchecked()
		l.scanFile(path, data)
		l.endUnchecked()
		including.previous = l.previous
		l.including, l.scanner, l.outer = l.including[:len(l.including)-1], including, outer
	}
}
