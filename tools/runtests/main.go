// Command runtests is `go test ./...` with a summary of what was skipped, which go test shows only
// among all its other output. Any arguments replace ./...
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// event is a line of `go test -json`.
type event struct{ Action, Package, Test, Output string }

type summary struct {
	output         map[event]string
	passed, failed int
	skipped        []string
}

func main() {
	log.SetFlags(0)
	args := os.Args[1:]
	if len(args) == 0 {
		args = []string{"./..."}
	}
	test := exec.Command("go", append([]string{"test", "-json"}, args...)...)
	test.Stderr = os.Stderr
	events, err := test.StdoutPipe()
	if err == nil {
		err = test.Start()
	}
	if err != nil {
		log.Fatal(err)
	}
	s := summary{output: map[event]string{}}
	err = errors.Join(s.read(events), test.Wait())
	for _, line := range s.skipped {
		fmt.Println("skipped", line)
	}
	fmt.Printf("%d passed, %d failed, %d skipped\n", s.passed, s.failed, len(s.skipped))
	if err != nil {
		log.Fatal(err)
	}
}

func (s *summary) read(events io.Reader) error {
	for decoder := json.NewDecoder(events); decoder.More(); {
		var e event
		if err := decoder.Decode(&e); err != nil {
			return err
		}
		s.add(e)
	}
	return nil
}

func (s *summary) add(e event) {
	key := event{Package: e.Package, Test: e.Test}
	switch output := s.output[key]; e.Action {
	case "build-output":
		fmt.Print(e.Output)
	case "output":
		s.output[key] += e.Output
	case "pass":
		if e.Test == "" {
			fmt.Println(lastLines(output, 1)[0])
		} else {
			s.passed++
		}
	case "fail":
		fmt.Print(output)
		s.failed++
	case "skip":
		if e.Test != "" {
			// The reason comes just before the verdict.
			s.skipped = append(s.skipped, e.Package+" "+e.Test+": "+strings.TrimSpace(lastLines(output, 2)[0]))
		}
	}
}

// lastLines leaves out blank ones.
func lastLines(text string, count int) []string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	return lines[max(len(lines)-count, 0):]
}
