// Blaise compiles the Blaise dialect of Object Pascal. docs/command.md is its manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"blaise/compiler/atomicfile"
)

// The exit statuses.
const (
	statusFailed = 1
	statusUsage  = 2
)

// errReported is the error of a command that has shown its own diagnostics.
var errReported = errors.New("there were errors")

// usageError is a fault in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() { os.Exit(execute(os.Args[1:])) }

func execute(args []string) int {
	root := rootCommand()
	if isUpstreamSpelling(args) {
		root, args = upstreamCommand(), upstreamArguments(args)
	}
	root.SetArgs(args)
	root.SilenceErrors, root.SilenceUsage = true, true
	// Cobra's own errors are all about usage, and come before any command starts.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}

	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "error:", err)
	}
	if !started && len(args) > 0 && strings.EqualFold(filepath.Ext(args[0]), ".pas") {
		fmt.Fprintf(os.Stderr, "note: write `blaise run %[1]s` or `blaise build %[1]s`\n", args[0])
	}
	if _, misused := errors.AsType[usageError](err); misused || !started {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return statusUsage
	}
	return statusFailed
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:     "blaise",
		Short:   "An optimising compiler for Blaise, a modern Object Pascal",
		Example: "  blaise run hello.pas\n  blaise build main.pas -o app",
		Version: release(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.SetOut(os.Stderr)
			return errors.Join(cmd.Help(), usagef("name a command"))
		},
	}
	root.SetVersionTemplate("{{versionLine}}\n")
	cobra.AddTemplateFunc("versionLine", versionLine)
	root.AddCommand(buildCommand(), runCommand(), checkCommand(), testCommand(), linkCommand(), bifCommand(), cleanCommand(), versionCommand(),
		fmtCommand(), lspCommand(), manualCommand())
	return root
}

// prepareToCompile readies a short-lived process for its builds. The context ends at an interrupt,
// after which the process exits as soon as it has no temporary files.
var prepareToCompile = sync.OnceValue(func() context.Context {
	tuneHeap()
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	go func() {
		received := <-signals
		cancel()
		atomicfile.Stop()
		// A shell stops its script only if the command died of the signal.
		signal.Reset(received)
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(received) == nil {
			time.Sleep(time.Second)
		}
		os.Exit(128 + int(received.(syscall.Signal)))
	}()
	return ctx
})
