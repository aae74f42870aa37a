package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"blaise/codegen/obj"
)

func runCommand() *cobra.Command {
	r := newRequest()
	cmd := &cobra.Command{
		Use:               "run [flags] FILE [ARGS...]",
		Short:             "Compile a program and run it",
		Long:              "Compile a program and run it. Flags go before FILE: all that follows is for the program.",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeSource,
		RunE:              func(_ *cobra.Command, args []string) error { return r.run(args[0], args[1:]) },
	}
	cmd.Flags().SetInterspersed(false)
	r.addSourceFlags(cmd)
	r.addCodeFlags(cmd)
	return cmd
}

// prepareToRun suits the request to a program that is run at once.
func (r *request) prepareToRun() (err error) {
	if r.Arch != obj.HostArch() {
		return usagef("a %s program cannot run here; make it with `blaise build`", r.Arch)
	}
	// The executable will have no folder to find its libraries from.
	for i, folder := range r.LibPaths {
		if r.LibPaths[i], err = filepath.Abs(folder); err != nil {
			return err
		}
	}
	return nil
}

// run compiles a program and becomes it, so it returns only an error.
func (r *request) run(path string, args []string) error {
	if err := r.prepareToRun(); err != nil {
		return err
	}
	result, err := r.compile(path)
	if err != nil {
		return err
	}
	name := strings.TrimSuffix(path, filepath.Ext(path))
	return fmt.Errorf("cannot run %s: %w", path, become(result.Output, slices.Concat([]string{name}, args)))
}
