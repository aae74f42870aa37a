package build

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"blaise/codegen/obj"
	"blaise/compiler/atomicfile"
	"blaise/compiler/diag"
	"blaise/compiler/iface"
	"blaise/compiler/syntax"
)

// Predefined returns the conditional symbols that every module has on a target.
func Predefined(arch obj.Arch) []string {
	if arch == obj.ARM64 {
		return []string{"BLAISE", "LINUX", "UNIX", "CPUARM64", "CPUAARCH64"}
	}
	return []string{"BLAISE", "LINUX", "UNIX", "CPUX86_64", "CPUAMD64"}
}

// loadSource loads the module at path, and all that it uses.
func (p *program) loadSource(path string) {
	p.loadFrom(place{fromSource, filepath.Clean(path)})
}

func (p *program) loadFrom(main place) {
	for _, folder := range slices.Concat([]string{filepath.Dir(main.path)}, p.UnitPaths) {
		p.finder.addFolder(folder)
	}
	if p.Elsewhere != nil {
		p.finder.fallback = sync.OnceValue(func() *finder {
			f := new(finder)
			for _, folder := range p.Elsewhere(main.path) {
				f.addFolder(folder)
			}
			return f
		})
	}
	p.main, _ = p.add(main)
	p.startRuntime()
	if p.load(p.main); p.main.File != nil {
		p.finder.known = map[string]place{}
		if p.main.Heading.IsProgram {
			p.finder.program = main.path
		} else {
			p.finder.known[p.main.Name().Key().String()] = p.main.place
		}
		p.startUses(p.main)
	}
	p.connect()
}

// loadObjects loads a program from the given objects alone, with the library compiled as it was.
func (p *program) loadObjects(paths []string) {
	p.finder.known = map[string]place{}
	var given []*unit
	for _, path := range paths {
		u, isNew := p.add(place{fromObject, filepath.Clean(path)})
		if !isNew {
			continue
		}
		if p.load(u); u.File == nil {
			continue
		}
		given = append(given, u)
		key := u.Name().Key().String()
		switch other, taken := p.finder.known[key]; {
		case u.Heading.IsProgram && p.main != nil:
			p.errorf("%s and %s are both programs; link one of them", p.main.path, u.path)
		case u.Heading.IsProgram:
			p.main = u
		case taken:
			p.errorf("%s and %s are both unit %s; link one of them", other.path, u.path, u.Name())
		default:
			p.finder.known[key] = u.place
		}
	}
	if p.main == nil && !p.hasErrors() {
		p.errorf("none of the objects is a program; compile the main file with --emit obj too")
	}
	if p.hasErrors() {
		p.main = nil
		return
	}
	p.Arch, p.Flags = p.main.object.file.Arch, p.main.object.flags
	p.startRuntime()
	for _, u := range given {
		p.startUses(u)
	}
	p.connect()
}

func (p *program) errorf(format string, args ...any) *diag.Diagnostic {
	return p.diags.Errorf(nowhere, format, args...)
}

func (p *program) startRuntime() {
	for _, key := range libraryUnits() {
		if isRuntime(key) && p.stage != parsed {
			at, _ := findInLibrary(key)
			p.runtime = append(p.runtime, p.start(at))
		}
	}
}

func (p *program) add(at place) (u *unit, isNew bool) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if u := p.byPlace[at]; u != nil {
		return u, false
	}
	u = &unit{place: at}
	p.byPlace[at], p.units = u, append(p.units, u)
	return u, true
}

// start returns the unit at a place, which is loaded by the time that connect looks at it.
func (p *program) start(at place) *unit {
	u, isNew := p.add(at)
	if isNew {
		p.spawn(&p.loading, func() {
			if p.load(u); u.File != nil {
				p.startUses(u)
			}
		})
	}
	return u
}

func (p *program) startUses(u *unit) {
	for _, private := range [...]bool{false, true} {
		for _, name := range u.UsesClause(private) {
			at, found := findInLibrary(name.Name.Key().String())
			if u.origin != fromLibrary {
				at, found = p.finder.find(name.Name)
			}
			link := use{name: name, private: private}
			if found {
				link.unit = p.start(at)
			}
			u.uses = append(u.uses, link)
		}
	}
}

// load gives a unit its .bif, or else an error.
func (p *program) load(u *unit) {
	guard(&u.diags, u.path, func(phase *string) error {
		*phase = "reading"
		if p.session != nil && u.origin != fromObject {
			return p.session.load(p, u)
		}
		if u.origin == fromObject {
			if err := p.readObject(u); err != nil {
				return fmt.Errorf("cannot use %s: %w", u.path, atomicfile.Cause(err))
			}
		} else if err := p.readSource(u); err != nil {
			return fmt.Errorf("cannot read %s: %w", u.path, atomicfile.Cause(err))
		}
		if u.object == nil {
			*phase = "parsing"
			return p.describeSource(u)
		}
		return nil
	})
	if u.File != nil {
		u.LinkName, u.Builtin = linkName(u.Name(), u.origin), u.origin == fromLibrary
	}
}

func (p *program) readObject(u *unit) error {
	data, err := p.read(u, u.path)
	if err != nil {
		return err
	}
	u.object, u.File, err = openObject(data, filepath.Dir(u.path))
	if _, stale := errors.AsType[*iface.VersionError](err); stale {
		return fmt.Errorf("%w; compile it again from its source", err)
	}
	return err
}

// readSource takes a unit's object from the cache, if one was made from the same files. Whether
// the units that it uses are the same too can only be told once they are loaded.
func (p *program) readSource(u *unit) (err error) {
	// The library's text is a part of the compiler, and so of every key.
	if u.origin != fromLibrary {
		if u.text, err = p.read(u, u.path); err != nil {
			return err
		}
		u.sum = sha256.Sum256(u.text)
	}
	if p.stage == parsed || p.mustCompile(u) && p.stage == finished {
		return nil
	}
	u.key = p.keyOf(u, encoded)
	if !p.fetch(u) && (p.stage != encoded || !p.mustCompile(u)) {
		u.key = p.keyOf(u, checked)
		p.fetch(u)
	}
	return nil
}

func (p *program) fetch(u *unit) bool {
	folder := filepath.Dir(u.path)
	o, file, err := openObject(p.Cache.Get(u.key), folder)
	if err != nil || o.key != u.key {
		return false
	}
	for _, wanted := range o.includes {
		if _, found, _ := p.readInclude(u, iface.Resolve(folder, wanted.path)); found != wanted {
			return false
		}
	}
	u.object, u.File, u.includes = o, file, o.includes
	return true
}

func (p *program) readInclude(u *unit, path string) ([]byte, include, error) {
	data, err := p.read(u, path)
	found := include{path: iface.Relative(filepath.Dir(u.path), path)}
	if err == nil {
		found.sum = sha256.Sum256(data)
	}
	return data, found, err
}

// describeSource parses a unit and writes its .bif, unless syntax errors make that misleading.
func (p *program) describeSource(u *unit) (err error) {
	if err := p.parse(u); err != nil || u.damage.Total || u.damage.Declarations && u != p.main {
		return err
	}
	return u.describe()
}

func (u *unit) describe() (err error) {
	u.File, err = iface.Open(iface.Write(u.tree, u.path, Version()), filepath.Dir(u.path), Version())
	return err
}

func (p *program) parse(u *unit) (err error) {
	defines := Predefined(p.Arch)
	if u.origin != fromLibrary {
		defines = append(defines, p.Defines...)
	} else if u.text, err = p.read(u, u.path); err != nil {
		return err
	}
	u.includes = nil
	read := func(path string) ([]byte, error) {
		data, found, err := p.readInclude(u, path)
		if !slices.Contains(u.includes, found) {
			u.includes = append(u.includes, found)
		}
		return data, err
	}
	u.tree, u.damage = syntax.Recover(u.path, u.text, syntax.Options{Defines: defines, ReadFile: read}, &u.diags)
	return nil
}
