package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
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
	fmt.Fprintf(&page, ".TH BLAISE 1 \"\" \"blaise %s\"\n.SH NAME\nblaise \\- %s\n.SH COMMANDS\n", release(), root.Short)
	var describe func(parent *cobra.Command)
	describe = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			if !cmd.IsAvailableCommand() {
				continue
			}
			fmt.Fprintf(&page, ".SS %s\n%s.\n", roff(cmd.UseLine()), roff(cmd.Short))
			if flags := cmd.LocalFlags().FlagUsagesWrapped(72); flags != "" {
				fmt.Fprintf(&page, ".PP\n.nf\n%s\n.fi\n", roff(flags))
			}
			if cmd.Name() != "completion" {
				describe(cmd)
			}
		}
	}
	describe(root)
	page.WriteString(`.SH ENVIRONMENT
.TP
.B BLAISE_CACHE
The folder of compiled units; by default, blaise in the user's cache folder.
.SH EXIT STATUS
0 for success, 1 for an error in the input or the output, and 2 for bad usage.
`)
	return page.String()
}
