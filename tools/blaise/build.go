package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"blaise/compiler/build"
	"blaise/compiler/diag"
)

func buildCommand() *cobra.Command {
	r := newRequest()
	cmd := &cobra.Command{
		Use:               "build FILE",
		Short:             "Compile a program into an executable",
		Args:              oneFile,
		ValidArgsFunction: completeSource,
		RunE: func(_ *cobra.Command, args []string) error {
			_, err := r.build(args[0])
			return err
		},
	}
	cmd.Flags().StringVarP(&r.output, "output", "o", "", "write to `OUT` (default: FILE's name, in this folder; text goes to standard output)")
	addChoice(cmd, &r.product, products, "emit", "", "write this in place of an executable")
	addChoice(cmd, &r.Syntax, syntaxes, "syntax", "", "the assembler that --emit asm writes for (default: gas)")
	cmd.Flags().StringVar(&r.depfile, "depfile", "", "write the files that were read to `FILE`, as a Make rule")
	r.addSourceFlags(cmd)
	r.addCodeFlags(cmd)
	return cmd
}

func checkCommand() *cobra.Command {
	r := newRequest()
	r.product = build.Diagnostics
	cmd := &cobra.Command{
		Use:               "check FILE",
		Short:             "Report the errors in a program or unit, and in the units that it uses",
		Args:              oneFile,
		ValidArgsFunction: completeSource,
		RunE: func(_ *cobra.Command, args []string) error {
			_, err := r.compile(args[0])
			return err
		},
	}
	r.addSourceFlags(cmd)
	r.addReportFlags(cmd)
	return cmd
}

func linkCommand() *cobra.Command {
	r := newRequest()
	cmd := &cobra.Command{
		Use:   "link OBJECT... -o OUT",
		Short: "Join the objects of a program and its units into an executable",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, objects []string) error {
			result, err := r.perform(func(ctx context.Context, options build.Options) *build.Result {
				return build.Link(ctx, objects, options)
			})
			if err != nil {
				return err
			}
			return r.save(result)
		},
	}
	cmd.Flags().StringVarP(&r.output, "output", "o", "", "write to `OUT`")
	_ = cmd.MarkFlagRequired("output")
	r.addLinkFlags(cmd)
	return cmd
}

func oneFile(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usagef("%s takes one file, and finds the units that it uses", cmd.Name())
	}
	return nil
}

func completeSource(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"pas"}, cobra.ShellCompDirectiveFilterFileExt
}

// stem returns a file's name without its folder and extension.
func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// build compiles a file and writes the product.
func (r *request) build(path string) (*build.Result, error) {
	if r.output == "" {
		switch r.product {
		case build.Executable:
			if r.output = stem(path); r.output == "" {
				return nil, usagef("%s has no name to give the executable; give one with -o", path)
			}
		case build.Object, build.CObject:
			r.output = stem(path) + ".o"
		}
	}
	if r.depfile != "" && (r.output == "" || filepath.Clean(r.depfile) == filepath.Clean(r.output)) {
		return nil, usagef("--depfile needs an output file of another name; give one with -o")
	}
	result, err := r.compile(path)
	if err != nil {
		return nil, err
	}
	return result, r.save(result)
}

func (r *request) compile(path string) (*build.Result, error) {
	// The name alone is the executable's, once there is one.
	if _, err := os.Stat(path + ".pas"); err == nil && filepath.Ext(path) == "" {
		path += ".pas"
	}
	return r.perform(func(ctx context.Context, options build.Options) *build.Result {
		return build.Build(ctx, path, r.product, options)
	})
}

// perform runs a build and shows its diagnostics.
func (r *request) perform(run func(context.Context, build.Options) *build.Result) (*build.Result, error) {
	options, err := r.options()
	if err != nil {
		return nil, err
	}
	ctx := prepareToCompile()
	erase := func() {}
	if r.verbose {
		options.Compiling = func(step build.Progress) { fmt.Fprintln(os.Stderr, "compile", step.Unit) }
	} else if diag.IsTerminal(os.Stderr) {
		progress := newProgress(os.Stderr)
		options.Compiling, erase = progress.show, progress.erase
	}
	result := run(ctx, options)
	erase()
	if ctx.Err() != nil {
		select {} // The interrupt's handler is ending the process.
	}
	render := result.Diagnostics.Render
	if r.json {
		render = result.Diagnostics.RenderJSON
	}
	// A warning that cannot be shown is no reason to fail.
	_ = render(os.Stderr)
	if result.Failed() {
		return nil, errReported
	}
	return result, nil
}
