package lexer

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"blaise/gen/token"
)

func (l *Lexer) scanNumber() (token.Kind, uint32) {
	start, kind := l.offset, token.INTEGER
	base := l.scanBase()
	digits := l.offset
	l.skipDigits(base)
	if base == 10 && l.skipFraction() {
		kind = token.FLOAT
	}
	text := strings.ReplaceAll(l.text[digits:l.offset], "_", "")

	number := Number{IsPattern: base != 10}
	var err error
	if kind == token.FLOAT {
		var value float64
		value, err = strconv.ParseFloat(text, 64)
		number.Bits = math.Float64bits(value)
	} else {
		number.Bits, err = strconv.ParseUint(text, base, 64)
	}
	// A reserved word may touch a number, as in `1to 5`.
	if tail := l.text[l.offset:][:wordLength(l.text[l.offset:])]; tail != "" && !IsReserved(words[strings.ToLower(tail)]) {
		l.offset += len(tail)
		err = strconv.ErrSyntax
	}
	if err != nil {
		number.Bits = 0
		l.badNumber(start, kind, err)
	}
	l.Numbers = append(l.Numbers, number)
	return kind, uint32(len(l.Numbers) - 1)
}

func (l *Lexer) badNumber(start int, kind token.Kind, err error) {
	span := l.spanFrom(start)
	switch hex, isHex := strings.CutPrefix(l.text[start:l.offset], "0x"); {
	case isHex:
		l.errorf(span, "a hexadecimal number is written $%.16s", hex)
	case !errors.Is(err, strconv.ErrRange):
		l.errorf(span, "this is not a valid number; numbers are written 12, 1_000, 2.5e3, $1F, &17 or %%101")
	case kind == token.FLOAT:
		l.errorf(span, "this number is too large for a Double")
	default:
		l.errorf(span, "this number does not fit in 64 bits")
	}
}

func (l *Lexer) scanBase() int {
	base := 10
	switch l.peek(0) {
	case '$':
		base = 16
	case '&':
		base = 8
	case '%':
		base = 2
	}
	if base != 10 {
		l.offset++
	}
	return base
}

func (l *Lexer) skipDigits(base int) {
	digit := func(c byte) bool { return isDigit(c) || base == 16 && c|0x20-'a' < 6 }
	for digit(l.peek(0)) {
		if l.offset++; l.peek(0) == '_' && digit(l.peek(1)) {
			l.offset++
		}
	}
}

// skipFraction reports whether there was a point or an exponent.
func (l *Lexer) skipFraction() bool {
	start := l.offset
	if l.peek(0) == '.' && l.peek(1) != '.' {
		l.offset++
		l.skipDigits(10)
	}
	if l.peek(0)|0x20 == 'e' {
		digits := 1
		if l.peek(1) == '+' || l.peek(1) == '-' {
			digits++
		}
		if isDigit(l.peek(digits)) {
			l.offset += digits
			l.skipDigits(10)
		}
	}
	return l.offset > start
}

// scanString joins the quoted pieces and character codes that touch each other.
func (l *Lexer) scanString() string {
	if l.peek(0) == '"' {
		start := l.offset
		text := l.scanQuoted()
		if !l.faulty {
			l.errorf(l.spanFrom(start), "a string is written in single quotes, 'like this'")
		}
		return text
	}
	if rest, ok := strings.CutPrefix(l.text[l.offset:], "'''"); ok {
		if body, ok := strings.CutPrefix(strings.TrimLeft(rest, " \t\r"), "\n"); ok {
			return l.scanTextBlock(body)
		}
	}
	first := l.scanPiece()
	if !l.atPiece() {
		return first
	}
	joined := []byte(first)
	for l.atPiece() {
		joined = append(joined, l.scanPiece()...)
	}
	return string(joined)
}

func (l *Lexer) atPiece() bool { return l.peek(0) == '\'' || l.peek(0) == '#' }

func (l *Lexer) scanPiece() string {
	if l.peek(0) == '\'' {
		return l.scanQuoted()
	}
	start := l.offset
	l.offset++
	base := l.scanBase()
	digits := l.offset
	l.skipDigits(base)
	code, err := strconv.ParseUint(strings.ReplaceAll(l.text[digits:l.offset], "_", ""), base, 31)
	if l.offset == digits {
		l.errorf(l.spanFrom(start), "'#' needs a character code, as in #10 or #$E9")
	} else if err != nil || !utf8.ValidRune(rune(code)) {
		l.errorf(l.spanFrom(start), "this is not a Unicode code point; those run to #$10FFFF, without the surrogates #$D800 to #$DFFF")
	}
	return string(rune(code))
}

func (l *Lexer) scanQuoted() string {
	text, start, quote, doubled := l.text, l.offset, l.peek(0), false
	i := start + 1
	for ; i < len(text) && text[i] != '\n'; i++ {
		if text[i] != quote {
			continue
		}
		if i+1 < len(text) && text[i+1] == quote {
			i++
			doubled = true
			continue
		}
		l.offset = i + 1
		if doubled {
			return strings.ReplaceAll(text[start+1:i], "''", "'")
		}
		return text[start+1 : i]
	}
	l.offset = start + len(strings.TrimSuffix(text[start:i], "\r"))
	l.errorf(l.spanFrom(start), "this string is not closed on its line; a quote inside a string is written twice")
	return ""
}

// scanTextBlock is given the text after the opening line.
func (l *Lexer) scanTextBlock(rest string) string {
	end := strings.Index(rest, "'''")
	if end < 0 {
		l.stop(l.here(3), "this text block is never closed with '''")
		return ""
	}
	for end+3 < len(rest) && rest[end+3] == '\'' {
		end++
	}
	l.moveTo(len(l.text) - len(rest) + end + 3)

	body := strings.TrimRight(rest[:end], " ")
	margin := end - len(body)
	var text strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(body, "\r\n", "\n")) {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		text.WriteString(line[min(indent, margin):])
	}
	return text.String()
}
