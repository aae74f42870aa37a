package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"blaise/codegen/obj"
	"blaise/compiler/atomicfile"
	"blaise/compiler/build"
	"blaise/compiler/diag"
	"blaise/compiler/format"
	"blaise/compiler/source"
	"blaise/compiler/syntax"
)

func fmtCommand() *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "fmt [PATH]...",
		Short: "Lay out source files in the standard style",
		Long: "Rewrites the named files, and the .pas files under the named folders (by default the current one).\n" +
			"Only white space changes. A file with a syntax error is left as it is.",
		RunE: func(_ *cobra.Command, paths []string) error {
			prepareToCompile()
			if len(paths) == 0 {
				paths = []string{"."}
			}
			f := formatter{check: check}
			for _, root := range paths {
				f.walk(root)
			}
			_ = f.diags.Render(os.Stderr)
			if f.unformatted || f.diags.ErrorCount() > 0 {
				return errReported
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "change nothing: list the files that would change, and fail if there are any")
	return cmd
}

type formatter struct {
	check, unformatted bool
	diags              diag.List
}

func (f *formatter) walk(root string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case !entry.IsDir() && (path == root || strings.EqualFold(filepath.Ext(path), ".pas")):
			err = f.file(path)
		}
		if err != nil {
			f.diags.Errorf(source.Span{}, "cannot format %s: %v", path, atomicfile.Cause(err))
		}
		return nil
	})
}

func (f *formatter) file(path string) error {
	data, err := source.ReadFile(path)
	if err != nil {
		return err
	}
	formatted := format.Source(path, data, syntax.Options{Defines: build.Predefined(obj.X86)}, &f.diags)
	switch {
	case formatted == nil || bytes.Equal(formatted, data):
		return nil
	case f.check:
		f.unformatted = true
		_, err := fmt.Println(path)
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return outputFile{path, formatted, info.Mode().Perm()}.write()
}
