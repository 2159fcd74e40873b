package event

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// isKnownVersion also accepts 0.3, which differs only in how it marks data as base64.
func isKnownVersion(version string) bool { return version == "1.0" || version == "0.3" }

func (f *rawFields) cloudSlot(name []byte) *jsontext.Value {
	switch string(name) {
	case "source":
		return &f.source
	case "datacontentencoding":
		return &f.dataContentEncoding
	case searchKeysAttribute:
		return &f.searchKeys
	case payloadVersionAttribute:
		return &f.payloadVersion
	case orderingKeyAttribute:
		return &f.partitionKey
	case "time":
		return &f.time
	case "datacontenttype":
		return &f.dataContentType
	case "data_base64":
		return &f.dataBase64
	}
	return nil
}

func readStructured(value []byte) (*hookferryv1.Event, error) {
	fields, err := splitFields(value, true)
	if err != nil {
		return nil, err
	}
	version, versionErr := readText("specversion", fields.specVersion)
	tenant, tenantErr := readCloudTenant(fields.tenant)
	eventType, typeErr := readText("type", fields.eventType)
	id, idErr := readIdentifier("id", fields.id)
	data, dataErr := fields.readCloudData()
	if err := cmp.Or(versionErr, checkVersion(version), tenantErr, typeErr, idErr, dataErr); err != nil {
		return nil, err
	}
	// Only the id depends on the source, so one of the wrong kind is no reason to refuse the event.
	source, _ := readIdentifier("source", fields.source)
	return attributes{
		tenant: tenant, eventType: eventType, id: id, source: source,
		orderingKey: cmp.Or(fitOrderingKey(fields.partitionKey), fitOrderingKey(fields.orderingKey), fitOrderingKey(fields.orderingKeyCamel)),
		time:        fields.time, searchKeys: fields.searchKeys, payloadVersion: fields.payloadVersion,
	}.event(data)
}

func (m Message) readBinary() (*hookferryv1.Event, error) {
	var headerErr error
	header := func(name string) string {
		text, err := PlainText(name, m.attributes[name])
		headerErr = cmp.Or(headerErr, err)
		return text
	}
	version := header("specversion")
	given := attributes{tenant: header("tenant"), eventType: header("type"), id: header("id"), source: header("source"), time: Quote(header("time"))}
	if keys := cmp.Or(header(searchKeysAttribute), header(searchKeysField)); keys != "" {
		given.searchKeys = Quote(keys)
	}
	if written := cmp.Or(m.attributes[payloadVersionAttribute], m.attributes[payloadVersionField]); written != "" {
		// What is not text names no version.
		text, _ := PlainText(payloadVersionAttribute, written)
		given.payloadVersion = Quote(cmp.Or(text, written))
	}
	given.orderingKey = binaryOrderingKey(cmp.Or(m.attributes[orderingKeyAttribute], m.attributes[orderingKeyField]))
	data, dataErr := asJSON(m.dataMediaType(), m.value)
	if err := cmp.Or(headerErr, checkVersion(version), dataErr); err != nil {
		return nil, err
	}
	return given.event(data)
}

// dataMediaType falls back on the header that Spring writes in place of content-type. Spring encodes an object as JSON
// whatever that header says.
func (m Message) dataMediaType() string {
	stated := m.attributes["datacontenttype"]
	if m.mediaType != "" || stated == "" {
		return m.mediaType
	}
	if kind := jsontext.Value(m.value).Kind(); (kind == '{' || kind == '[') && eventrule.CheckData(m.value) == nil {
		return ""
	}
	return mediaTypeOf(stated)
}

// attributes are what an event is made of, in either mode. The fields that are bytes are JSON.
type attributes struct {
	tenant, eventType, id, source, orderingKey string
	time, searchKeys, payloadVersion           []byte
}

func (a attributes) event(data []byte) (*hookferryv1.Event, error) {
	eventType, typeErr := FitType(a.eventType)
	at, timeErr := ParseTime("time", a.time)
	keys, keysErr := readCloudSearchKeys(a.searchKeys)
	if err := cmp.Or(typeErr, timeErr, keysErr); err != nil {
		return nil, err
	}
	// A CloudEvent's id is unique only within its source, but receivers de-duplicate by the id alone.
	e := &hookferryv1.Event{
		Tenant: a.tenant, Type: eventType, Id: eventrule.ScopeID(a.id, a.source), OccurredAt: at, Data: data, SearchKeys: keys,
		PayloadVersion: readPayloadVersion(a.payloadVersion), OrderingKey: a.orderingKey,
	}
	// A source may override the tenant, so an invalid list stays as its text, for validateCloudEvent to refuse.
	_ = splitCloudTenant(e)
	return e, nil
}

func checkVersion(version string) error {
	switch {
	case version == "":
		return &FieldError{Field: "specversion", Cause: "is required in a CloudEvent"}
	case !isKnownVersion(version):
		return &FieldError{Field: "specversion", Cause: fmt.Sprintf("must be 1.0, not %.20q", version)}
	}
	return nil
}

func (f *rawFields) readCloudData() ([]byte, error) {
	isEncoded := string(f.specVersion) == `"0.3"` && bytes.EqualFold(f.dataContentEncoding, []byte(`"base64"`))
	if isEncoded && f.data.Kind() == '"' && isAbsent(f.dataBase64) {
		f.data, f.dataBase64 = nil, f.data
	}
	if isAbsent(f.dataBase64) {
		if f.data == nil {
			return []byte("null"), nil
		}
		return slices.Clip(f.data), eventrule.CheckEncoding(f.data)
	}
	if !isAbsent(f.data) {
		return nil, &FieldError{Field: "data_base64", Cause: "is given together with data"}
	}
	encoded, encodedErr := readText("data_base64", f.dataBase64)
	contentType, typeErr := readText("datacontenttype", f.dataContentType)
	if err := cmp.Or(encodedErr, typeErr); err != nil {
		return nil, err
	}
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, &FieldError{Field: "data_base64", Cause: err.Error()}
	}
	return asJSON(mediaTypeOf(contentType), decoded)
}

// asJSON converts a CloudEvent's binary data to JSON: JSON stays as it is, and text becomes a string.
func asJSON(mediaType string, data []byte) ([]byte, error) {
	switch {
	case len(data) == 0:
		return []byte("null"), nil
	case mediaType == "", strings.HasSuffix(mediaType, "/json"), strings.HasSuffix(mediaType, "+json"):
		data, err := Unframe(bytes.TrimPrefix(data, []byte(byteOrderMark)))
		if err != nil {
			return nil, err
		}
		return data, eventrule.CheckData(data)
	case !strings.HasPrefix(mediaType, "text/") && !strings.HasSuffix(mediaType, "/xml") && !strings.HasSuffix(mediaType, "+xml"):
		return nil, &FieldError{Field: "data", Cause: fmt.Sprintf("has the content type %.60q; a webhook can carry only JSON or text", mediaType)}
	case !utf8.Valid(data):
		return nil, eventrule.CheckEncoding(data)
	}
	return Quote(string(data)), nil
}

// Quote makes a JSON string, in which invalid UTF-8 is U+FFFD.
func Quote(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return quoted
}
