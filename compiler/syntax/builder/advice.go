package builder

import (
	"cmp"
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/ast"
	"blaise/gen/token"
)

// This file knows what other Pascals and other languages have, and shows the Blaise way.

// adviceForWord is for a name at which there is an error, or just before one.
var adviceForWord = map[string]string{
	"absolute":   "Blaise has no 'absolute'; take the address with @, and cast the pointer",
	"at":         "Blaise has no 'raise ... at'; an exception records where it was raised",
	"constref":   "Blaise has no 'constref'; write 'const'",
	"elif":       "write 'else if'",
	"elseif":     "write 'else if'",
	"elsif":      "write 'else if'",
	"file":       "Blaise has no file types; use ReadFile and WriteFile, or the unit Streams",
	"implements": "Blaise has no 'implements'; declare the interface's methods, and call the field from them",
	"index":      "a property has no 'index' in Blaise; give each one its own methods",
	"otherwise":  "the last part of a case statement starts with 'else'",
	"return":     "Blaise has no 'return'; write Exit(Value), or assign to Result",
	"step":       "a for loop always steps by 1; use a while loop for any other step",
	"stored":     "a property has no 'stored' in Blaise; delete it",
}

// IsForeignWord reports whether there is advice for a name, which is then no misspelling.
func IsForeignWord(name source.Name) bool { return adviceForWord[name.Key().String()] != "" }

// advice returns a better message than that something was expected here, or "".
func (b *Builder) advice(wanted string) string {
	before, found, after := b.peek(-1), b.current().Kind, b.peek(1)
	switch {
	case found == token.ELSE && before == token.SEMICOLON && !b.followsIf():
		return "this 'else' has no 'if'; is an 'end' missing before it, or a 'begin' after 'then'?"
	case found == token.ELSE && before == token.SEMICOLON:
		return "a ';' ends the whole if statement; delete the one before this 'else'"
	case before == token.INHERITED:
		return "'inherited' needs the method's name and arguments, as in inherited Create()"
	case found == token.LPAREN && wanted == "';'" && b.peek(-2) == token.PROGRAM:
		return "a program has no parameters in Blaise; write only its name"
	case wanted == "':'" && b.depths[Statements] == 0 && (found == token.RPAREN || found == token.SEMICOLON && b.inBrackets()):
		return "a parameter needs a type; in place of an untyped one, take a Pointer or make the routine generic"
	case wanted == "':'" && found == token.ASSIGN && b.depths[Statements] == 0:
		return "a variable in a var section needs a type, as in var N: Integer = 1; var N := 1 is a statement"
	case wanted == "':'" && found == token.DOT && b.depths[Statements] > 0:
		return "an arm of a match names only the alternative, without its type"
	case wanted == "')'" && found == token.LPAREN && before == token.IDENT && b.depths[Statements] > 0:
		return "patterns do not nest; bind the payload to a name, and match that"
	case found == token.COLON && wanted == "';' or 'end'":
		return "Blaise has no labels; to assign, write ':='"
	case found == token.ASSIGN && (wanted == "'then'" || wanted == "'do'" || wanted == "')'"):
		return "':=' assigns; compare with '='"
	case found == token.COMMA && b.peek(-2) == token.VAR:
		return "a var statement declares one name; write one for each"
	case found == token.EQUAL && b.peek(-2) == token.VAR, found == token.EQUAL && b.peek(-4) == token.VAR && wanted == "';' or 'end'":
		return "a var statement gives its value with ':=', as in var N := 1"
	case (found == token.FINALLY || found == token.EXCEPT) && b.frames[len(b.frames)-2].has(token.TRY):
		return "a try has either 'except' or 'finally'; for both, put one try inside another"
	case (before == token.PLUS || before == token.MINUS) && b.peek(-2) == before:
		return "Blaise has no '++' or '--'; write Inc(X) or Dec(X)"
	case found == token.GREATER && before == token.GREATER:
		return "Blaise has no '>>'; write 'shr'"
	case wanted == "an expression" && (found == token.ARRAY || found == token.CARET || found == token.SET):
		return "a type is given here by its name; declare it in a type section first"
	case found == token.LBRACKET && b.spells(-1, "string"):
		return "a string has no fixed length in Blaise; write 'string'"
	case found == token.DOT && before == token.END && wanted == "';'":
		return "the file ends inside a routine; an 'end' is missing above, or a heading has no body"
	case found == token.NOT && after == token.IN:
		return "Blaise has no 'not in'; write not (X in S)"
	case found == token.IF && wanted == "an expression":
		return "'if' is a statement, and has no value; assign in each branch"
	case found == token.RANGE && wanted == "'do'":
		return "a loop over a range is written for I := First to Last"
	case wanted == "';'" && before == token.DEFAULT:
		return "a property has no default value in Blaise; delete it, and set the field in a constructor"
	case found == token.USES:
		return "there is one 'uses' list, straight after 'program Name;', 'interface' or 'implementation'"
	case found == token.IDENT && followsName[after] && wanted == "a declaration or 'begin'":
		return "a declaration needs 'var', 'const' or 'type' before it"
	}
	word, previous := b.wordAt(0), ""
	if !b.onNewLine() {
		previous = b.wordAt(-1)
	}
	return cmp.Or(adviceForWord[word], adviceForWord[previous])
}

// followsIf reports whether the last statement that is not empty has an if statement that reaches its end.
func (b *Builder) followsIf() (found bool) {
	for _, part := range slices.Backward(b.parts) {
		if part == nil {
			continue
		}
		ast.Inspect(part, func(n ast.Node) bool {
			_, isIf := n.(*ast.IfStmt)
			found = found || isIf && n.Span().End == part.Span().End
			return !found
		})
		break
	}
	return found
}

func (b *Builder) wordAt(offset int) string {
	if t := b.token(b.at + offset); t.Kind == token.IDENT {
		return b.lexer.Name(t).Key().String()
	}
	return ""
}

// inBrackets reports whether the calling rule has an open bracket.
func (b *Builder) inBrackets() bool { return b.frames[len(b.frames)-2].opened > 0 }

// renameReserved takes a reserved word as a name, with an error, if what follows shows it to be one.
func (b *Builder) renameReserved(follows *kinds) bool {
	if !follows[b.peek(1)] || !lexer.IsReserved(b.next) || b.next == token.END {
		return false
	}
	b.report(b.at, "'%s' is a reserved word in Blaise; choose another name", b.lexer.Name(b.current()))
	b.rename(token.IDENT)
	return true
}

// atClassMember reports `class function` and the like, and renames `class` to `static`.
func (b *Builder) atClassMember() bool {
	after := b.token(b.at + 1)
	if b.next != token.CLASS || !startsRoutine[after.Kind] && !startsSection[after.Kind] && after.Word != token.PROPERTY {
		return false
	}
	if after.Kind == token.CONSTRUCTOR || after.Kind == token.DESTRUCTOR {
		b.report(b.at, "Blaise has no class constructors or destructors; use the unit's 'initialization' and 'finalization'")
	} else {
		b.report(b.at, "Blaise has no 'class %s'; write 'static %[1]s'", b.lexer.Name(after).Key())
	}
	b.rename(token.STATIC)
	return true
}

// dropForeignDeclaration reports whether it found, and repaired, a declaration of another Pascal.
func (b *Builder) dropForeignDeclaration() bool {
	switch after := b.peek(1); {
	case b.spells(0, "resourcestring"):
		b.report(b.at, "Blaise has no 'resourcestring'; write 'const'")
		b.rename(token.CONST)
	case b.spells(0, "label") && (after == token.IDENT || after == token.INTEGER):
		b.report(b.at, "Blaise has no labels or 'goto'; use a loop with Break or Continue, or Exit")
		b.seek(b.endOfRun(b.at, &inTypeArguments) + 1)
	case b.spells(0, "operator") && after != token.LESS:
		b.report(b.at, "an operator is declared in its record or class, as in class operator Add(const A, B: T): T")
		b.rename(token.FUNCTION)
		if isSymbol := after < token.IDENT; isSymbol {
			b.token(b.at+1).Kind, b.token(b.at+1).Value = token.IDENT, b.current().Value
		}
	default:
		return (after == token.IDENT || startsRoutine[after]) && b.dropGenericWord("generic")
	}
	return true
}

func (b *Builder) dropGenericWord(word string) bool {
	if !b.spells(0, word) {
		return false
	}
	b.report(b.at, "Blaise has no '%s'; delete the word, and write TList<T> as in Delphi", word)
	b.skip(1)
	return true
}

// repairType reports and passes over what other Pascals put before a type.
func (b *Builder) repairType() {
	switch after := b.peek(1); {
	case b.next == token.TYPE && b.peek(-1) == token.EQUAL && !b.onNewLine():
		b.report(b.at, "Blaise has no distinct 'type T'; write an alias without the word, or wrap the value in a record")
		b.skip(1)
	case b.next == token.PACKED && after != token.RECORD:
		b.report(b.at, "only a record can be 'packed'; delete the word")
		b.skip(1)
	case b.atWord(token.OBJECT) && b.peek(-1) == token.EQUAL && after != token.SEMICOLON && after != token.DOT:
		b.report(b.at, "Blaise has no 'object' types; write 'class' or 'record'")
		b.rename(token.CLASS)
	case b.next == token.CLASS && !followsName[b.peek(2)] && (b.spells(1, "abstract") || b.spells(1, "sealed")):
		b.report(b.at+1, "a class is not marked '%s' in Blaise; delete the word", b.wordAt(1))
		b.skip(1)
		b.rename(token.CLASS)
	case b.next == token.IDENT && after == token.IDENT:
		b.dropGenericWord("specialize")
	}
}

func (b *Builder) dropHelper() {
	if b.spells(0, "helper") && b.peek(1) == token.FOR {
		b.report(b.at, "Blaise has no helpers; write routines that take the value as their first parameter")
		b.skip(3)
	}
}

func (b *Builder) dropVariantPart() {
	b.report(b.at, "a record has no 'case' part in Blaise; declare a variant, as in TShape = variant Circle(R: Double); Dot; end")
	i := b.at
	for kind := b.next; kind != token.END && kind != token.EOF; kind = b.tokens[i].Kind {
		i = b.skipBrackets(i) + 1
	}
	b.noteSkipped(i - 1)
	b.seek(i)
}
