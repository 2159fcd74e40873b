package publish

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
)

// answer is the batch route's result or its problem. A proxy's answer has neither.
type answer struct {
	Detail string `json:"detail"`
	Items  []struct {
		Problem *apiclient.Refusal `json:"problem"`
	} `json:"items"`
}

// judge leaves each event's refusal in its entry, or returns what is wrong with the whole request.
func (a *api) judge(response *http.Response, body []byte, batch []*entry) error {
	var got answer
	_ = json.Unmarshal(body, &got)
	detail := cmp.Or(got.Detail, response.Status)
	switch status := response.StatusCode; {
	case status == http.StatusAccepted && len(got.Items) == len(batch):
		for i, item := range got.Items {
			if item.Problem != nil {
				batch[i].err = refuse("%v", item.Problem)
			}
		}
		return nil
	case status == http.StatusRequestEntityTooLarge:
		return fmt.Errorf("%w: %s", errTooLarge, detail)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("the API refused the key (%s); check --api-key or HOOKFERRY_API_KEY", detail)
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return &outage{fmt.Errorf("the API cannot take events now: %s", detail), len(batch)}
	case got.Detail != "" && status != http.StatusNotFound:
		return fmt.Errorf("the API refused the batch: %s", detail)
	}
	return fmt.Errorf("%s answered %s; check that --url is the address of Hookferry's API", a.url.Redacted(), response.Status)
}
