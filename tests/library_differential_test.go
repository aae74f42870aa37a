package tests

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// refused is the answer to input that the library must raise an exception for.
const refused = "!"

// probe is one line for library/testdata/answers.pas, with what Go's standard library answers.
type probe struct {
	topic     string
	arguments []string
	want      string
	// normalise, if set, puts an answer in the form of want.
	normalise func(string) string
}

type dice struct{ *rand.Rand }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) repeat(most int, piece func() string) []string {
	pieces := make([]string, d.IntN(most+1))
	for i := range pieces {
		pieces[i] = piece()
	}
	return pieces
}

func (d dice) text(most int, choices ...string) string {
	return strings.Join(d.repeat(most, func() string { return d.pick(choices...) }), "")
}

func (d dice) bytes(most int) string {
	return strings.Join(d.repeat(most, func() string { return string([]byte{byte(d.Uint32())}) }), "")
}

// damage changes one ASCII byte of some of the texts.
func (d dice) damage(text, replacements string) string {
	if at := d.IntN(len(text) + 1); d.IntN(3) == 0 && at < len(text) && text[at] < 0x80 {
		return text[:at] + d.pick(append(strings.Split(replacements, ""), "")...) + text[at+1:]
	}
	return text
}

func TestLibraryAgreesWithGo(t *testing.T) {
	t.Parallel()
	answers := install(t, optimised, "library/testdata/answers.pas", optimised.options())
	for name, ask := range map[string]func(dice) probe{
		"json": askJSON, "float": askFloat, "regex": askRegex, "digest": askDigest, "base64": askBase64, "decimal": askDecimal,
	} {
		t.Run(name, func(t *testing.T) { compareAnswers(t, answers, "", 2000, ask) })
	}
	// The last is a rule, which needs no file, for a zone whose summer spans the new year.
	for zone, rule := range map[string]string{
		"UTC": "UTC0", "America/New_York": "America/New_York", "Australia/Adelaide": "ACST-9:30ACDT,M10.1.0,M4.1.0/3",
	} {
		t.Run("date "+zone, func(t *testing.T) {
			location, err := time.LoadLocation(zone)
			if _, missing := os.Stat("/usr/share/zoneinfo/" + zone); zone != "UTC" && (err != nil || missing != nil) {
				t.Skip("the system has no time zones")
			}
			firstYear := 1700
			if zone != rule {
				firstYear = 2010
			}
			compareAnswers(t, answers, rule, 700, func(d dice) probe { return askDate(d, location, firstYear) })
		})
	}
}

func compareAnswers(t *testing.T, answers program, zone string, count int, ask func(dice) probe) {
	d := dice{rand.New(rand.NewPCG(1, 2))}
	questions := make([]probe, count)
	var input strings.Builder
	for i := range questions {
		questions[i] = ask(d)
		input.WriteString(questions[i].topic)
		for _, argument := range questions[i].arguments {
			fmt.Fprintf(&input, " %x", argument)
		}
		input.WriteByte('\n')
	}
	command := answers.command(t)
	command.Stdin, command.Env = strings.NewReader(input.String()), []string{"TZ=" + zone}
	lines := strings.Split(output(t, command), "\n")
	if len(lines) != count+1 {
		t.Fatalf("%d answers to %d questions", len(lines)-1, count)
	}
	wrong := 0
	for i, q := range questions {
		got := lines[i]
		if text, err := hex.DecodeString(got); err == nil {
			if got = string(text); q.normalise != nil {
				got = q.normalise(got)
			}
		}
		if got != q.want {
			t.Errorf("%s %q:\n got %q\nwant %q", q.topic, q.arguments, got, q.want)
			if wrong++; wrong == 5 {
				return
			}
		}
	}
}

func (d dice) jsonString() string {
	return `"` + d.text(5, "a", "key", " ", "é", "𝄞", `\"`, `\\`, `\/`, `\b`, `\f`, `\n`, `\r`, `\t`, `\u0000`, `\u20Ac`, `\ud834`, `\uDD1E`) + `"`
}

func (d dice) jsonValue(depth int) string {
	space := func() string { return d.pick("", "", " ", "\r\n\t") }
	item := func() string { return space() + d.jsonValue(depth-1) + space() }
	switch kind := d.IntN(5); {
	case kind == 0 && depth > 0:
		return "[" + strings.Join(d.repeat(6, item), ",") + space() + "]"
	case kind == 1 && depth > 0:
		return "{" + strings.Join(d.repeat(6, func() string { return d.jsonString() + space() + ":" + item() }), ",") + space() + "}"
	case kind == 2:
		return d.jsonString()
	case kind == 3:
		return d.pick("", "-") + fmt.Sprint(d.Uint64()>>d.IntN(65)) + d.pick("", "", ".50", "e3", ".1E-07")
	}
	return d.pick("true", "false", "null")
}

// jsonTokens keeps the order of members and the digits of numbers, and forgets how strings are escaped.
func jsonTokens(text string) string {
	if !json.Valid([]byte(text)) {
		return refused
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var tokens strings.Builder
	for token, err := decoder.Token(); err != io.EOF; token, err = decoder.Token() {
		fmt.Fprintf(&tokens, "%T %v\n", token, token)
	}
	return tokens.String()
}

func askJSON(d dice) probe {
	text := d.damage(d.jsonValue(3), "\"\\,:[]{}0-.e \n\x00")
	return probe{"json", []string{text}, jsonTokens(text), jsonTokens}
}

func askFloat(d dice) probe {
	bits := func(text string) string {
		value, _ := strconv.ParseFloat(text, 64)
		return fmt.Sprintf("%x", value)
	}
	text := strconv.FormatFloat(math.Float64frombits(d.Uint64N(0x7FE<<52)), 'e', d.IntN(25), 64)
	if d.IntN(2) == 0 {
		text = strconv.FormatFloat(d.NormFloat64()*1000, 'f', d.IntN(18), 64)
	}
	return probe{"float", []string{text}, bits(text), bits}
}

// pattern repeats nothing that can be empty, since engines differ on what such a loop's groups hold.
func (d dice) pattern(depth int) (text string, canBeEmpty bool) {
	if depth == 0 {
		if d.IntN(8) == 0 {
			return d.pick("^", "$", `\b`, `\B`, ""), true
		}
		return d.pick("a", "b", "a", "B", "é", ".", "[ab]", "[^a]", "[^é1]", "[a-c€]", `\d`, `\w`, `\W`, `\s`, `[\D]`, `\.`), false
	}
	a, emptyA := d.pattern(d.IntN(depth))
	b, emptyB := d.pattern(d.IntN(depth))
	group := d.pick("(", "(?:")
	switch kind := d.IntN(4); {
	case kind == 0:
		return group + a + "|" + b + ")", emptyA || emptyB
	case kind == 1 || emptyA:
		return a + b, emptyA && emptyB
	}
	if len(a) > 1 && !regexp.MustCompile(`^(\\.|\[[^]]*\])$`).MatchString(a) {
		a = group + a + ")"
	}
	count := d.pick("*", "?", "{0,2}", "+", "{2}", "{1,}", "{1,3}")
	return a + count + d.pick("", "", "?") + b, strings.ContainsAny(count, "*?0") && emptyB
}

func askRegex(d dice) probe {
	pattern, _ := d.pattern(5)
	flags, subject := d.pick("", "", "i", "m", "s", "ims"), d.text(24, "a", "a", "b", "A", "c", "1", " ", ".", "\n", "é", "€")
	var want strings.Builder
	for _, ends := range regexp.MustCompile("(?"+flags+":"+pattern+")").FindAllStringSubmatchIndex(subject, -1) {
		for i := 0; i < len(ends); i += 2 {
			fmt.Fprintf(&want, "%d+%d ", ends[i], ends[i+1]-ends[i])
		}
	}
	return probe{topic: "regex", arguments: []string{pattern, flags, subject}, want: want.String()}
}

func askDigest(d dice) probe {
	data, key := []byte(d.bytes(200)), d.bytes(100)
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write(data)
	want := fmt.Sprintf("%x %x %x %x", md5.Sum(data), sha1.Sum(data), sha256.Sum256(data), mac.Sum(nil))
	return probe{topic: "digest", arguments: []string{string(data), key}, want: want}
}

func askBase64(d dice) probe {
	data := d.bytes(40)
	text := base64.StdEncoding.EncodeToString([]byte(data))
	if d.IntN(2) == 0 {
		return probe{topic: "encode", arguments: []string{data}, want: text}
	}
	text = d.damage(strings.TrimRight(text, "="), "\n*A")
	q := probe{topic: "decode", arguments: []string{text}, want: refused}
	if decoded, err := base64.RawStdEncoding.DecodeString(text); err == nil {
		q.want = string(decoded)
	}
	return q
}

// decimal favours the runs of digits that make carries and the corrections of long division.
func (d dice) decimal() (text string, value *big.Rat, scale int) {
	digits := func() string {
		return d.text(d.IntN(12), "0", "1", "5", "9", "37", "999999999", "000000000", "500000000")
	}
	fraction := digits()
	text = d.pick("", "-") + "0" + digits() + "." + fraction
	value, _ = new(big.Rat).SetString(text + "0")
	return text, value, len(fraction)
}

// roundings gives a quotient in the order of TRoundingMode.
func roundings(quotient *big.Rat, scale int) []string {
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	whole, rest := new(big.Int).QuoRem(new(big.Int).Mul(quotient.Num(), unit), quotient.Denom(), new(big.Int))
	sign, half := quotient.Sign(), new(big.Int).Lsh(rest, 1).CmpAbs(quotient.Denom())
	var texts []string
	for _, away := range []bool{true, false, sign > 0, sign < 0, half >= 0, half > 0, half > 0 || half == 0 && whole.Bit(0) == 1} {
		rounded := whole
		if away && rest.Sign() != 0 {
			rounded = new(big.Int).Add(whole, big.NewInt(int64(sign)))
		}
		texts = append(texts, new(big.Rat).SetFrac(rounded, unit).FloatString(scale))
	}
	return texts
}

func askDecimal(d dice) probe {
	textA, a, scaleA := d.decimal()
	textB, b, scaleB := d.decimal()
	scale := d.IntN(1 + d.IntN(30))
	q := probe{topic: "decimal", arguments: []string{textA, textB, fmt.Sprint(scale)}, want: refused}
	if b.Sign() != 0 {
		common := max(scaleA, scaleB)
		q.want = fmt.Sprintln(new(big.Rat).Add(a, b).FloatString(common), new(big.Rat).Sub(a, b).FloatString(common),
			new(big.Rat).Mul(a, b).FloatString(scaleA+scaleB), a.Cmp(b), strings.Join(roundings(new(big.Rat).Quo(a, b), scale), " "))
		q.want = strings.TrimSpace(q.want)
	}
	return q
}

func askDate(d dice, local *time.Location, firstYear int) probe {
	text := fmt.Sprintf("%d-%02d-%02dT%02d:%02d:%02d%s%s", firstYear+d.IntN(2260-firstYear), 1+d.IntN(12), 1+d.IntN(31),
		d.IntN(25), d.IntN(60), d.IntN(60), d.pick("", ".5", ".000000001", ".12345678912"), d.pick("Z", "+05:45", "-11:00"))
	days := d.IntN(200000) - 100000
	q := probe{topic: "date", arguments: []string{text, fmt.Sprint(days)}, want: refused}
	if moment, err := time.Parse(time.RFC3339, text); err == nil {
		_, offset := moment.In(local).Zone()
		q.want = fmt.Sprintf("%d %s %d %s %d", moment.UnixNano(), moment.In(time.FixedZone("", -12600)).Format(time.RFC3339),
			moment.UTC().Weekday(), moment.UTC().AddDate(0, 0, days).Format(time.DateOnly), offset)
	}
	return q
}
