package expr

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/operators"
)

// CEL's errors have no types or codes, so this file and failure.go read their text.

// firstIssue words the first of CEL's complaints for a person who does not know its grammar.
func (l *Language) firstIssue(expression string, issues *cel.Issues) error {
	issue := issues.Errors()[0]
	line, column := issue.Location.Line(), issue.Location.Column()
	if line < 1 {
		return errors.New(l.explain(issue.Message, ""))
	}
	before, rest := cutAt(expression, line, column)
	if strings.HasPrefix(issue.Message, "Syntax error") {
		return fmt.Errorf("line %d, column %d: %s", line, column+1, l.explainSyntax(before, rest))
	}
	return fmt.Errorf("line %d, column %d: %s", line, column+1, l.explain(issue.Message, rest))
}

// cutAt splits a text at a line, counted from 1, and a column, counted in characters from 0.
func cutAt(text string, line, column int) (before, rest string) {
	for i, r := range text {
		switch {
		case line == 1 && column <= 0:
			return text[:i], text[i:]
		case line == 1:
			column--
		case r == '\n':
			line--
		}
	}
	return text, ""
}

var (
	firstToken = regexp.MustCompile(`^([\pL\pN_]+|[=<>!&|]+|"[^"\n]*"|'[^'\n]*'|.)`)
	// quotedText matches a whole text in quotes.
	quotedText = regexp.MustCompile(`"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'`)
	lastSigns  = regexp.MustCompile(`[=<>!]*$`)
	// spellings maps the operators of other languages to CEL's.
	spellings = map[string]string{
		"=": "==", "===": "==", "is": "==", "eq": "==", "!==": "!=", "<>": "!=", "=>": ">=", "=<": "<=",
		"&": "&&", "and": "&&", "|": "||", "or": "||",
	}
)

// explainSyntax says what is wrong at the start of rest.
func (l *Language) explainSyntax(before, rest string) string {
	token := firstToken.FindString(strings.TrimSpace(rest))
	if strings.IndexAny(rest, "=<>") == 0 {
		token = lastSigns.FindString(before) + token
	}
	if right, known := spellings[strings.ToLower(token)]; known {
		return fmt.Sprintf("write %s in place of %s", right, token)
	}
	if strings.HasSuffix(strings.ToLower(" "+before), " not ") {
		return "write ! in place of not"
	}
	switch missing := missingBracket(before); {
	case token == "" && missing != "":
		return fmt.Sprintf("the %s ends too early: a closing %s is missing", l.Noun, missing)
	case token == "":
		return "the " + l.Noun + " ends too early: a value or a field's name must follow"
	case token == `"` || token == "'":
		return "this text has no closing quote on its line"
	case strings.ContainsAny(token[:1], `"'`) && strings.Contains(token, `\`):
		return `check the backslashes in this text: write \\ for each one`
	case strings.ContainsAny(token, "“”„‘’"):
		return `write a straight quote, ", in place of ` + token
	case strings.Contains(")]}", token) && missing == "":
		return fmt.Sprintf("this %s closes nothing", token)
	}
	return fmt.Sprintf("%.40s cannot come here: look for a missing value, operator or bracket before it", token)
}

// missingBracket returns the bracket that would close the innermost open one.
func missingBracket(text string) string {
	closers := []string{""}
	for _, r := range quotedText.ReplaceAllString(text, "") {
		if i := strings.IndexRune("([{", r); i >= 0 {
			closers = append(closers, ")]}"[i:i+1])
		} else if string(r) == closers[len(closers)-1] {
			closers = closers[:len(closers)-1]
		}
	}
	return closers[len(closers)-1]
}

var (
	quotedPart = regexp.MustCompile(`'([^']*)'`)
	typeName   = regexp.MustCompile(`[\w.]*\w(\([\w, ]*\))?`)
	typeNames  = map[string]string{
		"string": "a text", "int": "a whole number", "uint": "a whole number", "double": "a fraction", "bool": "true or false",
		"list": "a list", "map": "an object", "null": "null", "null_type": "null", "bytes": "bytes", "dyn": "a field's value",
		"long_integer": "a whole number", "optional_type": "a value that may be missing", "timestamp": "a time", "duration": "a duration", "google.protobuf.Timestamp": "a time", "google.protobuf.Duration": "a duration",
	}
)

// explain words a complaint about names and types. rest is the expression from the complaint's position.
func (l *Language) explain(message, rest string) string {
	first, second := quotedParts(message)
	switch has := func(text string) bool { return strings.Contains(message, text) }; {
	case has("undeclared reference") && strings.HasPrefix(rest, "("):
		return fmt.Sprintf("there is no function %s; a %s has CEL's standard ones, such as has, size, contains and startsWith", first, l.Noun)
	case has("undeclared reference") && l.Unknown != nil:
		return first + " is unknown: " + l.Unknown(first)
	case has("undeclared reference"):
		return fmt.Sprintf("%[1]s is unknown: write data.%[1]s for a field of the event, or %[1]q for a text", first)
	case has("no matching overload") && usesTextAsTime(first, second):
		return fmt.Sprintf("%s cannot be used with %s; timestamp() makes a time of a text, as in timestamp(occurred_at)",
			operatorName(first), PlainType(second))
	case has("no matching overload"):
		return fmt.Sprintf("%s cannot be used with %s", operatorName(first), PlainType(second))
	case has("does not support field selection"):
		return PlainType(first) + " has no fields"
	case has("range of a comprehension"):
		return "only a list or an object can be looped over, not " + PlainType(first)
	case has("expected type"):
		return fmt.Sprintf("this must be %s, but is %s", PlainType(first), PlainType(second))
	case has("has() macro"):
		return "has takes a field, as in has(data.total)"
	case has("must be a simple name"), has("is not an identifier"):
		return "a name for each item must come first, as in data.lines.exists(line, line.count > 1)"
	case has("error recovery"):
		return "the " + l.Noun + " has too many mistakes to be read"
	case has("recursion"):
		return "the " + l.Noun + " is nested too deeply"
	case has("invalid int literal"), has("invalid uint literal"), has("invalid double literal"):
		return "this number is too large"
	case has("invalid timestamp"):
		return `write a time like "2026-03-01T12:00:00Z"`
	case has("invalid duration"):
		return `write a duration like "1h30m"`
	}
	message, _, _ = strings.Cut(message, " (in container")
	return message
}

// quotedParts returns the first two texts that a message has in single quotes.
func quotedParts(message string) (first, second string) {
	var parts [2]string
	for i, found := range quotedPart.FindAllStringSubmatch(message, len(parts)) {
		parts[i] = found[1]
	}
	return parts[0], parts[1]
}

func usesTextAsTime(function, signature string) bool {
	if strings.HasPrefix(function, "get") {
		return strings.HasPrefix(signature, "string")
	}
	_, isOperator := operators.FindReverse(function)
	return isOperator && strings.Contains(signature, "string") && (strings.Contains(signature, "timestamp") || strings.Contains(signature, "duration"))
}

func operatorName(function string) string {
	symbol, _ := operators.FindReverse(function)
	return cmp.Or(symbol, strings.ReplaceAll(function, "_", ""))
}

// PlainType words a type such as "list(int)", or a signature such as "string.(int)".
func PlainType(signature string) string {
	var names []string
	for _, found := range typeName.FindAllString(signature, -1) {
		name, _, _ := strings.Cut(found, "(")
		names = append(names, cmp.Or(typeNames[name], name))
	}
	return cmp.Or(strings.Join(names, " and "), "no value")
}
