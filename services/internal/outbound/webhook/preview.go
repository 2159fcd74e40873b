package webhook

import (
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/outbound"
)

// Preview builds and signs a request without sending it. Its URL is in the form that is sent, which a custom signature may cover.
func (d *destination) Preview(r outbound.Request) (*hookferryv1.AttemptRequest, error) {
	m, err := d.signer.Sign(r, time.Now())
	if err != nil {
		return nil, err
	}
	d.addHeaders(&m, r.Profile)
	return m.Record(d.url.String(), nil), nil
}
