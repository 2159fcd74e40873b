package fanout

import (
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// audienceHeader limits a broadcast in overflow to the tenants that have no copy yet. Its value is "<after> <until> <name>…": the
// tenants after the first name, up to and including the second, except the named ones. An open end is empty.
const audienceHeader = "hookferry-audience"

// withAudiences returns the records of a broadcast that the sorted tenants already have. It needs several if they are more than a
// list may have, which is what a record has room for.
func withAudiences(record *kgo.Record, copiedTo []string) (records []*kgo.Record) {
	if len(copiedTo) == 0 {
		return []*kgo.Record{record}
	}
	after := ""
	for names := range slices.Chunk(copiedTo, eventrule.MaxTenants) {
		until := names[len(names)-1]
		if until == copiedTo[len(copiedTo)-1] {
			until = ""
		}
		// It comes first, because only the headers before the origin are restored.
		header := kgo.RecordHeader{Key: audienceHeader, Value: []byte(after + " " + until + " " + strings.Join(names, " "))}
		headers := append([]kgo.RecordHeader{header}, record.Headers...)
		records, after = append(records, &kgo.Record{Topic: record.Topic, Key: record.Key, Value: record.Value, Headers: headers}), until
	}
	return records
}

// audience is a parsed audienceHeader. Its zero value is all tenants.
type audience struct {
	after, until string
	except       []string
}

func audienceOf(record *kgo.Record) audience {
	fields := strings.Split(topics.Header(record.Headers, audienceHeader), " ")
	if len(fields) < 3 {
		return audience{}
	}
	return audience{after: fields[0], until: fields[1], except: fields[2:]}
}

// among does not change tenants.
func (a audience) among(tenants []string) []string {
	if len(a.except) == 0 {
		return tenants
	}
	return slices.DeleteFunc(slices.Clone(tenants), func(tenant string) bool {
		_, named := slices.BinarySearch(a.except, tenant)
		return named || tenant <= a.after || a.until != "" && tenant > a.until
	})
}
