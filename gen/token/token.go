// Code generated from Words.g4 by tokens.awk. DO NOT EDIT.

// Package token lists the kinds of token.
package token

// Kind is a kind of token.
type Kind uint8

// The kinds, numbered as in the parser.
const (
	None Kind = iota
	INTEGER
	FLOAT
	STRING
	BYTES
	ASM_TEXT
	COMMENT
	DIRECTIVE
	OPEN_ARGUMENTS
	CLOSE_ARGUMENTS
	ELSE_BEFORE_IF
	AT_CONSTANT
	AT_TYPE
	AT_VARIABLE
	AT_MEMBERS
	AT_DIRECTIVE
	AT_DEFAULT
	AT_BODY
	AT_SUBRANGE
	AT_LAMBDA
	AT_MATCH
	AT_LABEL
	DONE
	ASSIGN
	ARROW
	RANGE
	DOT
	COMMA
	SEMICOLON
	COLON
	LPAREN
	RPAREN
	LBRACKET
	RBRACKET
	CARET
	AT
	PLUS
	MINUS
	STAR
	SLASH
	PERCENT
	EQUAL
	UNEQUAL
	LESS
	AT_MOST
	GREATER
	AT_LEAST
	AND
	ARRAY
	AS
	ASM
	BEGIN
	BREAK
	CASE
	CLASS
	CONST
	CONSTRUCTOR
	CONTINUE
	DESTRUCTOR
	DIV
	DO
	DOWNTO
	ELSE
	END
	EXCEPT
	EXIT
	EXTERNAL
	FINALIZATION
	FINALLY
	FOR
	FUNCTION
	IF
	IMPLEMENTATION
	IN
	INHERITED
	INITIALIZATION
	INTERFACE
	IS
	MOD
	NIL
	NOT
	OF
	OR
	OUT
	OVERRIDE
	PACKED
	PROCEDURE
	PROGRAM
	RAISE
	RECORD
	REPEAT
	SAR
	SET
	SHL
	SHR
	THEN
	THREADVAR
	TO
	TRY
	TYPE
	UNIT
	UNTIL
	USES
	VAR
	VIRTUAL
	WHILE
	XOR
	IDENT
	DEFAULT
	NAME
	OBJECT
	ON
	OPERATOR
	PRIVATE
	PROPERTY
	PROTECTED
	PUBLIC
	PUBLISHED
	READ
	REFERENCE
	STATIC
	STRICT
	VARIANT
	WEAK
	WRITE
	GOTO
	WITH
	MATCH
	WHEN
	EOF
)

// Text is the spelling of each word and symbol.
var Text = [EOF + 1]string{
	ASSIGN:         ":=",
	ARROW:          "->",
	RANGE:          "..",
	DOT:            ".",
	COMMA:          ",",
	SEMICOLON:      ";",
	COLON:          ":",
	LPAREN:         "(",
	RPAREN:         ")",
	LBRACKET:       "[",
	RBRACKET:       "]",
	CARET:          "^",
	AT:             "@",
	PLUS:           "+",
	MINUS:          "-",
	STAR:           "*",
	SLASH:          "/",
	PERCENT:        "%",
	EQUAL:          "=",
	UNEQUAL:        "<>",
	LESS:           "<",
	AT_MOST:        "<=",
	GREATER:        ">",
	AT_LEAST:       ">=",
	AND:            "and",
	ARRAY:          "array",
	AS:             "as",
	ASM:            "asm",
	BEGIN:          "begin",
	BREAK:          "break",
	CASE:           "case",
	CLASS:          "class",
	CONST:          "const",
	CONSTRUCTOR:    "constructor",
	CONTINUE:       "continue",
	DESTRUCTOR:     "destructor",
	DIV:            "div",
	DO:             "do",
	DOWNTO:         "downto",
	ELSE:           "else",
	END:            "end",
	EXCEPT:         "except",
	EXIT:           "exit",
	EXTERNAL:       "external",
	FINALIZATION:   "finalization",
	FINALLY:        "finally",
	FOR:            "for",
	FUNCTION:       "function",
	IF:             "if",
	IMPLEMENTATION: "implementation",
	IN:             "in",
	INHERITED:      "inherited",
	INITIALIZATION: "initialization",
	INTERFACE:      "interface",
	IS:             "is",
	MOD:            "mod",
	NIL:            "nil",
	NOT:            "not",
	OF:             "of",
	OR:             "or",
	OUT:            "out",
	OVERRIDE:       "override",
	PACKED:         "packed",
	PROCEDURE:      "procedure",
	PROGRAM:        "program",
	RAISE:          "raise",
	RECORD:         "record",
	REPEAT:         "repeat",
	SAR:            "sar",
	SET:            "set",
	SHL:            "shl",
	SHR:            "shr",
	THEN:           "then",
	THREADVAR:      "threadvar",
	TO:             "to",
	TRY:            "try",
	TYPE:           "type",
	UNIT:           "unit",
	UNTIL:          "until",
	USES:           "uses",
	VAR:            "var",
	VIRTUAL:        "virtual",
	WHILE:          "while",
	XOR:            "xor",
	DEFAULT:        "default",
	NAME:           "name",
	OBJECT:         "object",
	ON:             "on",
	OPERATOR:       "operator",
	PRIVATE:        "private",
	PROPERTY:       "property",
	PROTECTED:      "protected",
	PUBLIC:         "public",
	PUBLISHED:      "published",
	READ:           "read",
	REFERENCE:      "reference",
	STATIC:         "static",
	STRICT:         "strict",
	VARIANT:        "variant",
	WEAK:           "weak",
	WRITE:          "write",
	GOTO:           "goto",
	WITH:           "with",
	MATCH:          "match",
	WHEN:           "when",
}
