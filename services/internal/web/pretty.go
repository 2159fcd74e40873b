package web

import (
	"html"
	"html/template"
	"strings"
)

// maxIndent stops the output for a deeply nested payload from growing quadratically.
const maxIndent = 16

// PrettyJSON indents and colours valid JSON. It only changes the space between
// tokens: decoding would round numbers, reorder keys and undo escapes.
func PrettyJSON(text string) template.HTML {
	var out strings.Builder
	depth := 0
	newLine := func() { out.WriteString("\n" + strings.Repeat("  ", min(max(depth, 0), maxIndent))) }
	previous := ""
	for token, rest := nextToken(text); token != ""; token, rest = nextToken(rest) {
		opened := previous == "{" || previous == "["
		if closes := token == "}" || token == "]"; closes {
			if depth--; !opened {
				newLine()
			}
		} else if opened || previous == "," {
			newLine()
		}
		switch token {
		case "{", "[":
			depth++
			out.WriteString(token)
		case "}", "]", ",":
			out.WriteString(token)
		case ":":
			out.WriteString(": ")
		default:
			out.WriteString(`<span class="` + classOf(token, rest) + `">` + html.EscapeString(token) + `</span>`)
		}
		previous = token
	}
	return template.HTML(out.String())
}

const (
	jsonSpace       = " \t\r\n"
	jsonPunctuation = "{}[],:"
)

func nextToken(text string) (token, rest string) {
	text = strings.TrimLeft(text, jsonSpace)
	end := strings.IndexAny(text, jsonSpace+jsonPunctuation)
	switch {
	case strings.HasPrefix(text, `"`):
		for end = 1; end < len(text) && text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		end = min(end+1, len(text))
	case end < 0:
		end = len(text)
	case end == 0:
		end = 1
	}
	return text[:end], text[end:]
}

func classOf(token, rest string) string {
	switch {
	case token[0] != '"':
		return "literal"
	case strings.HasPrefix(strings.TrimLeft(rest, jsonSpace), ":"):
		return "key"
	}
	return "string"
}
