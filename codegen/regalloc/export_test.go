package regalloc

import "testing"

// SpendNoEffort makes every routine get the treatment of a huge one, until the test ends.
func SpendNoEffort(t *testing.T) {
	usual := effort
	effort = 0
	t.Cleanup(func() { effort = usual })
}
