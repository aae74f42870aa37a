package tests

import (
	"regexp"
	"strings"
	"testing"

	"blaise/compiler/build"
)

var irPattern = regexp.MustCompile(`(?m)^// (NO )?IR: (.*)$`)

// TestIR matches each `// IR:` pattern against a later line of the optimised IR, and each `// NO IR:` against none.
func TestIR(t *testing.T) {
	for _, c := range findSources(t, "ir") {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			all := string(optimised.compile(t, c.path, build.IRText, optimised.options()).Output)
			code := regexp.MustCompile(`(?m)\s*;.*$`).ReplaceAllString(all, "")
			rest, patterns := code, irPattern.FindAllStringSubmatch(string(c.sidecar(".pas")), -1)
			for _, wanted := range patterns {
				pattern := regexp.MustCompile("(?m)" + wanted[2])
				if wanted[1] != "" {
					if found := pattern.FindString(code); found != "" {
						t.Fatalf("the IR has %q:\n%s", found, all)
					}
				} else if at := pattern.FindStringIndex(rest); at == nil {
					t.Fatalf("the IR lacks %s:\n%s", wanted[2], all)
				} else {
					_, rest, _ = strings.Cut(rest[at[1]:], "\n")
				}
			}
			if len(patterns) == 0 {
				t.Error("there are no patterns")
			}
		})
	}
}
