package main

import (
	"fmt"
	"os/exec"
	"strings"
)

// commands times what has no counterpart in Free Pascal, on the programs that compiler wrote.
func (b bench) commands(hello, big string) error {
	fmt.Printf("\n| Command | Hello world, warm cache | %d lines, empty cache |\n|---|--:|--:|\n", *lines)
	for _, command := range []string{"check", "run", "build", "build -g", "build --target linux-arm64", "build --emit asm", "build --emit qbe", "build --backend qbe"} {
		if _, err := exec.LookPath("qbe"); err != nil && strings.Contains(command, "--backend qbe") {
			continue
		}
		words := append([]string{b.blaise}, strings.Fields(command)...)
		if words[1] == "build" {
			words = append(words, "-o", b.path("output"))
		}
		fmt.Printf("| `%s` |", command)
		for _, r := range []rival{{b.touch(hello), []string{hello}}, {b.empty("cache"), []string{big}}} {
			best, err := race(rival{r.prepare, append(words, r.words...)})
			if err != nil {
				return err
			}
			fmt.Printf(" %.0f ms |", 1000*best[0].seconds)
		}
		fmt.Println()
	}
	return nil
}
