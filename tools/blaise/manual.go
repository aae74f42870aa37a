package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// manualCommand prints the manual page that release archives carry.
func manualCommand() *cobra.Command {
	return &cobra.Command{
		Use: "manual", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Print(manualPage(cmd.Root()))
			return err
		},
	}
}

func manualPage(root *cobra.Command) string {
	// The zero-width \& keeps a line that starts with a dot from being a request.
	roff := func(text string) string {
		return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "\n", "\n\\&").Replace(strings.TrimRight(text, "\n"))
	}
	var page strings.Builder
	fmt.Fprintf(&page, ".TH BLAISE 1 \"\" \"blaise %s\"\n.SH NAME\nblaise \\- %s\n", release(), root.Short)
	fmt.Fprintf(&page, ".SH SYNOPSIS\n.B blaise\nCOMMAND [ARGS...]\n.SH EXAMPLES\n.nf\n%s\n.fi\n.SH COMMANDS\n", roff(root.Example))
	var describe func(parent *cobra.Command)
	describe = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			if !cmd.IsAvailableCommand() {
				continue
			}
			if cmd.Name() == "completion" {
				cmd.Use, cmd.Long = "completion bash|zsh|fish", ""
			} else if cmd.HasSubCommands() {
				describe(cmd)
				continue
			}
			fmt.Fprintf(&page, ".SS %s\n%s\n", roff(cmd.UseLine()), roff(cmp.Or(cmd.Long, cmd.Short+".")))
			cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
				value, usage := pflag.UnquoteUsage(flag)
				spelling := strings.TrimPrefix("-"+flag.Shorthand+", --"+flag.Name, "-, ")
				fmt.Fprintf(&page, ".TP\n\\fB%s\\fR %s\n%s\n", roff(spelling), roff(value), roff(usage))
			})
		}
	}
	describe(root)
	page.WriteString(`.SH ENVIRONMENT
.TP
.B BLAISE_CACHE
The folder of compiled units; by default, blaise in the user's cache folder.
.TP
.B BLAISE_CACHE_KB
The size that the cache trims itself to; by default, 1 GiB.
.SH FILES
.TP
.I share/doc/blaise
The manual of the language and its library, under the folder that the archive was unpacked in.
.SH EXIT STATUS
0 for success, 1 for an error in the input or the output, and 2 for bad usage.
`)
	return page.String()
}
