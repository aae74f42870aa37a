package build

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"blaise/compiler/source"
	"blaise/lib"
)

// origin is the kind of file that a unit comes from.
type origin uint8

const (
	fromSource origin = iota
	fromObject
	fromLibrary
)

// place is the file of a unit.
type place struct {
	origin origin
	path   string
}

const (
	sourceSuffix = ".pas"
	objectSuffix = ".o"
	// LibraryFolder starts the path of a library file in diagnostics. No such folder exists.
	LibraryFolder = "<library>"
)

// libraryUnits lists the library's units by their names in lower case, in order.
var libraryUnits = sync.OnceValue(func() []string {
	entries, _ := fs.ReadDir(lib.Files, ".")
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), sourceSuffix); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
})

func findInLibrary(key string) (place, bool) {
	_, found := slices.BinarySearch(libraryUnits(), key)
	return place{fromLibrary, filepath.Join(LibraryFolder, key+sourceSuffix)}, found
}

// isPrelude and isRuntime take a name in lower case.
func isPrelude(key string) bool { return key == "system" || strings.HasPrefix(key, "system.") }
func isRuntime(key string) bool { return isPrelude(key) || strings.HasPrefix(key, "core.") }

// linkName keeps the symbols of the library and of its users apart, whatever they call their units.
// The compiler and the linker know the runtime's by their plain names.
func linkName(name source.Name, from origin) string {
	switch runtime := isRuntime(name.Key().String()); {
	case from == fromLibrary && !runtime:
		return "lib:" + name.String()
	case from != fromLibrary && runtime:
		return "user:" + name.String()
	}
	return name.String()
}

// read returns a unit's file, or one that it includes.
func (p *program) read(u *unit, path string) ([]byte, error) {
	if text, ok := p.Unsaved[path]; ok {
		return text, nil
	}
	switch u.origin {
	case fromLibrary:
		return lib.Files.ReadFile(filepath.ToSlash(strings.TrimPrefix(path, LibraryFolder+string(filepath.Separator))))
	case fromObject:
		return os.ReadFile(path)
	}
	return source.ReadFile(path)
}

// finder looks for the units that a user's modules name.
type finder struct {
	// known has the units that were given by their files, by name in lower case.
	known   map[string]place
	folders []folder
	// program is the main file, which does not hide a unit that it is named after.
	program string
	// fallback, if set, is asked for the source of a unit that is not even in the library.
	fallback func() *finder
}

type folder struct {
	path string
	// files groups the folder's files by their names in lower case.
	files func() map[string][]string
}

func (f *finder) addFolder(path string) {
	path = filepath.Clean(path)
	if slices.ContainsFunc(f.folders, func(other folder) bool { return other.path == path }) {
		return
	}
	f.folders = append(f.folders, folder{path, sync.OnceValue(func() map[string][]string {
		entries, _ := os.ReadDir(path)
		files := map[string][]string{}
		for _, entry := range entries {
			key := strings.ToLower(entry.Name())
			if suffix := filepath.Ext(key); !entry.IsDir() && (suffix == sourceSuffix || suffix == objectSuffix) {
				files[key] = append(files[key], entry.Name())
			}
		}
		return files
	})})
}

// find prefers source anywhere to an object, which may be stale, and either to the library.
func (f *finder) find(name source.Name) (place, bool) {
	key := name.Key().String()
	if at, ok := f.known[key]; ok {
		return at, true
	}
	if path, ok := f.search(name, sourceSuffix); ok {
		return place{fromSource, path}, true
	}
	inLibrary, found := findInLibrary(key)
	// Other compilers leave objects that are named after their own library's units.
	if path, ok := f.search(name, objectSuffix); ok && (!found || !isForeignObject(path)) {
		return place{fromObject, path}, true
	}
	if !found && f.fallback != nil {
		path, ok := f.fallback().search(name, sourceSuffix)
		return place{fromSource, path}, ok
	}
	return inLibrary, found
}

// search tries each folder for the name in lower case, as it is written, and in any other case.
func (f *finder) search(name source.Name, suffix string) (string, bool) {
	lower := name.Key().String() + suffix
	for _, folder := range f.folders {
		files := folder.files()[lower]
		if len(files) == 0 {
			continue
		}
		for _, wanted := range []string{lower, name.String() + suffix, files[0]} {
			if path := filepath.Join(folder.path, wanted); slices.Contains(files, wanted) && path != f.program {
				return path, true
			}
		}
	}
	return "", false
}

// candidates lists the names that a missing unit may be a misspelling of.
func (f *finder) candidates() []string {
	names := slices.DeleteFunc(slices.Clone(libraryUnits()), isRuntime)
	for _, folder := range f.folders {
		for _, files := range folder.files() {
			names = append(names, strings.TrimSuffix(files[0], filepath.Ext(files[0])))
		}
	}
	return names
}
