package topics

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// notInNames matches a character that no topic's name has.
var notInNames = regexp.MustCompile(`[^A-Za-z0-9._-]`)

// looseEnd matches a pattern in which .* directly follows a word.
var looseEnd = regexp.MustCompile(`^\^?([\w.\\-]*[A-Za-z0-9])\.[*+]\$?$`)

// DotAdvice is for a match that LooksUnintended.
const DotAdvice = `a dot stands for any character; write \. for a dot, as in 'shop\..*'`

const globAdvice = `it is a regular expression, not a glob: write .* for any text, \. for a dot and (a|b) for a choice, as in 'shop\..*'`

// Pattern selects the topics of a source by their whole name.
type Pattern struct {
	text  string
	whole *regexp.Regexp
	stems []string
}

// ParsePattern refuses a glob that would be valid as a regular expression, but would match other topics than it seems to.
func ParsePattern(text string) (*Pattern, error) {
	tree, err := syntax.Parse(text, syntax.Perl)
	if err == nil {
		err = checkNotGlob(tree)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, globAdvice)
	}
	// The tree's text is used, because an open \Q would quote the closing parenthesis.
	whole, err := regexp.Compile(`^(?:` + tree.String() + `)$`)
	if err != nil {
		return nil, err
	}
	return &Pattern{text: text, whole: whole, stems: stemsOf(tree)}, nil
}

func checkNotGlob(tree *syntax.Regexp) error {
	if tree.Op == syntax.OpStar && tree.Sub[0].Op == syntax.OpLiteral {
		return fmt.Errorf("its * only repeats the %q before it", string(tree.Sub[0].Rune))
	}
	if foreign := notInNames.FindString(string(tree.Rune)); tree.Op == syntax.OpLiteral && foreign != "" {
		return fmt.Errorf("no topic has %q in its name", foreign)
	}
	for _, part := range tree.Sub {
		if err := checkNotGlob(part); err != nil {
			return err
		}
	}
	return nil
}

func stemsOf(tree *syntax.Regexp) (stems []string) {
	switch {
	case tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0:
		return []string{string(tree.Rune)}
	case tree.Op == syntax.OpConcat && tree.Sub[0].Op == syntax.OpBeginText:
		return stemsOf(tree.Sub[1])
	case tree.Op == syntax.OpConcat, tree.Op == syntax.OpCapture:
		return stemsOf(tree.Sub[0])
	case tree.Op == syntax.OpAlternate:
		for _, choice := range tree.Sub {
			more := stemsOf(choice)
			if more == nil {
				return nil
			}
			stems = append(stems, more...)
		}
	}
	return stems
}

func (p *Pattern) String() string { return p.text }

// Stems are texts of which every matching name begins with one. There are none if the pattern does not begin with fixed text.
func (p *Pattern) Stems() []string { return p.stems }

// Matches is false for the topics of the installation with that prefix, and for Kafka's, which begin with two underscores.
// Tools such as a schema registry begin theirs with one, so those match only if the pattern spells it out.
func (p *Pattern) Matches(topic string, own Prefix) bool {
	if strings.HasPrefix(topic, "__") || strings.HasPrefix(topic, "_") && p.stems == nil || !p.whole.MatchString(topic) {
		return false
	}
	_, ours := own.Reader(topic)
	return !ours
}

// LooksUnintended reports whether a match owes itself to a dot that was probably meant as one, as when shop.* matches shopify.
// That cannot be refused, because Kafka's users also write orders.* for orders-eu.
func (p *Pattern) LooksUnintended(topic string) bool {
	before := looseEnd.FindStringSubmatch(p.text)
	if before == nil {
		return false
	}
	rest, begins := strings.CutPrefix(topic, strings.ReplaceAll(before[1], `\`, ""))
	return begins && rest != "" && !strings.ContainsAny(rest[:1], "._-0123456789")
}

// IsSource reports whether a source names the topic, or has a pattern that matches it.
func (l Layout) IsSource(topic string) bool {
	return slices.Contains(l.Sources, topic) || slices.ContainsFunc(l.SourcePatterns, func(p *Pattern) bool { return p.Matches(topic, l.Prefix) })
}
