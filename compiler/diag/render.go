package diag

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"blaise/compiler/source"
)

// MaxShown is the most diagnostics that one run shows.
const MaxShown = 50

// shown returns the sorted diagnostics that fit, and how many do not. Warnings never crowd out errors.
func (l *List) shown() (shown []*Diagnostic, omitted int) {
	sorted := l.Sorted()
	var room [Warning + 1]int
	for _, d := range sorted {
		if d.Severity == Error && room[Error] < MaxShown {
			room[Error]++
		}
	}
	room[Warning] = MaxShown - room[Error]
	for _, d := range sorted {
		if room[d.Severity] > 0 {
			room[d.Severity]--
			shown = append(shown, d)
		}
	}
	return shown, len(sorted) - len(shown)
}

// Render writes the diagnostics for a person, in colour if w is a terminal.
func (l *List) Render(w io.Writer) error {
	if l.Len() == 0 {
		return nil
	}
	_, err := io.WriteString(w, l.text(wantsColour(w)))
	return err
}

// String returns what Render writes to a file.
func (l *List) String() string { return l.text(false) }

func (l *List) text(colour bool) string {
	r := renderer{colour: colour}
	shown, omitted := l.shown()
	for _, d := range shown {
		r.message(d.Span, d.Severity.String(), severityStyles[d.Severity], d.Message)
		for _, note := range d.Notes {
			r.message(note.Span, "note", noteStyle, note.Message)
		}
	}
	if omitted > 0 {
		r.message(source.Span{}, "note", noteStyle, fmt.Sprintf("too many errors and warnings; %d more not shown", omitted))
	}
	return r.String()
}

func wantsColour(w io.Writer) bool { return os.Getenv("NO_COLOR") == "" && IsTerminal(w) }

// IsTerminal reports whether w understands escape sequences.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// ANSI styles.
const boldStyle, noteStyle = "1", "1;36"

var severityStyles = [...]string{Error: "1;31", Warning: "1;33"}

type renderer struct {
	strings.Builder
	colour bool
}

func (r *renderer) styled(style, text string) {
	if r.colour {
		text = "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	r.WriteString(text)
}

func (r *renderer) message(span source.Span, label, style, message string) {
	if !span.IsZero() {
		r.styled(boldStyle, printable(span.Start.String())+": ")
	}
	r.styled(style, label+": ")
	// Later lines are indented, so that none can pass for a diagnostic.
	indent := ""
	for line := range strings.SplitSeq(strings.TrimSuffix(message, "\n"), "\n") {
		r.WriteString(indent + printable(line) + "\n")
		indent = "    "
	}

	line, ok := span.Start.File().Line(span.Start.Line())
	if !ok {
		return
	}
	before, marked, after := excerpt(line, span)
	r.WriteString(before + marked + after + "\n" + blanks(before))
	// A tab's width is unknown, so the tildes count it as one column.
	r.styled(style, "^"+strings.Repeat("~", max(len(blanks(marked))-1, 0)))
	r.WriteString("\n")
}

// excerpt splits a line round a span, and clips it to about 160 bytes.
func excerpt(line string, span source.Span) (before, marked, after string) {
	const most, context = 160, 60
	start, end := min(max(span.Start.Column()-1, 0), len(line)), len(line)
	if span.End.Line() <= span.Start.Line() || span.End.File() != span.Start.File() {
		end = min(max(span.End.Column()-1, start), len(line))
	}
	from, to, prefix, suffix := 0, len(line), "", ""
	if len(line) > most && start > context {
		from, prefix = runeStart(line, start-context), "..."
	}
	if len(line)-from > most {
		to, suffix = runeStart(line, from+most), "..."
		end = min(end, to)
	}
	return prefix + printable(line[from:start]), printable(line[start:end]), printable(line[end:to]) + suffix
}

func runeStart(text string, at int) int {
	for limit := max(at-utf8.UTFMax, 0); at > limit && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}

// printable keeps source text from controlling the terminal.
func printable(text string) string {
	return strings.Map(func(c rune) rune {
		if c != '\t' && (unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c)) {
			return utf8.RuneError
		}
		return c
	}, text)
}

// blanks returns white space that is as wide as text on a terminal.
func blanks(text string) string {
	var b strings.Builder
	for _, c := range text {
		switch kind := width.LookupRune(c).Kind(); {
		case c == '\t':
			b.WriteByte('\t')
		case unicode.In(c, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			b.WriteString("  ")
		default:
			b.WriteByte(' ')
		}
	}
	return b.String()
}

type jsonMessage struct {
	File      string        `json:"file,omitempty"`
	Line      int           `json:"line,omitempty"`
	Column    int           `json:"column,omitempty"`
	EndLine   int           `json:"endLine,omitempty"`
	EndColumn int           `json:"endColumn,omitempty"`
	Severity  string        `json:"severity"`
	Message   string        `json:"message"`
	Notes     []jsonMessage `json:"notes,omitempty"`
}

func newJSONMessage(span source.Span, severity, message string) jsonMessage {
	return jsonMessage{
		File: span.Start.File().Path(), Line: span.Start.Line(), Column: span.Start.Column(),
		EndLine: span.End.Line(), EndColumn: span.End.Column(), Severity: severity, Message: message,
	}
}

// RenderJSON writes the diagnostics for a tool, as one JSON object on each line. Columns count bytes from 1.
func (l *List) RenderJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	shown, _ := l.shown()
	for _, d := range shown {
		message := newJSONMessage(d.Span, d.Severity.String(), d.Message)
		for _, note := range d.Notes {
			message.Notes = append(message.Notes, newJSONMessage(note.Span, "note", note.Message))
		}
		if err := encoder.Encode(message); err != nil {
			return err
		}
	}
	return nil
}
