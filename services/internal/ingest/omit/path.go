package omit

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// nextStep matches .name, .*, [*], [0], and a name in quotes after a dot or in brackets.
var nextStep = regexp.MustCompile(`^(?:\.([\pL\pM\pN_$@:/#-]+|\*|` + quotedName + `)|\[(\d{1,9}|\*|` + quotedName + `)\])`)

const quotedName = `"(?:[^"\\]|\\.)*"|'[^'\\]*'`

// Path names members or items to remove, such as risk.score or lines[*].cost.
type Path struct {
	text  string
	steps []step
}

// step selects the members of that name, and the item at that index if it is not negative.
type step struct {
	name  string
	index int
	all   bool
}

// ParsePath reads a path as the config file has it.
func ParsePath(text string) (Path, error) {
	p, rest := Path{text: text}, text
	if !strings.HasPrefix(text, "[") {
		rest = "." + text
	}
	for rest != "" {
		match := nextStep.FindStringSubmatch(rest)
		if match == nil {
			return Path{}, fmt.Errorf(`%q is not a path such as risk.score, lines[*].cost or ["unit price"]`, text)
		}
		next, err := parseStep(match[1] + match[2])
		if err != nil {
			return Path{}, err
		}
		p.steps, rest = append(p.steps, next), rest[len(match[0]):]
	}
	return p, nil
}

func parseStep(text string) (step, error) {
	switch text[0] {
	case '*':
		return step{all: true}, nil
	case '\'':
		return step{name: text[1 : len(text)-1], index: -1}, nil
	case '"':
		name, err := jsontext.AppendUnquote(nil, text)
		if err != nil {
			return step{}, errors.New("a name in double quotes must be a JSON string")
		}
		return step{name: string(name), index: -1}, nil
	}
	index, err := strconv.Atoi(text)
	if err != nil {
		index = -1
	}
	return step{name: text, index: index}, nil
}

func (p Path) String() string { return p.text }
