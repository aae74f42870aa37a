package lsp

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"blaise/compiler/source"
)

// savedFiles lists the sources in the workspace and on the unit path.
func (s *server) savedFiles() []string {
	var files []string
	for _, root := range slices.Concat(s.roots, s.session.UnitPaths) {
		for path, err := range source.Walk(root) {
			if err == nil {
				files = append(files, path)
			}
		}
	}
	return files
}

// foldersNear lists where else the units of a file may be, nearest first. An editor is not told the
// unit path that a project is built with.
func (s *server) foldersNear(path string) []string {
	if s.folders == nil {
		s.folders = map[string]bool{}
		for _, file := range s.savedFiles() {
			s.folders[filepath.Dir(file)] = true
		}
	}
	home := filepath.Dir(path)
	climbs := func(folder string) int {
		route, _ := filepath.Rel(home, folder)
		return strings.Count(route, "..")
	}
	folders := slices.AppendSeq([]string{filepath.Dir(home), filepath.Join(home, "..", "src")}, maps.Keys(s.folders))
	slices.SortFunc(folders, func(a, b string) int { return cmp.Or(climbs(a)-climbs(b), strings.Compare(a, b)) })
	return slices.Compact(folders)
}

// texts has the text of some files, in lower case.
type texts map[string]string

// projectTexts reads the saved and open sources, the given ones, and those beside the given ones.
func (s *server) projectTexts(near ...string) texts {
	paths := slices.AppendSeq(slices.Concat(near, s.savedFiles()), maps.Keys(s.session.Unsaved))
	for _, path := range near {
		paths = append(paths, source.Beside(path)...)
	}
	found := texts{}
	for _, path := range paths {
		if _, read := found[path]; !read && !isIncluded(path) {
			found[path] = strings.ToLower(s.document(path).text)
		}
	}
	return found
}

// mentioning lists the files that have any of some words.
func (t texts) mentioning(words ...string) []string {
	var paths []string
	for path, text := range t {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, strings.ToLower(word)) }) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// withUsers adds to some files those that may use them, directly or not.
func (t texts) withUsers(paths []string) []string {
	rest := maps.Clone(t)
	var all []string
	for len(paths) > 0 {
		all = append(all, paths...)
		var units []string
		for _, path := range paths {
			delete(rest, path)
			units = append(units, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
		}
		paths = rest.mentioning(units...)
	}
	return all
}

func isIncluded(path string) bool { return strings.EqualFold(filepath.Ext(path), ".inc") }

// moduleOf returns the file to check for the sake of path: itself, or one that includes it.
func (s *server) moduleOf(path string) string {
	if !isIncluded(path) {
		return path
	}
	if s.includers[path] == "" {
		for _, candidate := range s.projectTexts(path).mentioning(filepath.Base(path)) {
			if slices.Contains(s.analyse(candidate).Files, path) {
				s.includers[path] = candidate
				break
			}
		}
	}
	return cmp.Or(s.includers[path], path)
}
