package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// result is one program as each compiler made it.
type result struct {
	name                    string
	fpc, unchecked, checked sample
	// gcc is zero for a program with no twin in C.
	gcc sample
	// memory is the peak of the checked program over that of Free Pascal's.
	memory float64
}

func (r result) speed() float64     { return r.fpc.seconds / r.unchecked.seconds }
func (r result) gccSpeed() float64  { return r.fpc.seconds / r.gcc.seconds }
func (r result) checkCost() float64 { return r.checked.seconds / r.unchecked.seconds }

func optionalRatio(ratio float64) string {
	if math.IsInf(ratio, 0) {
		return ""
	}
	return fmt.Sprintf("%.2fx", ratio)
}

func (b bench) programs() error {
	sources, err := filepath.Glob(filepath.Join(*folder, "*.pas"))
	if err != nil {
		return err
	}
	fmt.Println("| Program | `fpc -O3` | `blaise --no-checks` | Speed over fpc | `gcc -O2` over fpc | Cost of checks | Memory over fpc |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	var results []result
	for _, source := range sources {
		r, err := b.program(strings.TrimSuffix(source, ".pas"))
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.0f ms | %.0f ms | %.2fx | %s | %+.0f%% | %.2fx |\n", r.name, 1000*r.fpc.seconds,
			1000*r.unchecked.seconds, r.speed(), optionalRatio(r.gccSpeed()), 100*(r.checkCost()-1), r.memory)
		results = append(results, r)
	}
	fmt.Printf("| **Geometric mean** | | | **%.2fx** | %s | %+.0f%% | %.2fx |\n\n", geometricMean(results, result.speed),
		optionalRatio(geometricMean(results, result.gccSpeed)), 100*(geometricMean(results, result.checkCost)-1),
		geometricMean(results, func(r result) float64 { return r.memory }))
	if *chartOut != "" {
		return os.WriteFile(*chartOut, chart(results), 0o644)
	}
	return nil
}

// compilation is a command, and the program that it makes.
type compilation struct {
	program string
	words   []string
}

func (b bench) program(stem string) (result, error) {
	name := filepath.Base(stem)
	fpc, gcc, unchecked, checked := b.path(name+"-fpc"), b.path(name+"-gcc"), b.path(name+"-unchecked"), b.path(name+"-checked")
	compilations := []compilation{
		{fpc, []string{"fpc", "-O3", "-FU" + b.scratch, "-o" + fpc, stem + ".pp"}},
		{unchecked, []string{b.blaise, "build", "--no-checks", "-o", unchecked, stem + ".pas"}},
		{checked, []string{b.blaise, "build", "-o", checked, stem + ".pas"}},
	}
	if _, err := os.Stat(stem + ".c"); err == nil {
		compilations = append(compilations, compilation{gcc, []string{"gcc", "-O2", "-o", gcc, stem + ".c", "-lm"}})
	}
	var rivals []rival
	for _, c := range compilations {
		if _, err := measure(c.words...); err != nil {
			return result{}, err
		}
		rivals = append(rivals, rival{words: []string{c.program}})
	}
	want, err := os.ReadFile(stem + ".out")
	if err != nil {
		return result{}, err
	}
	best, err := race(rivals...)
	if err != nil {
		return result{}, err
	}
	for _, s := range best {
		if !bytes.Equal(s.output, want) {
			return result{}, fmt.Errorf("a build of %s printed %q, not %q", name, s.output, want)
		}
	}
	ours, err := b.peakMemory(checked)
	if err != nil {
		return result{}, err
	}
	theirs, err := b.peakMemory(fpc)
	r := result{name: name, fpc: best[0], unchecked: best[1], checked: best[2], memory: ours / theirs}
	if len(best) > 3 {
		r.gcc = best[3]
	}
	return r, err
}

// peakMemory asks GNU time, since a child of this process would count this process's own peak.
func (b bench) peakMemory(program string) (float64, error) {
	report := b.path("memory")
	if _, err := measure("time", "-f", "%M", "-o", report, program); err != nil {
		return 0, err
	}
	text, err := os.ReadFile(report)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
}
