// Package outline prints trees as indented text, one node to a line. It knows no node.
package outline

import (
	"bufio"
	"fmt"
	"io"

	"blaise/compiler/source"
)

// maxIndent keeps the text of a long chain of operators in proportion to the chain.
const maxIndent = 100

// Writer prints a tree. A node's values must come before its children.
type Writer struct {
	out      *bufio.Writer
	depth    int
	lineOpen bool
}

// NewWriter returns a Writer that must be flushed.
func NewWriter(out io.Writer) *Writer { return &Writer{out: bufio.NewWriter(out)} }

// Flush writes what is buffered, and returns the first error of all the writes.
func (w *Writer) Flush() error { return w.out.Flush() }

// Open starts a node. The label and the span may be empty.
func (w *Writer) Open(label, kind string, span source.Span) {
	w.endLine()
	if label != "" {
		label += ": "
	}
	fmt.Fprintf(w.out, "%*s%s%s", 2*min(w.depth, maxIndent), "", label, kind)
	if span.Start != 0 {
		fmt.Fprintf(w.out, " %d:%d", span.Start.Line(), span.Start.Column())
	}
	w.depth++
	w.lineOpen = true
}

// Close ends the innermost node.
func (w *Writer) Close() {
	w.endLine()
	w.depth--
}

func (w *Writer) endLine() {
	if w.lineOpen {
		fmt.Fprintln(w.out)
		w.lineOpen = false
	}
}

// Bool shows the label if the value is true.
func (w *Writer) Bool(label string, value bool) {
	if value {
		fmt.Fprint(w.out, " ", label)
	}
}

// Name shows a name.
func (w *Writer) Name(label string, value source.Name) { w.Enum(label, value) }

// Enum shows a value that can spell itself.
func (w *Writer) Enum(label string, value fmt.Stringer) { fmt.Fprintf(w.out, " %s=%s", label, value) }

// Text shows a string in quotes.
func (w *Writer) Text(label, value string) { fmt.Fprintf(w.out, " %s=%q", label, value) }

// Uint shows an integer.
func (w *Writer) Uint(label string, value uint64) { fmt.Fprintf(w.out, " %s=%d", label, value) }

// Float shows a number with the fewest digits that tell it from others.
func (w *Writer) Float(label string, value float64) { fmt.Fprintf(w.out, " %s=%g", label, value) }
