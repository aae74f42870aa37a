package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"blaise/compiler/lsp"
)

func lspCommand() *cobra.Command {
	r := newRequest()
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor over standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := r.options()
			if err != nil {
				return err
			}
			for i, folder := range options.UnitPaths {
				if options.UnitPaths[i], err = filepath.Abs(folder); err != nil {
					return err
				}
			}
			copies, err := filepath.Abs(cmp.Or(cacheFolder(), os.TempDir()))
			if err != nil {
				return err
			}
			streams := struct {
				io.ReadCloser
				io.Writer
			}{os.Stdin, os.Stdout}
			return lsp.Serve(cmd.Context(), streams, lsp.Config{Options: options, Version: release(), CopyFolder: copies})
		},
	}
	r.addSourceFlags(cmd)
	cmd.Flags().Bool("stdio", false, "accepted, since editors pass it")
	return cmd
}
