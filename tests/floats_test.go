package tests

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"blaise/compiler/build"
)

var (
	floatSeed   = flag.Uint64("floatseed", 1, "seed of the random floats")
	floatTrials = flag.Int("floattrials", 150, "random operands for each function")
)

// question is two lines of input for testdata/floats.pas, and the judge of its answer.
type question struct {
	input string
	judge func(answer string) error
}

func TestFloats(t *testing.T) {
	random := rand.New(rand.NewPCG(*floatSeed, 0))
	var questions []question
	for range *floatTrials * 20 {
		questions = append(questions, printing(random), parsing(random))
	}
	questions = append(questions, mathematics(random)...)

	var input strings.Builder
	for _, q := range questions {
		input.WriteString(q.input + "\n")
	}
	program := optimised.compile(t, "testdata/floats.pas", build.Executable, optimised.options()).Output
	state, stdout, stderr := optimised.run(t, program, []byte(input.String()))
	answers := strings.Fields(string(stdout))
	if !state.Success() || len(answers) != len(questions) {
		t.Fatalf("%s, with %d answers to %d questions:\n%s", state, len(answers), len(questions), stderr)
	}
	for i, q := range questions {
		if err := q.judge(answers[i]); err != nil {
			t.Errorf("%.200q: %v", q.input, err)
		}
	}
}

func bits(x float64) string { return strconv.FormatInt(int64(math.Float64bits(x)), 10) }

func expect(want string) func(string) error {
	return func(answer string) error {
		if answer != want {
			return fmt.Errorf("got %s, want %s", answer, want)
		}
		return nil
	}
}

// anyFloat mixes all magnitudes with everyday ones, short decimals and binary fractions.
func anyFloat(random *rand.Rand) float64 {
	switch random.IntN(4) {
	case 0:
		return math.Ldexp(random.Float64()*2-1, random.IntN(2098)-1074)
	case 1:
		return float64(random.IntN(2000000)-1000000) / math.Pow10(random.IntN(8))
	case 2:
		return math.Ldexp(float64(random.IntN(1000)), -random.IntN(12))
	}
	return math.Ldexp(random.Float64()*2-1, random.IntN(140)-70)
}

func printing(random *rand.Rand) question {
	x, verb, precision := anyFloat(random), "efg"[random.IntN(3)], random.IntN(1+random.IntN(40))
	// Go rounds halves to even and Blaise away from zero, so Go is given a value a hair further out.
	nudged := new(big.Float).SetPrec(3000).SetFloat64(x)
	nudged.Add(nudged, new(big.Float).SetMantExp(nudged, -400))
	want := strconv.FormatFloat(x, verb, precision, 64)
	if exact := strings.TrimRight(strings.Split(strconv.FormatFloat(x, 'e', 800, 64), "e")[0], "0"); len(exact) < 60 {
		want = nudged.Text(verb, precision)
	}
	if verb == 'g' {
		want = likeC(want, max(precision, 1))
	}
	return question{fmt.Sprintf("%%.%d%c\n%s 0", precision, verb, bits(x)), expect(want)}
}

// likeC undoes Go's early switch to an exponent in %g, when a number has fewer digits than the precision.
func likeC(text string, precision int) string {
	digits, exponent, found := strings.Cut(text, "e+")
	power, _ := strconv.Atoi(exponent)
	if !found || power >= precision {
		return text
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	return whole + fraction + strings.Repeat("0", power-len(fraction))
}

func parsing(random *rand.Rand) question {
	x := anyFloat(random)
	text := strconv.FormatFloat(x, "efg"[random.IntN(3)], random.IntN(23)-1, 64)
	if random.IntN(8) == 0 {
		halfway := exactly(x).add(exactly(math.Nextafter(x, math.Inf(1)))).div(exactly(2))
		digits, exponent, _ := strings.Cut(halfway.Text('e', 16+random.IntN(2)*800+random.IntN(4)), "e")
		text = digits + []string{"", "1"}[random.IntN(2)] + "e" + exponent
	}
	want, _ := strconv.ParseFloat(text, 64)
	return question{"Parse\n" + text, expect(bits(want))}
}

// function is a built-in, with Go's version for special operands and a precise one for the rest.
type function struct {
	name    string
	special func(x, y float64) float64
	precise func(x, y precise) precise
	// Operands are below 2^largest.
	largest int
	// seconds are the special second operands to try.
	seconds []float64
}

func unary(name string, special func(float64) float64, exact func(precise) precise, largest int) function {
	return function{
		name:    name,
		special: func(x, _ float64) float64 { return special(x) },
		precise: func(x, _ precise) precise { return exact(x) },
		largest: largest,
		seconds: []float64{1},
	}
}

var functions = []function{
	unary("Exp", math.Exp, precise.exp, 10),
	unary("Ln", math.Log, precise.ln, 1023),
	unary("Log2", math.Log2, func(x precise) precise { return x.ln().div(exactly(2).ln()) }, 1023),
	unary("Log10", math.Log10, func(x precise) precise { return x.ln().div(exactly(10).ln()) }, 1023),
	unary("Sin", math.Sin, precise.sin, 1023),
	unary("Cos", math.Cos, precise.cos, 1023),
	unary("Tan", math.Tan, func(x precise) precise { return x.sin().div(x.cos()) }, 1023),
	unary("Sinh", math.Sinh, precise.sinh, 10),
	unary("Cosh", math.Cosh, precise.cosh, 10),
	unary("Tanh", math.Tanh, func(x precise) precise { return x.sinh().div(x.cosh()) }, 6),
	unary("ArcSin", math.Asin, func(x precise) precise { return angle(x, x.otherSide()) }, 0),
	unary("ArcCos", math.Acos, func(x precise) precise { return angle(x.otherSide(), x) }, 0),
	unary("ArcTan", math.Atan, func(x precise) precise { return angle(x, exactly(1)) }, 1023),
	{"ArcTan2", math.Atan2, angle, 1023, specials},
	{"Power", math.Pow, power, 11, specials},
}

var specials = []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -3, math.Inf(1), math.Inf(-1), math.NaN()}

func mathematics(random *rand.Rand) []question {
	var questions []question
	for _, f := range functions {
		operand := func() float64 {
			exponent := min(f.largest, random.IntN(8)-3)
			if random.IntN(3) == 0 {
				exponent = f.largest - random.IntN(f.largest+60)
			}
			return math.Ldexp(random.Float64()*2-1, exponent)
		}
		for range *floatTrials {
			questions = append(questions, f.ask(operand(), operand()))
		}
		for _, x := range specials {
			for _, y := range f.seconds {
				questions = append(questions, f.ask(x, y))
			}
		}
		// The Double that lies nearest to a multiple of Pi/2, some others that lie close, and a large power.
		if f.largest > 1000 {
			questions = append(questions, f.ask(0x1.6ac5b262ca1ffp+849, 1), f.ask(math.Pi, 1), f.ask(355, 1))
		}
		if f.name == "Power" {
			questions = append(questions, f.ask(1.41, 2060.3), f.ask(0.71, -2050.7), f.ask(-1.5, 701))
		}
	}
	return questions
}

func isOrdinary(x float64) bool { return x != 0 && !math.IsInf(x, 0) && !math.IsNaN(x) }

func (f function) ask(x, y float64) question {
	return question{fmt.Sprintf("%s\n%s %s", f.name, bits(x), bits(y)), func(answer string) error {
		pattern, err := strconv.ParseInt(answer, 10, 64)
		if err != nil {
			return err
		}
		got, want := math.Float64frombits(uint64(pattern)), f.special(x, y)
		if !isOrdinary(x) || !isOrdinary(y) || math.IsNaN(want) || math.IsNaN(got) || !isOrdinary(want) && got == want {
			if bits(got) != bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				return fmt.Errorf("(%v, %v): got %v, want %v", x, y, got, want)
			}
			return nil
		}
		truth := f.precise(exactly(x), exactly(y))
		below, above := exactly(math.Nextafter(got, math.Inf(-1))), exactly(math.Nextafter(got, math.Inf(1)))
		if truth.Cmp(below.Float) <= 0 || truth.Cmp(above.Float) >= 0 {
			return fmt.Errorf("(%v, %v): got %v, want %s", x, y, got, truth.Text('g', 20))
		}
		return nil
	}}
}
