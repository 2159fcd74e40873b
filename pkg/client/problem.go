package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// Problem is the API's refusal, as RFC 9457 describes it.
type Problem struct {
	// Status is the HTTP status. A 503 is worth another try.
	Status int    `json:"status"`
	Title  string `json:"title"`
	// Detail describes the cause; its wording may change. It is empty if the response came from a proxy.
	Detail string `json:"detail"`
	// Code names the cause where Status is not enough. It is empty or payload_removed.
	Code   string         `json:"code"`
	Errors []FieldProblem `json:"errors"`
}

// FieldProblem is what is wrong with one field.
type FieldProblem struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

func (p *Problem) Error() string {
	return fmt.Sprintf("hookferry: %s (%d)", cmp.Or(p.Detail, p.Title), p.Status)
}

func parseProblem(response *http.Response) *Problem {
	problem := &Problem{Title: http.StatusText(response.StatusCode)}
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(problem) // A proxy's error page may not be JSON.
	problem.Status = response.StatusCode
	return problem
}
