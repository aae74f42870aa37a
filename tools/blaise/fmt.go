package main

import (
	"bytes"
	"fmt"
	"os"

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
			"Only white space changes. A file with a syntax error is left as it is.\n" +
			"The PATH - stands for standard input, which is formatted to standard output.",
		ValidArgsFunction: completeSource,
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
	if root == "-" {
		f.note(root, f.file("/dev/stdin", func(_, formatted []byte) error {
			_, err := os.Stdout.Write(formatted)
			return err
		}))
		return
	}
	for path, err := range source.Walk(root) {
		if err == nil {
			err = f.file(path, func(data, formatted []byte) error {
				if bytes.Equal(formatted, data) {
					return nil
				}
				return atomicfile.Rewrite(path, data, formatted)
			})
		}
		f.note(path, err)
	}
}

func (f *formatter) note(path string, err error) {
	if err != nil {
		f.diags.Errorf(source.Span{}, "cannot format %s: %v", path, atomicfile.Cause(err))
	}
}

func (f *formatter) file(path string, save func(data, formatted []byte) error) error {
	data, err := source.ReadFile(path)
	if err != nil {
		return err
	}
	switch formatted := format.Source(path, data, syntax.Options{Defines: build.Predefined(obj.X86)}, &f.diags); {
	case formatted == nil:
	case !f.check:
		err = save(data, formatted)
	case !bytes.Equal(formatted, data):
		f.unformatted = true
		_, err = fmt.Println(path)
	}
	return err
}
