package expr

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"cel.dev/cel-go/common/types"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// ErrNoSuchKey is in the error of a run that read a member which the object does not have.
var ErrNoSuchKey = errors.New("no such key")

// CEL shares these two errors between all runs, and would give each the place of its first use for good.
func init() {
	types.LabelErrNode(-1, types.NoSuchOverloadErr())
	types.LabelErrNode(-1, types.Int(math.MaxInt64).ConvertToType(types.TimestampType))
}

// failure is an error of a run, in plain words. Its cause stays in the chain.
type failure struct {
	message string
	cause   error
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.cause }

// explainFailure words an error in running an expression, and says where it arose.
func (p *Program) explainFailure(err error) error {
	// The message may quote the input.
	message := eventrule.Printable(fmt.Sprintf("%.200s", err))
	if strings.HasPrefix(message, "no such key") {
		err = errors.Join(err, ErrNoSuchKey)
	}
	message = p.language.reword(message)
	if labelled, ok := errors.AsType[*types.Err](err); ok {
		if at := p.places.GetStartLocation(labelled.NodeID()); at.Line() > 0 {
			message += fmt.Sprintf(" (line %d, column %d)", at.Line(), at.Column()+1)
		}
	}
	return &failure{message, err}
}

// reword replaces the messages of CEL that speak of its insides.
func (l *Language) reword(message string) string {
	var advice string
	switch starts := func(text string) bool { return strings.HasPrefix(message, text) }; {
	case starts("no such key"):
		advice = "test a field that may be missing with has()"
	case starts("no such overload"):
		message = fmt.Sprintf("a field is null or of another type than the %s needs, such as a text in place of a number, "+
			"or a whole number in place of a fraction", l.Noun)
		advice = "string(), int() and double() convert a value"
	case starts("type conversion error from"):
		from, to := quotedParts(message)
		message = fmt.Sprintf("this value is %s that cannot be read as %s", PlainType(from), PlainType(to))
	case starts("optional.none() dereference"):
		message, advice = "the value is missing", "give a default with orValue()"
	case starts("got '") && strings.HasSuffix(message, "expected iterable type"):
		message = "a loop was given a value that is not a list or an object"
	case starts("invalid qualifier type"):
		message = "only a text or a number can be in the [ ] after a list or an object"
	case starts("unsupported index type"):
		message, advice = "this is a list, which has no fields", "choose an item first, as in data.lines[0].sku"
	}
	if advice == "" || l.NoAdvice {
		return message
	}
	return message + "; " + advice
}
