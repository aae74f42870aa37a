package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"blaise/compiler/atomicfile"
	"blaise/compiler/build"
	"blaise/compiler/iface"
	"blaise/compiler/source"
)

// isUpstreamSpelling reports whether the command line is that of the original Blaise compiler,
// which has flags and no commands.
func isUpstreamSpelling(args []string) bool {
	return len(args) > 0 && strings.HasPrefix(args[0], "-") && slices.ContainsFunc(args, func(arg string) bool {
		return arg == "--source" || strings.HasPrefix(arg, "--source=")
	})
}

// upstreamArguments respells the one flag that has a single dash and a long name.
func upstreamArguments(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "-Fl" {
			args[i] = "--lib-path"
		}
	}
	return args
}

func upstreamCommand() *cobra.Command {
	r := newRequest()
	var path, interfaceFolder string
	cmd := &cobra.Command{Use: "blaise --source FILE --output OUT", Short: "The original compiler's command line", Args: cobra.NoArgs}
	flags := cmd.Flags()
	flags.StringVar(&path, "source", "", "compile the program or unit in `FILE`")
	flags.StringVarP(&r.output, "output", "o", "", "write to `OUT`; a name that ends in .o asks for an object")
	flags.StringVar(&interfaceFolder, "emit-iface", "", "also write each unit's interface to `DIR`/UNIT.bif")
	flags.StringVar(&r.cacheFolder, "unit-cache", "", "keep compiled units under `DIR`")
	flags.BoolVar(&r.noCache, "no-incremental", false, "use no cache")
	emits := map[string]string{"emit-ir": "qbe", "emit-asm": "asm", "dump-ast": "ast"}
	for name, word := range emits {
		flags.BoolFunc(name, "the same as --emit "+word, func(string) error { r.product = products[word]; return nil })
	}
	cmd.MarkFlagsMutuallyExclusive(slices.Sorted(maps.Keys(emits))...)
	r.addSourceFlags(cmd)
	r.addCodeFlags(cmd)
	flags.BoolVar(&r.DebugInfo, "debug-opdf", false, "the same as -g")
	for _, name := range []string{"rtl-src", "assembler", "linker"} {
		flags.String(name, "", "ignored: the runtime, assembler and linker are built in")
	}
	flags.Bool("skip-dep-codegen", false, "ignored: units always compile separately")

	cmd.RunE = func(*cobra.Command, []string) error {
		if r.product == build.Executable && filepath.Ext(r.output) == ".o" {
			r.product = build.Object
		}
		result, err := r.build(path)
		if err != nil || interfaceFolder == "" {
			return err
		}
		return saveInterfaces(interfaceFolder, result)
	}
	return cmd
}

func saveInterfaces(folder string, result *build.Result) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var files []outputFile
	for name, data := range result.Interfaces {
		files = append(files, outputFile{filepath.Join(folder, filepath.Base(name)+".bif"), data, 0o666})
	}
	return writeFiles(files, result.Inputs)
}

// configuredUnitPaths returns the unit-path lines of blaise.cfg beside the compiler or, if there is
// none, of ~/.blaise.cfg.
func configuredUnitPaths() ([]string, error) {
	var candidates []string
	if self, err := os.Executable(); err == nil {
		candidates = append(candidates, filepath.Join(filepath.Dir(self), "blaise.cfg"))
	}
	home, err := os.UserHomeDir()
	if err == nil {
		candidates = append(candidates, filepath.Join(home, ".blaise.cfg"))
	}
	for _, path := range candidates {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			continue
		}
		text, err := source.ReadText(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, atomicfile.Cause(err))
		}
		return unitPathsIn(text, filepath.Dir(path), home), nil
	}
	return nil, nil
}

func unitPathsIn(text, folder, home string) (paths []string) {
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, "=")
		if value = strings.TrimSpace(value); value == "" || !strings.EqualFold(strings.TrimSpace(key), "unit-path") {
			continue
		}
		if home != "" && strings.HasPrefix(value+"/", "~/") {
			value = home + value[1:]
		}
		paths = append(paths, iface.Resolve(folder, value))
	}
	return paths
}
