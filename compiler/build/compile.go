package build

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"blaise/codegen/arm64"
	"blaise/codegen/native"
	"blaise/codegen/obj"
	"blaise/codegen/x86"
	"blaise/compiler/diag"
	"blaise/compiler/iface"
	"blaise/compiler/ir"
	"blaise/compiler/lower"
	"blaise/compiler/opt"
	"blaise/compiler/sema"
)

var targets = map[obj.Arch]native.Target{obj.X86: x86.Target, obj.ARM64: arm64.Target}

// mustCompile reports whether the product needs more of a unit than its interface.
func (p *program) mustCompile(u *unit) bool {
	if p.product == Object {
		return u == p.main
	}
	return p.links() || u.origin == fromSource
}

func (p *program) exportsToC(u *unit) bool { return p.product == CObject && u == p.main }

// compileAll compiles the units whose objects are missing or stale, largest first.
func (p *program) compileAll() {
	stale := p.findStale()
	slices.SortStableFunc(stale, func(a, b *unit) int { return len(b.text) - len(a.text) })
	remaining := 0
	for _, u := range stale {
		remaining += len(u.text) + 1
	}
	var group errgroup.Group
	group.SetLimit(p.Workers)
	for i, u := range stale {
		// A unit shares out its routines only if it would otherwise hold up the build.
		workers := min(p.Workers, 1+p.Workers*(len(u.text)+1)/remaining)
		remaining -= len(u.text) + 1
		group.Go(func() error {
			guard(&u.diags, u.path, func(phase *string) error { return p.compile(u, workers, phase) })
			return nil
		})
		if p.Compiling != nil {
			p.Compiling(Progress{u.Name().String(), i + 1, len(stale)})
		}
	}
	_ = group.Wait()
}

// findStale takes the objects that are still good, and returns the units that have none.
func (p *program) findStale() (stale []*unit) {
	var group sync.WaitGroup
	for _, u := range p.order {
		switch {
		case !p.mustCompile(u):
			if u.object == nil && u.origin == fromLibrary {
				p.spawn(&group, func() { p.keepInterface(u) })
			}
		case u.origin == fromObject:
			p.spawn(&group, func() { p.acceptObject(u) })
		case u.object != nil:
			p.spawn(&group, func() { p.reuse(u) })
		}
	}
	group.Wait()
	for _, u := range p.order {
		if p.mustCompile(u) && u.origin != fromObject && u.object == nil {
			stale = append(stale, u)
		}
	}
	return stale
}

// unmetNeed returns the name of a unit that has changed under an object, or "".
func (p *program) unmetNeed(o *object) string {
	for i := range o.needs {
		need := &o.needs[i]
		if used := p.byLinkName[need.LinkName]; used == nil || !need.IsMetBy(&used.Unit) {
			return need.LinkName[strings.Index(need.LinkName, ":")+1:]
		}
	}
	return ""
}

// reuse keeps a unit's cached object if what it used is unchanged.
func (p *program) reuse(u *unit) {
	if p.unmetNeed(u.object) != "" || p.openCode(u) != nil {
		u.object = nil
		return
	}
	for _, warning := range u.object.warnings {
		u.diags.Add(warning)
	}
}

// acceptObject checks a unit that has no source to fall back on.
func (p *program) acceptObject(u *unit) {
	if p.incomplete {
		return
	}
	var problem string
	if changed := p.unmetNeed(u.object); changed == u.Name().String() {
		problem = "the units that it uses are not those that it was compiled with; compile it again"
	} else if changed != "" {
		problem = fmt.Sprintf("it was compiled against another version of unit %s; compile it again", changed)
	} else if p.stage != encoded {
		problem = "this back end needs the source of every unit"
	} else if err := p.openCode(u); err != nil {
		problem = err.Error()
	} else {
		return
	}
	u.diags.Errorf(nowhere, "cannot use %s: %s", u.path, problem)
}

func (p *program) openCode(u *unit) (err error) {
	if p.links() {
		u.linkable, err = u.object.file.Unit()
	}
	return err
}

// keepInterface caches the .bif of a library unit that was only parsed, to save doing so again.
func (p *program) keepInterface(u *unit) {
	o := &object{key: u.key, flags: p.Flags}
	if p.Cache != nil && !p.incomplete && p.writeObject(u, o, ir.NewModule(u.LinkName), nil) == nil {
		p.Cache.Put(u.key, o.data)
	}
}

// compile takes one unit as far as the product needs. Faults in its source go to its diagnostics.
func (p *program) compile(u *unit, workers int, phase *string) error {
	if u.tree == nil {
		*phase = "parsing"
		known := u.includes
		if err := p.parse(u); err != nil {
			return err
		}
		if !slices.Equal(known, u.includes) {
			return fmt.Errorf("a file that %s includes changed during the build", u.path)
		}
	}
	var importer iface.Importer
	module := p.lowerUnit(u, &importer, phase)
	if err := importer.Err(); err != nil || module == nil {
		return err
	}

	*phase = "optimising"
	code, err := p.finish(module, workers)
	if err != nil {
		return err
	}
	switch p.stage {
	case finished:
		u.module = module
		return nil
	case checked:
		module = ir.NewModule(module.Name)
	}

	*phase = "writing the object of"
	u.key = p.keyOf(u, p.stage)
	o := &object{key: u.key, flags: p.Flags, includes: u.includes, needs: importer.Needs(), warnings: u.diags.Sorted()}
	if err := p.writeObject(u, o, module, code); err != nil {
		return err
	}
	p.Cache.Put(u.key, o.data)
	u.object = o
	return p.openCode(u)
}

// lowerUnit checks a unit and returns its IR, or nil if there are errors. Only lowering reaches
// the bodies of generic instances, so a mere check needs it too.
func (p *program) lowerUnit(u *unit, importer *iface.Importer, phase *string) *ir.Module {
	tree := u.tree
	u.tree = nil
	var diags diag.List
	defer p.keepDiagnostics(u, &diags)

	*phase = "checking"
	checkedUnit := sema.Check(tree, p.config(u, importer), &diags)
	if p.lacksImport(u, importer) || p.incomplete || diags.ErrorCount() > 0 {
		return nil
	}
	*phase = "lowering"
	// The library's source is in no file that a debugger could show.
	debug := p.DebugInfo && u.origin != fromLibrary
	module := lower.Module(checkedUnit, lower.Options{
		NoChecks: p.NoChecks, Debug: debug, Inline: !p.NoOptimise && p.stage != checked, ExportToC: p.exportsToC(u),
	}, &diags)
	if p.lacksImport(u, importer) || diags.ErrorCount() > 0 {
		return nil
	}
	module.IsRuntime = u.origin == fromLibrary && isRuntime(u.Name().Key().String())
	for i, anchor := range module.Anchors {
		if debug && anchor.File != "" {
			module.Anchors[i].File, _ = filepath.Abs(anchor.File)
		}
	}
	return module
}

func (p *program) config(u *unit, importer *iface.Importer) sema.Config {
	config := sema.Config{Self: importer.Import(&u.Unit)}
	for _, used := range slices.Concat(u.Public, u.Private) {
		importer.Use(used)
	}
	for _, used := range p.runtime {
		if used.File != nil && isPrelude(used.Name().Key().String()) {
			config.Prelude = append(config.Prelude, importer.Import(&used.Unit))
		}
	}
	config.Core = func(name string) sema.Import {
		if used := p.byLinkName[name]; used != nil && used.origin == fromLibrary {
			return importer.Import(&used.Unit)
		}
		return nil
	}
	return config
}

// lacksImport reports the missing imports of other units' objects that a compilation turned out to need.
func (p *program) lacksImport(u *unit, importer *iface.Importer) (lacks bool) {
	for _, gap := range p.gaps {
		if importer.FollowedUses(&gap.user.Unit, gap.private) {
			p.reportMissing(&u.diags, gap.user, gap.use)
			lacks = true
		}
	}
	return lacks
}

// finish optimises a module and, for an object, returns the machine code of its symbols.
func (p *program) finish(module *ir.Module, workers int) ([]*obj.Code, error) {
	if p.stage == checked {
		return nil, nil
	}
	options := opt.Options{Optimise: !p.NoOptimise, Native: p.Backend == Native && p.product != QBEText, Verify: p.Verify, Workers: workers}
	if p.stage == finished {
		return nil, opt.Run(module, options)
	}
	code := make([]*obj.Code, len(module.Symbols))
	encode := func(_ int, sym ir.SymID) (err error) {
		encoder := p.encoders.take()
		if encoder == nil {
			encoder = native.NewCompiler(targets[p.Arch], p.nativeOptions())
		}
		code[sym], err = encoder.Compile(module, sym)
		p.encoders.put(encoder)
		return err
	}
	options.Done = encode
	if err := opt.Run(module, options); err != nil {
		return nil, err
	}
	for id, sym := range module.Symbols {
		if sym.Asm != nil && sym.Linkage != ir.Imported && code[id] == nil {
			if err := encode(0, ir.SymID(id)); err != nil {
				return nil, err
			}
		}
	}
	return code, nil
}

func (p *program) nativeOptions() native.Options {
	return native.Options{Debug: p.DebugInfo, Fast: p.NoOptimise}
}

func (p *program) writeObject(u *unit, o *object, module *ir.Module, code []*obj.Code) (err error) {
	o.data, err = obj.Write(obj.Contents{
		Arch: p.Arch, Module: module, Code: code, Debug: p.DebugInfo,
		Sections: []obj.Section{{Name: interfaceSection, Data: u.Data}, {Name: recordSection, Data: o.record(u.path)}},
	})
	if err == nil {
		o.file, err = obj.Open(o.data)
	}
	return err
}
