# Turns ANTLR's Words.tokens, whose lines are NAME=1 or 'text'=1, into the Go package gen/token.
{ number = $0; sub(/.*=/, "", number); key = $0; sub(/=[0-9]+$/, "", key) }
key ~ /^'/ { text[number] = substr(key, 2, length(key) - 2); next }
{ name[number] = key; count++ }
END {
    print "// Code generated from Words.g4 by tokens.awk. DO NOT EDIT.\n"
    print "// Package token lists the kinds of token.\npackage token\n"
    print "// Kind is a kind of token.\ntype Kind uint8\n"
    print "// The kinds, numbered as in the parser.\nconst (\nNone Kind = iota"
    for (i = 1; i <= count; i++) print name[i]
    print "EOF\n)\n"
    print "// Text is the spelling of each word and symbol.\nvar Text = [EOF + 1]string{"
    for (i = 1; i <= count; i++) if (i in text) print name[i] ": \"" text[i] "\","
    print "}"
}
