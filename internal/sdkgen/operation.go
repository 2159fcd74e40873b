package sdkgen

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// repeatablePosts do no harm when they are sent again after a lost response. Any other write is sent once, unless it takes an
// Idempotency-Key.
var repeatablePosts = []string{
	"previewPayload", "receivePulled", "acknowledgePulled",
	"enableEndpoint", "disableEndpoint", "pauseEndpoint", "resumeEndpoint", "suspendEndpoint",
}

var placeholders = regexp.MustCompile(`\{(\w+)\}`)

// operation is one method of a client.
type operation struct {
	id, doc, method, path string
	// pathNames are in the order of the path.
	pathNames []string
	query     []field
	// body and result are nil if the request or the response has no body.
	body, result *schema
	bodyRequired bool
	// item is set if the result is one page of a list.
	item                   *schema
	repeatable, idempotent bool
}

func (a *api) newOperation(method, path string, r route) (op operation, err error) {
	op = operation{id: r.OperationID, method: method, path: path, doc: strings.TrimSpace(r.Summary + ". " + r.Description)}
	op.repeatable = method == http.MethodGet || slices.Contains(repeatablePosts, strings.Replace(op.id, "Notice", "", 1))
	for _, match := range placeholders.FindAllStringSubmatch(path, -1) {
		op.pathNames = append(op.pathNames, match[1])
	}
	for _, p := range r.Parameters {
		switch {
		case p.In == "query":
			op.query = append(op.query, p)
		case p.Name == "Idempotency-Key":
			op.idempotent = true
		case p.In != "path":
			return op, fmt.Errorf("the SDKs cannot send the %s parameter %s", p.In, p.Name)
		}
	}
	if r.RequestBody != nil {
		op.bodyRequired = r.RequestBody.Required
		if op.body, err = r.RequestBody.json(); err != nil {
			return op, err
		}
	}
	if op.result, err = r.result(); err != nil {
		return op, err
	}
	op.item = a.pageItem(op)
	return op, nil
}

func (r route) result() (*schema, error) {
	for status := http.StatusOK; status <= http.StatusNoContent; status++ {
		if c, ok := r.Responses[fmt.Sprint(status)]; ok {
			return c.json()
		}
	}
	return nil, errors.New("it has no successful response")
}

// json returns nil if there is no body.
func (c content) json() (*schema, error) {
	body, ok := c.Content["application/json"]
	if !ok && len(c.Content) > 0 {
		return nil, errors.New("the SDKs handle only JSON bodies")
	}
	return body.Schema, nil
}

func (a *api) pageItem(op operation) *schema {
	if op.method != http.MethodGet || op.result == nil || !slices.ContainsFunc(op.query, func(f field) bool { return f.Name == "cursor" }) {
		return nil
	}
	if page := a.resolve(op.result).Properties; page["next_cursor"] != nil && page["items"] != nil {
		return page["items"].Items
	}
	return nil
}
