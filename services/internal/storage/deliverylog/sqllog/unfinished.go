package sqllog

import (
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// The methods below are not built yet, and nothing calls them.

func (*Log) Find(context.Context, string, deliverylog.Filter, storage.Page) (storage.List[*deliverylog.Delivery], error) {
	return storage.List[*deliverylog.Delivery]{}, errors.ErrUnsupported
}

func (*Log) Grep(context.Context, deliverylog.Text, deliverylog.Filter, storage.Page, time.Time) (deliverylog.Grepped, error) {
	return deliverylog.Grepped{}, errors.ErrUnsupported
}

func (*Log) RemovePayloads(context.Context, string, []string) error { return errors.ErrUnsupported }

func (*Log) ExpirePayloads(context.Context, time.Time, deliverylog.PayloadRetention) error {
	return errors.ErrUnsupported
}

func (*Log) Export(context.Context, string, int) ([]*hookferryv1.LogEntry, string, error) {
	return nil, "", errors.ErrUnsupported
}
