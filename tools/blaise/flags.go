package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"blaise/codegen/obj"
	"blaise/compiler/build"
	"blaise/compiler/cache"
)

// request is what the flags of any command that compiles ask for.
type request struct {
	build.Options
	product         build.Product
	output, depfile string
	// cacheFolder overrides the usual one.
	cacheFolder            string
	noCache, verbose, json bool
}

func newRequest() *request {
	r := new(request)
	r.Arch = obj.HostArch()
	return r
}

var (
	products = map[string]build.Product{
		"ast": build.TreeText, "ir": build.IRText, "qbe": build.QBEText, "asm": build.AssemblyText,
		"obj": build.Object, "c-obj": build.CObject,
	}
	architectures = map[string]obj.Arch{obj.X86.String(): obj.X86, obj.ARM64.String(): obj.ARM64}
	backends      = map[string]build.Backend{"native": build.Native, "qbe": build.QBE}
	syntaxes      = map[string]string{"gas": "gas", "nasm": "nasm", "fasm": "fasm"}
	levels        = map[string]bool{"0": true, "1": false, "2": false, "3": false}
)

// choice is a flag that takes one of a few words.
type choice[T comparable] struct {
	value *T
	words map[string]T
}

func (c choice[T]) sorted() []string { return slices.Sorted(maps.Keys(c.words)) }
func (c choice[T]) Type() string     { return strings.Join(c.sorted(), "|") }
func (c choice[T]) String() string   { return "" }

func (c choice[T]) Set(word string) error {
	value, ok := c.words[word]
	if !ok {
		return fmt.Errorf("choose from %s", strings.Join(c.sorted(), ", "))
	}
	*c.value = value
	return nil
}

func addChoice[T comparable](cmd *cobra.Command, value *T, words map[string]T, name, short, usage string) {
	c := choice[T]{value, words}
	cmd.Flags().VarP(c, name, short, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.sorted(), cobra.ShellCompDirectiveNoFileComp))
}

// addSourceFlags adds the flags that decide what the source means.
func (r *request) addSourceFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&r.UnitPaths, "unit-path", nil, "look for units in `DIR` too (repeatable)")
	cmd.Flags().StringArrayVarP(&r.Defines, "define", "d", nil, "define a conditional `SYMBOL` (repeatable)")
	addChoice(cmd, &r.Arch, architectures, "target", "", "compile for this system (default: the host)")
	_ = cmd.MarkFlagDirname("unit-path")
}

func (r *request) addReportFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&r.verbose, "verbose", "v", false, "name each unit that is not taken from the cache")
	cmd.Flags().BoolVar(&r.json, "json", false, "write diagnostics as JSON, one to a line")
}

// addCodeFlags adds the flags that decide what code the source becomes.
func (r *request) addCodeFlags(cmd *cobra.Command) {
	addChoice(cmd, &r.NoOptimise, levels, "optimise", "O", "-O0 turns optimisation off; the other levels are all the default")
	cmd.Flags().BoolVarP(&r.DebugInfo, "debug-info", "g", false, "add information for a debugger")
	cmd.Flags().BoolVar(&r.NoChecks, "no-checks", false, "leave out index and nil checks")
	addChoice(cmd, &r.Backend, backends, "backend", "", "the code generator (default: native)")
	r.addLinkFlags(cmd)
}

func (r *request) addLinkFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&r.LeakReport, "debug", false, "make the program report leaks when it exits")
	cmd.Flags().BoolVar(&r.Static, "static", false, "refuse a program that needs a C library")
	cmd.Flags().BoolVar(&r.Dynamic, "dynamic", false, "load the C library even if the program does not call it")
	cmd.Flags().StringArrayVar(&r.LibPaths, "lib-path", nil, "look for C libraries in `DIR` too (repeatable)")
	_ = cmd.MarkFlagDirname("lib-path")
	cmd.MarkFlagsMutuallyExclusive("static", "dynamic")
	r.addReportFlags(cmd)
}

var symbolPattern = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// options checks the request, and completes it from the environment.
func (r *request) options() (build.Options, error) {
	options := r.Options
	for _, symbol := range r.Defines {
		if !symbolPattern.MatchString(symbol) {
			return options, usagef("-d takes a name, with no value, and %q is not one", symbol)
		}
	}
	switch {
	case r.Syntax != "" && r.product != build.AssemblyText:
		return options, usagef("--syntax goes with --emit asm")
	case r.Backend == build.QBE && (r.product == build.Object || r.product == build.CObject || r.product == build.AssemblyText):
		return options, usagef("only the native back end writes objects and assembly; leave out --backend qbe")
	}
	configured, err := configuredUnitPaths()
	if err != nil {
		return options, err
	}
	options.UnitPaths = slices.Concat(r.UnitPaths, configured)
	options.OutputDir = filepath.Dir(r.output)
	options.Verify = os.Getenv("BLAISE_VERIFY") != ""
	if !r.noCache {
		options.Cache, err = openCache(r.cacheFolder)
	}
	return options, err
}

// openCache returns the cache in a folder, or the usual one for "". It is nil for a user with no home.
func openCache(folder string) (*cache.Cache, error) {
	limit := int64(cache.DefaultLimit)
	if text := os.Getenv("BLAISE_CACHE_KB"); text != "" {
		kilobytes, err := strconv.ParseUint(text, 10, 50)
		if err != nil {
			return nil, usagef("BLAISE_CACHE_KB must be a number of kilobytes, not %q", text)
		}
		limit = int64(kilobytes) << 10
	}
	if folder = cmp.Or(folder, cacheFolder()); folder == "" {
		return nil, nil
	}
	return cache.Open(folder, limit), nil
}

func cacheFolder() string {
	if folder := os.Getenv("BLAISE_CACHE"); folder != "" {
		return folder
	}
	base, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(base, "blaise")
}
