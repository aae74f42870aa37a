package tests

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var libraryJobs = strings.Fields(`list queue numbers words stringlist objectlist strings convert lines regex decimal dates
	uuid process base64 md5 sha1 sha256 json-read json-write xml-read`)

// BenchmarkLibrary times each job on inputs of three sizes, repeated to come to the same number of bytes.
// It reports processor time a byte, and how many times longer the peer takes: Free Pascal, or Go for SHA-256.
func BenchmarkLibrary(b *testing.B) {
	const total = 10_000_000
	folder := b.TempDir()
	peer := filepath.Join(folder, "peer")
	if log, err := exec.Command("fpc", "-O3", "-FE"+folder, "-o"+peer, "library/testdata/speed.pp").CombinedOutput(); err != nil {
		b.Skipf("Free Pascal and its FCL units are needed: %v\n%s", err, log)
	}
	options := optimised.options()
	options.LeakReport = false
	ours := install(b, optimised, "library/testdata/speed.pas", options)
	for _, job := range libraryJobs {
		for _, size := range []int{10_000, total / 10, total} {
			b.Run(fmt.Sprintf("%s/%dkB", job, size/1000), func(b *testing.B) {
				path, input, repeats := filepath.Join(folder, "input"), benchmarkInput(job, size), total/size
				if err := os.WriteFile(path, input, 0o644); err != nil {
					b.Fatal(err)
				}
				var ourTime, peerTime time.Duration
				for b.Loop() {
					got, spent := timed(b, ours.command(b, job, path, fmt.Sprint(repeats)))
					ourTime += spent
					var want string
					if job == "sha256" {
						want, spent = timeSHA256(input, repeats)
					} else {
						want, spent = timed(b, exec.Command(peer, job, path, fmt.Sprint(repeats)))
					}
					if peerTime += spent; got != want {
						b.Fatalf("the result is %q, and the peer's is %q", got, want)
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(ourTime)/float64(b.N*total), "ns/B")
				b.ReportMetric(float64(peerTime)/float64(ourTime), "peer/ours")
			})
		}
	}
}

func timed(b *testing.B, command *exec.Cmd) (string, time.Duration) {
	text := output(b, command)
	return text, command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

func timeSHA256(input []byte, repeats int) (string, time.Duration) {
	start, total := time.Now(), 0
	for range repeats {
		total += int(sha256.Sum256(input)[0])
	}
	return fmt.Sprintln(total), time.Since(start)
}

func benchmarkInput(job string, size int) []byte {
	d := dice{rand.New(rand.NewPCG(3, 4))}
	word := func() string {
		return d.pick("error", "cats", "the", "a", "of", fmt.Sprint(d.IntN(99), ".", d.IntN(99)), "ann@example.com",
			fmt.Sprintf("w%x", d.IntN(size/10)), "request", "finished")
	}
	sentence := func() string { return strings.Join(append(d.repeat(12, word), word()), " ") }
	opener, closer, item := "", "", sentence
	switch format, _, _ := strings.Cut(job, "-"); format {
	case "json":
		opener, closer = "[", "null]"
		item = func() string {
			return fmt.Sprintf(`  {"id": %d, "name": %q, "price": %.2f, "open": true, "tags": [%q, %q], "note": "%s\n"},`,
				d.IntN(1e7), word(), d.Float64()*100, word(), word(), sentence())
		}
	case "xml":
		opener, closer = "<all>", "</all>"
		item = func() string {
			return fmt.Sprintf(`  <item id="%d" kind=%q><name>%s</name><note>%s &amp; more</note></item>`, d.IntN(1e7), word(), word(), sentence())
		}
	}
	input := []byte(opener)
	for len(input) < size {
		input = append(input, item()+"\n"...)
	}
	return append(input, closer...)
}
