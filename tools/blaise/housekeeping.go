package main

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"blaise/codegen/obj"
	"blaise/compiler/atomicfile"
	"blaise/compiler/build"
)

func bifCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bif",
		Short: "Look inside a unit's interface file",
		RunE:  func(*cobra.Command, []string) error { return usagef("write `blaise bif dump FILE`") },
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "dump FILE",
		Short: "Print the interface that an object or a .bif file holds",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := dumpInterface(args[0]); err != nil {
				return fmt.Errorf("cannot dump %s: %w", args[0], atomicfile.Cause(err))
			}
			return nil
		},
	})
	return cmd
}

func dumpInterface(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := build.OpenInterface(data)
	if err != nil {
		return err
	}
	return file.Dump(os.Stdout)
}

func cleanCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "clean",
		Short: "Empty the cache of compiled units",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			units, err := openCache("")
			if err != nil {
				return err
			}
			freed, err := units.Clean()
			if err == nil {
				_, err = fmt.Printf("freed %.1f MB\n", float64(freed)/1e6)
			}
			return err
		},
	}
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Name this build of the compiler",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Println(versionLine())
			return err
		},
	}
}

func versionLine() string {
	return fmt.Sprintf("blaise %s %s (%s)", release(), obj.HostArch(), build.Version())
}

// archiveVersion is set by `make dist`.
var archiveVersion string

// release is the archive's version, or the one that Go derives from the repository's tag or commit.
func release() string {
	if archiveVersion != "" {
		return archiveVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
