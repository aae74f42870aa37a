package build

import (
	"strings"
	"testing"

	"blaise/compiler/diag"
)

func TestPanicNamesThePhaseAndTheRoutine(t *testing.T) {
	var diags diag.List
	guard(&diags, "shapes.pas", func(phase *string) error {
		*phase = "lowering"
		defer diag.Blame("Outer")
		func() {
			defer diag.Blame("TCircle.Area")
			panic("no such value")
		}()
		return nil
	})
	const want = "error: internal error while lowering TCircle.Area in shapes.pas: no such value\n"
	if got := diags.String(); !strings.HasPrefix(got, want) || !strings.Contains(got, "report_test.go") {
		t.Errorf("got %s\nwant it to start with %sand to show the stack", got, want)
	}
}
