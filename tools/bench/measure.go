package main

import (
	"bytes"
	"fmt"
	"math"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// sample is one run of a command.
type sample struct {
	seconds   float64
	megabytes float64
	output    []byte
}

func measure(words ...string) (sample, error) {
	command := exec.Command(words[0], words[1:]...)
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%s%s", strings.Join(words, " "), err, stdout.Bytes(), stderr.Bytes())
	}
	usage := command.ProcessState.SysUsage().(*syscall.Rusage)
	return sample{time.Since(start).Seconds(), float64(usage.Maxrss) / 1024, stdout.Bytes()}, nil
}

// rival is a command to time. Its preparation, which may be nil, is not timed.
type rival struct {
	prepare func() error
	words   []string
}

// race runs the rivals in turn, round after round, and returns the quickest sample of each.
func race(rivals ...rival) ([]sample, error) {
	best := make([]sample, len(rivals))
	for round := range *rounds {
		for i, r := range rivals {
			if r.prepare != nil {
				if err := r.prepare(); err != nil {
					return nil, err
				}
			}
			s, err := measure(r.words...)
			if err != nil {
				return nil, err
			}
			if round == 0 || s.seconds < best[i].seconds {
				best[i] = s
			}
		}
	}
	return best, nil
}

func geometricMean[T any](items []T, value func(T) float64) float64 {
	sum := 0.0
	for _, item := range items {
		sum += math.Log(value(item))
	}
	return math.Exp(sum / float64(len(items)))
}
