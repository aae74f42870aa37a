// Package opt rewrites a module's routines into faster ones, and into the subset of the IR that
// back ends accept. docs/optimiser.md describes the passes.
package opt

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"blaise/compiler/ir"
)

// Options control Run.
type Options struct {
	// Optimise is false for -O0, which only finishes routines.
	Optimise bool
	// Native says that the back end has vector instructions.
	Native bool
	// Verify checks the IR before the first pass and after each one.
	Verify bool
	// Workers is the most goroutines to use; 0 means 1. The result does not depend on it.
	Workers int
	// Done, if set, is called once for each routine whose Func is to be emitted, when that Func is
	// final and every symbol's Linkage is. Calls come from several goroutines, but never two at once
	// with the same worker, a number below Workers. It must not change the module's symbol table.
	Done func(worker int, sym ir.SymID) error
	// Trace, if set, is shown a routine before the first pass, as "lowering", and after each one.
	Trace func(pass string, f *ir.Func)
}

// session is the state that the workers of one Run share.
type session struct {
	Options
	module   *ir.Module
	routines []routine // by symbol
}

// routine is what is known of one symbol. Only its own worker writes it, before ready is done.
type routine struct {
	// rank is the position in the bottom-up order, from 1. A routine may rely only on those of lower
	// rank, which is what makes the result independent of timing.
	rank      int32
	callSites int32
	ready     sync.WaitGroup
	// declared is known from the start, and summary once the routine is ready.
	declared, summary summary
	// body is set if the routine may be inlined; it has had only the early passes.
	body     *inlineBody
	finished bool
}

// Run optimises and finishes every routine of m. Imported bodies are dropped, and a Local or Shared
// symbol that nothing refers to becomes an empty Imported one, so that symbols keep their numbers.
func Run(m *ir.Module, options Options) error {
	s := &session{Options: options, module: m, routines: make([]routine, len(m.Symbols))}
	for id, sym := range m.Symbols {
		s.routines[id].declared = declaredSummary(sym)
	}
	if s.Optimise {
		s.localiseGlobals()
		if err := s.each(s.bottomUpOrder(), (*optimiser).improve); err != nil {
			return err
		}
	}
	return s.each(s.prune(), (*optimiser).complete)
}

var optimisers = sync.Pool{New: func() any { return new(optimiser) }}

// each hands out symbols in order, and returns the error of the first that failed.
func (s *session) each(symbols []ir.SymID, job func(*optimiser, ir.SymID) error) error {
	errs := make([]error, len(symbols))
	var next atomic.Int64
	work := func(worker int) {
		o := optimisers.Get().(*optimiser)
		o.session, o.worker = s, worker
		for i := next.Add(1) - 1; i < int64(len(symbols)); i = next.Add(1) - 1 {
			if errs[i] = o.guarded(job, symbols[i]); errs[i] != nil {
				o = &optimiser{session: s, worker: worker}
			}
		}
		o.session = nil
		optimisers.Put(o)
	}
	var group sync.WaitGroup
	for worker := 1; worker < min(s.Workers, len(symbols)); worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
	return cmp.Or(errs...)
}

func (o *optimiser) guarded(job func(*optimiser, ir.SymID) error, sym ir.SymID) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("internal error in %s of %s: %v\n%s", o.pass, o.module.Symbols[sym].Name, problem, debug.Stack())
		}
	}()
	return job(o, sym)
}
