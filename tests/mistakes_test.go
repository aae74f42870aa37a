package tests

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"blaise/compiler/build"
)

var rewriteMessages = flag.Bool("rewrite-messages", false, "write the .err files of TestMistakes")

// TestMistakes compares the messages for a newcomer's mistakes with the NAME.err beside each.
func TestMistakes(t *testing.T) {
	for _, c := range findSources(t, "mistakes") {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			result := build.Build(t.Context(), c.path, build.Diagnostics, optimised.options())
			got := strings.ReplaceAll(result.Diagnostics.String(), filepath.Dir(c.path)+"/", "")
			if *rewriteMessages {
				if err := os.WriteFile(strings.TrimSuffix(c.path, ".pas")+".err", []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(c.sidecar(".err")), got); diff != "" || got == "" {
				t.Errorf("wrong messages (-want +got):\n%s", diff)
			}
		})
	}
}
