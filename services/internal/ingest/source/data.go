package source

import (
	"errors"
	"regexp"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/ingest/debezium"
	"github.com/hookferry/hookferry/services/internal/ingest/omit"
)

// omitAllowance is how far over the limit data may be before omit has made it smaller.
const omitAllowance = 8 << 20

// rootName matches the start of a path that is written as in an expression, or as in JSONPath.
var rootName = regexp.MustCompile(`^(value|data|\$)[.\[]`)

// dataExpression gives an event's data. It has a path if it is no more than one, and otherwise an expression.
type dataExpression struct {
	path       path
	expression *expression
}

func (s *mapping) compileData(key setting.Value) (*dataExpression, error) {
	if key.IsMapping() {
		return nil, key.Errorf(`an expression that builds an object needs quotes for YAML, as in '{"id": value.id}'`)
	}
	if p, ok := parsePath(key.Scalar()); ok {
		s.texts = append(s.texts, key.Scalar())
		return &dataExpression{path: p}, nil
	}
	e, err := s.compile(key)
	return &dataExpression{expression: e}, err
}

// evaluate gives the whole value if d is nil.
func (d *dataExpression) evaluate(in *input, maxBytes int) ([]byte, error) {
	if d != nil && d.expression != nil {
		data, err := d.expression.program.JSON(in, maxBytes)
		if errors.Is(err, expr.ErrTooLarge) {
			return nil, d.expression.errorf("%v (--max-event-bytes)", err)
		}
		return data, d.expression.explain(err)
	}
	root, err := in.document()
	if err != nil {
		return nil, err
	}
	if d == nil {
		return root.Raw(), nil
	}
	data, err := d.path.find(root)
	if err != nil {
		return nil, &event.FieldError{Field: "data", Cause: err.Error()}
	}
	return data, nil
}

func (s *mapping) readOmit(key setting.Value) (paths []omit.Path, _ error) {
	isWholeValue := s.format.toEvent == nil && (s.data == nil || s.data.expression == nil && len(s.data.path) == 0)
	for _, item := range itemsOf(key) {
		text, err := item.Text("a path such as risk.score")
		if err != nil {
			return nil, err
		}
		// Such a path would remove nothing. But many a value has a member named data.
		if root := rootName.FindStringSubmatch(text); root != nil && (root[1] != "data" || !isWholeValue) {
			return nil, item.Errorf("a path starts inside the event's data, so leave out %s; for a member of that name, write [%[1]q]", root[1])
		}
		p, err := omit.ParsePath(text)
		if err != nil {
			return nil, item.Errorf("%v", err)
		}
		paths = append(paths, p)
	}
	return paths, nil
}

func (s *mapping) roomBeforeOmit(maxBytes int) int {
	if s.omits() {
		return maxBytes + omitAllowance
	}
	return maxBytes
}

// setData leaves the record's own data unless the source gives an expression. It returns what omit has removed.
func (s *mapping) setData(e *hookferryv1.Event, in *input, maxBytes int) (removed []omit.Removal, err error) {
	if s.data != nil || s.format.toEvent == nil {
		if e.Data, err = s.data.evaluate(in, s.roomBeforeOmit(maxBytes)); err != nil {
			return nil, err
		}
		if err := eventrule.CheckEncoding(e.GetData()); err != nil {
			return nil, err
		}
	}
	if !s.omits() {
		return nil, nil
	}
	if e.Data, removed, err = omit.Apply(e.GetData(), s.omit); err != nil {
		return nil, &event.FieldError{Field: "omit", Cause: err.Error()}
	}
	if _, payload, ok := debezium.Envelope(e.GetData()); ok {
		if _, hidden, err := omit.Apply(payload, s.omit); err != nil || hidden != nil {
			return nil, &event.FieldError{Field: "omit", Cause: "a path matches only inside Kafka Connect's envelope, so its field would be sent"}
		}
	}
	return removed, nil
}
