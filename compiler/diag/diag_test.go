package diag_test

import (
	"strings"
	"testing"

	"blaise/compiler/diag"
	"blaise/compiler/source"
)

func span(text string, line, from, to int) source.Span {
	file := source.FileFor("a.pas")
	file.SetText(text)
	return source.Span{Start: source.MakePos(file, line, from), End: source.MakePos(file, line, to)}
}

func TestRender(t *testing.T) {
	const text = "x\r\n\t'é世' + Bad\x1b\r\n"
	var list diag.List
	list.Errorf(span(text, 2, 12, 15), "second").Notef(source.Span{}, "advice")
	list.Warningf(span(text, 1, 1, 2), "first")
	list.Warningf(span(text, 1, 1, 2), "first")
	want := "a.pas:1:1: warning: first\nx\n^\na.pas:2:12: error: second\n\t'é世' + Bad\ufffd\n\t        ^~~\nnote: advice\n"
	if got := list.String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	var json strings.Builder
	want = `{"file":"a.pas","line":1,"column":1,"endLine":1,"endColumn":2,"severity":"warning","message":"first"}` + "\n"
	if err := list.RenderJSON(&json); err != nil || !strings.HasPrefix(json.String(), want) {
		t.Errorf("got %s, %v", &json, err)
	}
}

func TestLongLineIsClipped(t *testing.T) {
	var list diag.List
	list.Errorf(span(strings.Repeat("a", 5000)+"X"+strings.Repeat("b", 5000), 1, 5001, 5002), "here")
	lines := strings.Split(list.String(), "\n")
	if len(lines[1]) > 170 || strings.Index(lines[1], "X") != strings.Index(lines[2], "^") {
		t.Error(list.String())
	}
}

func TestWarningsDoNotCrowdOutErrors(t *testing.T) {
	var list diag.List
	for line := range 60 {
		list.Warningf(span("", line+1, 1, 1), "minor")
	}
	list.Errorf(span("", 99, 1, 1), "major")
	if got := list.String(); strings.Count(got, "minor") != diag.MaxShown-1 || !strings.Contains(got, "major") || !strings.Contains(got, "11 more") {
		t.Error(got)
	}
}

func TestSuggest(t *testing.T) {
	for wanted, want := range map[string]string{"Cuont": "Count", "integr": "Integer", "Total": "", "J": ""} {
		if got := diag.Suggest(wanted, []string{"I", "Count", "Integer"}); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", wanted, got, want)
		}
	}
}

func TestLaterLinesOfAMessageAreIndented(t *testing.T) {
	var list diag.List
	list.Errorf(source.Span{}, "first\nsecond\x1b\n")
	if got := list.String(); got != "error: first\n    second\uFFFD\n" {
		t.Errorf("%q", got)
	}
}
