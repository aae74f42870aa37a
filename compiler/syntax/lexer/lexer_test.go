package lexer_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"blaise/compiler/diag"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/token"
)

var files = map[string]string{"dir/a.inc": "A {$I sub/b.inc} {$DEFINE Inner}", "dir/sub/b.inc": "B", "dir/raw": "\x00\r\n", "dir/loop": "{$I loop}{$I loop}"}

func scan(l *lexer.Lexer, text string) *diag.List {
	diags := new(diag.List)
	l.Scan("dir/main.pas", []byte(text), lexer.Options{Defines: []string{"ON", "Level=3"}, ReadFile: func(path string) ([]byte, error) {
		if text, ok := files[path]; ok {
			return []byte(text), nil
		}
		return nil, os.ErrNotExist
	}}, diags)
	return diags
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"BEGIN a<>b:=c..d->e{x}(*y*)//z":                                     "begin a <> b := c .. d -> e",
		"1_000 $fF &17 (%101) %101 1..5 2. 25e-1":                            "1000 255 15 ( 5 ) % 101 1 .. 5 2f 2.5f",
		"'it''s' 'a'#9#$E9'b' ''":                                            `"it's" "a\téb" ""`,
		"'''\n   a'b\n  c\n  '''":                                            `" a'b\nc\n"`,
		"asm ret # the end\nend":                                             `asm " ret # the end\n" end`,
		"{$IFDEF on}a{$IFNDEF On}b{$ELSE}c{$ENDIF}{$ELSE}'{$ENDIF}'{$ENDIF}": "a c",
		"{$UNDEF ON}{$IF defined(ON)}a{$ELSEIF (Level >= 3) and not defined(X)}b{$ELSE}c{$ENDIF}": "b",
		"const V = 2; {$IF defined(X) and (X > 1) or (V <> 2)}a{$ELSE}b{$ENDIF}":                  "const V = 2 ; b",
		"{$I a.inc} {$IFDEF Inner}C{$ENDIF} {$EMBED 'raw'} {$EMBEDSTR raw}":                       `A B C "\x00\r\n" "\x00\r\n"`,
	} {
		var l lexer.Lexer
		diags := scan(&l, text)
		var got []string
		for _, tok := range l.Tokens[:len(l.Tokens)-1] {
			switch tok.Kind {
			case token.IDENT:
				got = append(got, l.Name(&tok).String())
			case token.INTEGER:
				got = append(got, fmt.Sprint(l.Numbers[tok.Value].Bits))
			case token.FLOAT:
				got = append(got, fmt.Sprint(math.Float64frombits(l.Numbers[tok.Value].Bits), "f"))
			case token.STRING, token.BYTES, token.ASM_TEXT:
				got = append(got, fmt.Sprintf("%q", l.Strings[tok.Value]))
			default:
				got = append(got, token.Text[tok.Kind])
			}
		}
		if got := strings.Join(got, " "); got != want || diags.Len() > 0 {
			t.Errorf("%q\n got %s\nwant %s\n%s", text, got, want, diags)
		}
	}
}

func TestInclusionLimit(t *testing.T) {
	if diags := scan(new(lexer.Lexer), "{$I loop}"); diags.Len() != 1 || !strings.Contains(diags.String(), "includes itself") {
		t.Error(diags)
	}
}

func TestPiecesKeepEverything(t *testing.T) {
	l := lexer.Lexer{KeepPieces: true}
	scan(&l, "a {$I a.inc} {$IFDEF X} 'b' ? {$ENDIF} // c\r\n")
	var got string
	for _, piece := range l.Pieces {
		got += fmt.Sprintf("%s=%v|", piece.Text, piece.Skipped)
	}
	if want := "a=false|{$I a.inc}=false|{$IFDEF X}=false|'b'=true|?=true|{$ENDIF}=true|// c=false|"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
