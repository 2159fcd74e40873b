package celjson

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// maxPooledNodes keeps a parser that has read a huge array out of the pool.
const maxPooledNodes = 1024

// parser reads from a bytes.Buffer, because the decoder then works in place.
type parser struct {
	jsontext.Decoder
	input bytes.Buffer
	// base is where the input begins in its document.
	base int32
	// open has the members and items of the containers that are being read. Each gets a copy of the right size at its end.
	open []Node
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// parse checks the syntax of n, and finds its members or items.
func (n *Node) parse() error {
	p := parsers.Get().(*parser)
	defer p.release()
	p.input, p.base = *bytes.NewBuffer(n.Raw()), n.start
	p.Reset(&p.input, eventrule.JSONOptions...)
	value, err := p.read(n.in, n.depth)
	if n.value = value; err != nil {
		return eventrule.SyntaxError(n.in.Name, err)
	}
	if _, err := p.ReadToken(); !errors.Is(err, io.EOF) {
		return &eventrule.FieldError{Field: n.in.Name, Cause: "not valid JSON: more follows the first value"}
	}
	return nil
}

func (p *parser) release() {
	if p.take(0); cap(p.open) <= maxPooledNodes {
		parsers.Put(p)
	}
}

// take removes the open nodes from first on, and returns them.
func (p *parser) take(first int) []Node {
	taken := slices.Clone(p.open[first:])
	clear(p.open[first:])
	p.open = p.open[:first]
	return taken
}

func (p *parser) offset() int32 { return p.base + int32(p.InputOffset()) }

// read consumes the next value, and returns it if it is an object or an array.
func (p *parser) read(in *document, depth int32) (ref.Val, error) {
	opening, err := p.ReadToken()
	kind, start, first := opening.Kind(), p.offset()-1, len(p.open)
	if err != nil || kind != '{' && kind != '[' {
		return nil, err
	}
	for next := p.PeekKind(); next != '}' && next != ']'; next = p.PeekKind() {
		child := Node{in: in, depth: depth + 1}
		if kind == '{' {
			if child.name, err = p.readName(in); err != nil {
				return nil, err
			}
		}
		var raw []byte
		if kind := p.PeekKind(); in.LazyDepth > 0 || kind != '{' && kind != '[' {
			raw, err = p.ReadValue()
		} else {
			child.value, err = p.read(in, child.depth)
			raw = Raw(child.value)
		}
		if err != nil {
			return nil, err
		}
		child.start, child.end = p.offset()-int32(len(raw)), p.offset()
		p.open = append(p.open, child)
	}
	if _, err := p.ReadToken(); err != nil {
		return nil, err
	}
	raw := in.bytes[start:p.offset():p.offset()]
	if kind == '{' {
		return parsedObject(p.take(first), raw, in.RejectDuplicates), nil
	}
	return newArray(p.take(first), raw), nil
}

func (p *parser) readName(in *document) (string, error) {
	quoted, err := p.ReadValue()
	if err != nil {
		return "", err
	}
	if end := int(p.offset()); isUnescaped(quoted) {
		return in.text[end-len(quoted)+1 : end-1], nil
	}
	return unquote(quoted), nil
}

// parsedObject keeps each name once, at its first place and with its last value. It reuses the memory of members.
func parsedObject(members []Node, raw []byte, rejectDuplicates bool) *object {
	o := &object{members: members[:0], raw: raw}
	for _, member := range members {
		switch earlier := o.find(member.name); {
		case earlier == nil:
			o.add(member)
		case rejectDuplicates && !bytes.Equal(earlier.Raw(), member.Raw()):
			*earlier = Node{name: member.name, value: types.NewErr("the member %.60q is given twice, with different values", member.name)}
		default:
			*earlier = member
		}
	}
	return o
}
