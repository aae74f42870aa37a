package link

import (
	stdelf "debug/elf"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// ExternalError is a fault in an external clause: one that names Library, or one for Routine.
type ExternalError struct {
	Library, Routine string
	message          string
}

func (e *ExternalError) Error() string { return e.message }

// cNeeds is what a dynamic program asks of C libraries.
type cNeeds struct {
	libraries []*library
	runPaths  []string
	imports   []cImport
}

// cImport is a C symbol. It has a soname only along with a version.
type cImport struct {
	ref             ref
	name            string
	required        bool
	soname, version string
	// user is a unit that requires it.
	user string
}

// library is a shared library that the program loads.
type library struct {
	soname string
	// path is empty if the library is not on this machine.
	path string
	// versions has each symbol's default version. It is nil until it is needed.
	versions map[string]string
	// dependencies has the sonames of the libraries that it loads. It is read along with versions.
	dependencies []string
}

// cImports lists the C symbols that the program uses, and the libraries that it names.
func (g *graph) cImports() (imports []cImport, libraries []string) {
	index := map[string]int{}
	for _, use := range g.foreignUses {
		n := &g.nodes[use]
		if _, known := index[n.Name]; !known {
			index[n.Name] = len(imports)
			imports = append(imports, cImport{ref: g.foreign[n.Name], name: n.Name})
		}
		if imported := &imports[index[n.Name]]; n.Linkage == ir.Foreign && !imported.required {
			imported.required, imported.user = true, g.units[n.unit].Name
		}
		if n.External != "" && !slices.Contains(libraries, n.External) {
			libraries = append(libraries, n.External)
		}
	}
	return imports, libraries
}

func (g *graph) findLibraries() (cNeeds, error) {
	imports, names := g.cImports()
	needs := cNeeds{libraries: g.openLibraries(names), imports: imports}
	if len(g.faults) > 0 {
		return needs, errors.Join(g.faults...)
	}
	for i := range imports {
		g.bind(&imports[i], &needs)
	}
	for _, lib := range needs.libraries {
		if path := g.runPath(lib); path != "" && !slices.Contains(needs.runPaths, path) {
			needs.runPaths = append(needs.runPaths, path)
		}
	}
	return needs, errors.Join(g.faults...)
}

// openLibraries puts the program's own libraries first, so that they can replace glibc's routines.
// libm is always there, as programs name sin with no library, and a cross build cannot tell where it is.
func (g *graph) openLibraries(names []string) []*library {
	var own, standard []*library
	for _, name := range append([]string{"c", "m"}, names...) {
		lib, list := g.openLibrary(name), &own
		if lib == nil {
			continue
		}
		if isGlibc(lib.soname) {
			list = &standard
		}
		if !hasSoname(*list, lib.soname) {
			*list = append(*list, lib)
		}
	}
	return append(own, standard...)
}

func hasSoname(libraries []*library, soname string) bool {
	return slices.ContainsFunc(libraries, func(lib *library) bool { return lib.soname == soname })
}

func (g *graph) searchPaths() []string {
	if g.Arch != obj.HostArch() {
		return g.LibPaths
	}
	triple := g.Arch.Triple()
	return slices.Concat(g.LibPaths, []string{
		"/usr/local/lib/" + triple, "/usr/local/lib", "/usr/lib/" + triple, "/lib/" + triple, "/usr/lib64", "/lib64", "/usr/lib", "/lib",
	})
}

func isSoname(name string) bool {
	return strings.HasSuffix(name, ".so") || strings.Contains(name, ".so.")
}

// openLibrary also takes 'libz' and 'libz.so' for 'z', as Free Pascal does.
func (g *graph) openLibrary(name string) *library {
	short := name
	if rest, ok := strings.CutPrefix(strings.TrimSuffix(name, ".so"), "lib"); ok && !isSoname(rest) {
		short = rest
	}
	if soname, standard := glibcSonames[short]; standard {
		name, short = soname, soname
	}
	for _, candidate := range slices.Compact([]string{name, short}) {
		if lib := g.findLibrary(candidate); lib != nil {
			return lib
		}
	}
	if isSoname(name) {
		return &library{soname: name}
	}
	g.faults = append(g.faults, &ExternalError{Library: name, message: fmt.Sprintf(
		"cannot find the library '%s' for %s: add the folder that has lib%[3]s.so with --lib-path, "+
			"or name the library in full, as in external 'lib%[3]s.so.1'", name, g.Arch, short)})
	return nil
}

func (g *graph) findLibrary(name string) *library {
	for _, folder := range g.searchPaths() {
		for path := range libraryFiles(folder, name) {
			if soname, ok := g.readSoname(path); ok {
				return &library{soname: soname, path: path}
			}
		}
	}
	return nil
}

// libraryFiles yields the files that could be a library. The plain name may be a linker script, or
// be absent without the library's development package, so the numbered ones follow it.
func libraryFiles(folder, name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if isSoname(name) {
			yield(filepath.Join(folder, name))
			return
		}
		plain := "lib" + name + ".so"
		if !yield(filepath.Join(folder, plain)) {
			return
		}
		entries, _ := os.ReadDir(folder)
		for _, entry := range slices.Backward(entries) {
			if strings.HasPrefix(entry.Name(), plain+".") && !yield(filepath.Join(folder, entry.Name())) {
				return
			}
		}
	}
}

// readSoname reports false unless path is a shared library for the target.
func (g *graph) readSoname(path string) (soname string, ok bool) {
	file, err := stdelf.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	if file.Type != stdelf.ET_DYN || file.Machine != g.Arch.Machine() {
		return "", false
	}
	if sonames, _ := file.DynString(stdelf.DT_SONAME); len(sonames) > 0 {
		return sonames[0], true
	}
	return filepath.Base(path), true
}

// runPath returns where the loader should look for a library that was found through LibPaths. A
// relative folder stays relative to the executable, so the output does not depend on where both are.
func (g *graph) runPath(lib *library) string {
	folder := filepath.Dir(lib.path)
	listed := slices.ContainsFunc(g.LibPaths, func(path string) bool { return filepath.Clean(path) == folder })
	if !listed || lib.path == "" || isGlibc(lib.soname) || strings.ContainsAny(folder, ":$") {
		return ""
	}
	if filepath.IsAbs(folder) {
		return folder
	}
	from, fromErr := filepath.Abs(g.OutputDir)
	to, toErr := filepath.Abs(folder)
	relative, err := filepath.Rel(from, to)
	if errors.Join(fromErr, toErr, err) != nil {
		return ""
	}
	return "$ORIGIN/" + relative
}

// bind chooses a symbol's version, and reports one that no library has. glibc's versions never come
// from this machine's copy, so the output is the same everywhere.
func (g *graph) bind(imported *cImport, needs *cNeeds) {
	if imported.soname, imported.version = glibcVersion(g.Arch, imported.name); !imported.required {
		return
	}
	var searched []string
	readAll := true
	for lib := range g.withDependencies(needs.libraries) {
		version, found := lib.lookUp(imported.name)
		isNamed := hasSoname(needs.libraries, lib.soname)
		if found {
			if !isNamed {
				needs.libraries = append(needs.libraries, lib)
			}
			if !isGlibc(lib.soname) {
				imported.soname, imported.version = lib.soname, version
			}
			return
		}
		if readAll = readAll && lib.versions != nil; isNamed {
			searched = append(searched, lib.soname)
		}
	}
	if !readAll {
		return
	}
	g.faults = append(g.faults, &ExternalError{Routine: imported.name, message: fmt.Sprintf(
		"unit %s uses the C routine '%s', which is not in %s: check its spelling and letter case, "+
			"or name its library, as in external 'NAME'", imported.user, imported.name, strings.Join(searched, " or "))})
}

// withDependencies yields libraries and then those that they load, in the loader's order. Some are
// made in parts: half of ncurses is in libtinfo.
func (g *graph) withDependencies(libraries []*library) iter.Seq[*library] {
	return func(yield func(*library) bool) {
		all, opened := slices.Clone(libraries), 0
		for i := 0; i < len(all) && yield(all[i]); i++ {
			for ; opened <= i && i+1 == len(all); opened++ {
				for _, soname := range all[opened].dependencies {
					if lib := g.findLibrary(soname); lib != nil && !hasSoname(all, lib.soname) {
						all = append(all, lib)
					}
				}
			}
		}
	}
}

// lookUp leaves versions nil if the library cannot be read.
func (lib *library) lookUp(name string) (version string, found bool) {
	if lib.versions == nil && lib.path != "" {
		lib.readSymbols()
	}
	version, found = lib.versions[name]
	return version, found
}

func (lib *library) readSymbols() {
	file, err := stdelf.Open(lib.path)
	if err != nil {
		return
	}
	defer file.Close()
	symbols, err := file.DynamicSymbols()
	if err != nil {
		return
	}
	lib.dependencies, _ = file.ImportedLibraries()
	lib.versions = make(map[string]string, len(symbols))
	for _, symbol := range symbols {
		_, known := lib.versions[symbol.Name]
		if symbol.Section != stdelf.SHN_UNDEF && (!known || !symbol.VersionIndex.IsHidden()) {
			lib.versions[symbol.Name] = symbol.Version
		}
	}
}
