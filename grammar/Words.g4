// The vocabulary of Blaise. `make grammar` turns it into gen/token, from which the hand-written
// lexer in compiler/syntax/lexer takes its words and symbols.
lexer grammar Words;

tokens {
    // Tokens with a value, and what only the formatter sees.
    INTEGER, FLOAT, STRING, BYTES, ASM_TEXT, COMMENT, DIRECTIVE,

    // What an action renames a token to, once its place has shown what it means.
    OPEN_ARGUMENTS, CLOSE_ARGUMENTS, ELSE_BEFORE_IF,

    // Markers with no text. An action puts one in front of the input to say what follows.
    AT_CONSTANT, AT_TYPE, AT_VARIABLE, AT_MEMBERS, AT_DIRECTIVE, AT_DEFAULT, AT_BODY, AT_SUBRANGE,
    AT_LAMBDA, AT_MATCH, AT_LABEL,

    // Always matches, and takes nothing. It makes the choice before it greedy.
    DONE
}

ASSIGN: ':=';   ARROW: '->';    RANGE: '..';    DOT: '.';       COMMA: ',';     SEMICOLON: ';';
COLON: ':';     LPAREN: '(';    RPAREN: ')';    LBRACKET: '[';  RBRACKET: ']';  CARET: '^';
AT: '@';        PLUS: '+';      MINUS: '-';     STAR: '*';      SLASH: '/';     PERCENT: '%';
EQUAL: '=';     UNEQUAL: '<>';  LESS: '<';      AT_MOST: '<=';  GREATER: '>';   AT_LEAST: '>=';

// Reserved words.
AND: 'and';                 ARRAY: 'array';             AS: 'as';                   ASM: 'asm';
BEGIN: 'begin';             BREAK: 'break';             CASE: 'case';               CLASS: 'class';
CONST: 'const';             CONSTRUCTOR: 'constructor'; CONTINUE: 'continue';       DESTRUCTOR: 'destructor';
DIV: 'div';                 DO: 'do';                   DOWNTO: 'downto';           ELSE: 'else';
END: 'end';                 EXCEPT: 'except';           EXIT: 'exit';               EXTERNAL: 'external';
FINALIZATION: 'finalization';                           FINALLY: 'finally';         FOR: 'for';
FUNCTION: 'function';       IF: 'if';                   IMPLEMENTATION: 'implementation';
IN: 'in';                   INHERITED: 'inherited';     INITIALIZATION: 'initialization';
INTERFACE: 'interface';     IS: 'is';                   MOD: 'mod';                 NIL: 'nil';
NOT: 'not';                 OF: 'of';                   OR: 'or';                   OUT: 'out';
OVERRIDE: 'override';       PACKED: 'packed';           PROCEDURE: 'procedure';     PROGRAM: 'program';
RAISE: 'raise';             RECORD: 'record';           REPEAT: 'repeat';           SAR: 'sar';
SET: 'set';                 SHL: 'shl';                 SHR: 'shr';                 THEN: 'then';
THREADVAR: 'threadvar';     TO: 'to';                   TRY: 'try';                 TYPE: 'type';
UNIT: 'unit';               UNTIL: 'until';             USES: 'uses';               VAR: 'var';
VIRTUAL: 'virtual';         WHILE: 'while';             XOR: 'xor';

IDENT: [A-Za-z_] [A-Za-z0-9_]*;

// Contextual words. Those below IDENT are names, except where an action promotes them.
DEFAULT: 'default';         NAME: 'name';               OBJECT: 'object';           ON: 'on';
OPERATOR: 'operator';       PRIVATE: 'private';         PROPERTY: 'property';       PROTECTED: 'protected';
PUBLIC: 'public';           PUBLISHED: 'published';     READ: 'read';               REFERENCE: 'reference';
STATIC: 'static';           STRICT: 'strict';           VARIANT: 'variant';         WEAK: 'weak';
WRITE: 'write';             GOTO: 'goto';               WITH: 'with';
MATCH: 'match';
WHEN: 'when';
