package main

import (
	"errors"
	"os/exec"
	"strings"
	"testing"
)

func TestProgramsAgreeWithTheirModels(t *testing.T) {
	for _, batch := range []struct {
		setups, tools string
		seed          uint64
		count         int
	}{
		{"optimised O0 no-checks", "", 1, 150},
		{"cross", emulator, 1000, 30},
		{"qbe", "qbe cc", 2000, 10},
	} {
		t.Run(batch.setups, func(t *testing.T) {
			for tool := range strings.FieldsSeq(batch.tools) {
				if _, err := exec.LookPath(tool); err != nil {
					t.Skipf("%s is not on the PATH", tool)
				}
			}
			c := newChecker(t.TempDir(), true)
			for range batch.count {
				p, seed := next(batch.seed)
				if setup, err := c.check(p, strings.Fields(batch.setups)...); err != nil {
					t.Fatalf("%v\nto reduce it: go run ./tools/randprog -seed %d -n 1 -setups %s", err, seed, setup)
				}
				batch.seed = seed + 1
			}
		})
	}
}

// The fault here is a support unit that disagrees with the model about strings.
func TestAFaultIsCaughtAndReduced(t *testing.T) {
	defer func(right string) { support = right }(support)
	support = strings.Replace(support, "Result * 31 + S[I]", "Result * 33 + S[I]", 1)
	c := newChecker(t.TempDir(), false)
	for seed := range uint64(50) {
		p, seed := next(seed)
		_, err := c.check(p, "O0")
		if found := new(fault); errors.As(err, &found) {
			small, _ := c.reduce(seed, "O0", found)
			if text := small.unit + small.main; strings.Count(text, "\n") > 40 || !strings.Contains(text, "StringSum") {
				t.Errorf("seed %d reduces only to\n%s", seed, text)
			}
			return
		}
	}
	t.Error("no program showed the fault")
}
