package builder

import (
	"blaise/compiler/diag"
	"blaise/gen/token"
)

// Log is what a parse tells about its errors.
type Log struct {
	// Faults has every place where the parser was wrong-footed, whether or not that was reported.
	Faults []Fault
	// Declarations has the outermost ones, where another parse could start.
	Declarations []Declaration
	// GaveUp says that the rest of the file was not read.
	GaveUp bool
	// Unclosed says that an `end` was missing.
	Unclosed bool
	// StopFrom and StopTo are tokens. A fault from the one up to the other ends the parse.
	StopFrom, StopTo int
}

// Stopped is what a parse panics with to end at once, as its Log asked.
type Stopped struct{}

// Fault is the token at which there is an error, and the last that was passed over because of it.
type Fault struct {
	First, Last int
	// Error is nil if the fault may follow from an earlier one.
	Error *diag.Diagnostic
	// Understood says that the parser knew what was meant, and went on as if that had been written.
	Understood bool
}

// Declaration is the first token of one, and the word of the section that it is in, if any.
type Declaration struct {
	First   int
	Section token.Kind
}

func (b *Builder) noteFault(index int, d *diag.Diagnostic) {
	b.lastError = max(b.lastError, index)
	if b.log.GaveUp {
		return
	}
	b.log.Faults = append(b.log.Faults, Fault{First: index, Last: index, Error: d})
	if index >= b.log.StopFrom && index < b.log.StopTo {
		panic(Stopped{})
	}
}

func (b *Builder) noteSkipped(last int) {
	if faults := b.log.Faults; len(faults) > 0 {
		faults[len(faults)-1].Last = max(faults[len(faults)-1].Last, last)
	}
}
