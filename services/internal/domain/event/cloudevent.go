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

// isKnownVersion also accepts 0.3, in which the attributes that we read are the same.
func isKnownVersion(version string) bool { return version == "1.0" || version == "0.3" }

func (f *rawFields) cloudSlot(name []byte) *jsontext.Value {
	switch string(name) {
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
	tenant, tenantErr := readIdentifier("tenant", fields.tenant)
	eventType, typeErr := readText("type", fields.eventType)
	id, idErr := readIdentifier("id", fields.id)
	data, dataErr := fields.readCloudData()
	if err := cmp.Or(versionErr, checkVersion(version), tenantErr, typeErr, idErr, dataErr); err != nil {
		return nil, err
	}
	return newCloudEvent(tenant, eventType, id, fields.time, data)
}

func (m Message) readBinary() (*hookferryv1.Event, error) {
	data, err := asJSON(m.mediaType, m.value)
	if err := cmp.Or(checkVersion(m.attributes["specversion"]), err); err != nil {
		return nil, err
	}
	return newCloudEvent(m.attributes["tenant"], m.attributes["type"], m.attributes["id"], Quote(m.attributes["time"]), data)
}

func newCloudEvent(tenant, eventType, id string, time, data []byte) (*hookferryv1.Event, error) {
	at, err := ParseTime("time", time)
	if err != nil {
		return nil, err
	}
	return &hookferryv1.Event{Tenant: tenant, Type: eventrule.FitType(eventType), Id: eventrule.FitID(id), OccurredAt: at, Data: data}, nil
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
