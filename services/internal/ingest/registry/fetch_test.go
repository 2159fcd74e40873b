package registry_test

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/ingest/registry/registrytest"
)

func answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(headers) > 0 {
			w.Header().Set(headers[0], headers[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestARegistryThatFailsMakesNoDeadLetter(t *testing.T) {
	r, elsewhere := registrytest.New(t), registrytest.New(t)
	cached, fresh := record(frame(r.Avro("orders-value", `"int"`).ID, "\x02")), record(frame(r.Avro("orders-value", orderSchema).ID, "\x02"))
	c, _ := pastDoubt(t, r)
	require.Equal(t, "1", value(t, c, cached))
	for want, failure := range map[string]http.HandlerFunc{
		"401 Unauthorized; check the credentials": answer(http.StatusUnauthorized, `{"error_code": 401, "message": "echoed"}`),
		"403 Forbidden; allow":                    answer(http.StatusForbidden, `{"error_code": 40301}`),
		"429":                                     answer(http.StatusTooManyRequests, ""),
		"502":                                     answer(http.StatusBadGateway, "<html>echoed"),
		"404 Not Found, but not as":               answer(http.StatusNotFound, "<html>echoed"),
		"check the path":                          answer(http.StatusNotFound, `{"error_code": 404}`),
		"not a schema registry's":                 answer(http.StatusOK, "<html>echoed"),
		"any proxy in between":                    answer(http.StatusOK, `{"message": "echoed"}`),
		"unexpected EOF":                          answer(http.StatusOK, `{"schema"`, "Content-Length", "100"),
		"redirect to another server":              answer(http.StatusTemporaryRedirect, "", "Location", elsewhere.URL),
		"302":                                     answer(http.StatusFound, "", "Location", "/again"),
	} {
		r.Fail(failure)
		err := fetch(t, c, fresh)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "echoed")
		require.Error(t, fetch(t, c, record("", "__value_schema_id", guid(1))))
		require.Error(t, c.Check(t.Context()))
	}
	assert.Zero(t, elsewhere.Requests())
	r.Down()
	require.ErrorContains(t, fetch(t, c, fresh), "fetch schema 2 from the schema registry: "+r.URL)
	assert.Equal(t, "1", value(t, c, cached))
	r.Up()
	assert.Equal(t, `{"id":1}`, value(t, c, fresh))
	require.NoError(t, c.Check(t.Context()))
}

func TestARegistryThatHangsIsGivenUpOn(t *testing.T) {
	r := registrytest.New(t)
	r.Fail(func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	c := r.Client()
	c.SetTimeout(10 * time.Millisecond)
	require.ErrorContains(t, fetch(t, c, record(frame(1, ""))), "no response in time")
}

func TestAForbiddenSubjectIsNotTakenForAnUnknownSchema(t *testing.T) {
	r := registrytest.New(t)
	c, _ := pastDoubt(t, r)
	r.Fail(func(w http.ResponseWriter, request *http.Request) {
		switch {
		case request.FormValue("subject") != "":
			w.WriteHeader(http.StatusForbidden)
		case request.URL.Path == "/schemas/ids/1":
			fmt.Fprint(w, `{"schema": "\"int\""}`)
		default:
			answer(http.StatusNotFound, `{"error_code": 40403}`)(w, request)
		}
	})
	assert.Equal(t, "1", value(t, c, record(frame(1, "\x02"))))
	require.ErrorContains(t, fetch(t, c, record(frame(2, "\x02"))), "403")
}

func TestRetryAfterIsObeyed(t *testing.T) {
	r := registrytest.New(t)
	r.Fail(answer(http.StatusTooManyRequests, "", "Retry-After", "60"))
	c := r.Client()
	for range 3 {
		require.ErrorContains(t, fetch(t, c, record(frame(1, ""))), "429")
	}
	assert.Equal(t, 1, r.Requests())
}

func TestAGUIDDoesNotStopASourceOnARegistryWithoutThem(t *testing.T) {
	r := registrytest.New(t)
	c, _ := pastDoubt(t, r)
	old := http.NewServeMux()
	old.Handle("/schemas/types", answer(http.StatusOK, `["AVRO"]`))
	r.Fail(old.ServeHTTP)
	assert.Contains(t, value(t, c, record("", "__value_schema_id", guid(1))), "does not look up GUIDs")
}

func TestOneFetchServesAllWhoWait(t *testing.T) {
	r := registrytest.New(t)
	asked, release := make(chan struct{}, 100), make(chan struct{})
	r.Fail(func(w http.ResponseWriter, _ *http.Request) {
		asked <- struct{}{}
		<-release
		fmt.Fprint(w, `{"schema": "\"int\""}`)
	})
	c := r.Client()
	_, err := c.Value(record(frame(1, "\x02")))
	var missing *registry.Missing
	require.ErrorAs(t, err, &missing)
	assert.Zero(t, r.Requests())

	impatient, leave := context.WithCancel(t.Context())
	go func() {
		<-asked
		leave()
	}()
	require.ErrorIs(t, missing.Fetch(impatient), context.Canceled)
	var waiting sync.WaitGroup
	for range 20 {
		waiting.Go(func() { assert.NoError(t, missing.Fetch(t.Context())) })
	}
	close(release)
	waiting.Wait()
	assert.Equal(t, 2, r.Requests(), "one for the schema, and one for the contexts")
}

func TestASchemaThatIsNotFound(t *testing.T) {
	r := registrytest.New(t)
	c, now := pastDoubt(t, r)

	// A replica that is behind gets time, but only for a record that was written just now.
	fresh, old, future := record(frame(2, "\x02")), record(frame(3, "\x02")), record(frame(4, "\x02"))
	fresh.Timestamp, future.Timestamp = *now, now.Add(time.Hour)
	r.Register("orders-key", registrytest.Schema{Text: `"long"`})
	require.Error(t, fetch(t, c, fresh))
	assert.Contains(t, value(t, c, old), "does not have that schema")
	assert.Contains(t, value(t, c, future), "does not have that schema")
	r.Avro("orders-value", `"int"`)
	assert.Equal(t, "1", value(t, c, fresh))

	// The answer is kept for a while, and then a replay finds what was registered meanwhile.
	r.Avro("orders-value", orderSchema)
	assert.Contains(t, value(t, c, old), "does not have that schema")
	*now = now.Add(registry.UnknownFor)
	assert.Equal(t, `{"id":1}`, value(t, c, old))
}

func TestAFloodOfGarbageIDsIsNotLookedUp(t *testing.T) {
	r := registrytest.New(t)
	c, _ := pastDoubt(t, r)
	for i := range 5000 {
		require.Contains(t, value(t, c, record(frame(1e8+i*7919, ""))), "dead letter")
		require.Contains(t, value(t, c, record(guid(1e3+i))), "dead letter")
	}
	assert.Less(t, r.Requests(), 30)
	assert.Equal(t, "1", value(t, c, record(frame(r.Avro("orders-value", `"int"`).ID, "\x02"))))
}

func TestTheCacheIsBoundedAndKeepsWhatWasJustFetched(t *testing.T) {
	r := registrytest.New(t)
	for i := range 3 {
		r.Register("orders-value", registrytest.Schema{Type: "JSON", Text: fmt.Sprintf(`{"title": "%d"}`, i)})
	}
	c, now := r.Client(), time.Now()
	c.StopClock(&now)
	c.ShrinkCache(2 * registry.EntryBytes)
	busy, idle, third := record(frame(1, "1")), record(frame(2, "2")), record(frame(3, "3"))
	require.NoError(t, fetch(t, c, busy))
	require.NoError(t, fetch(t, c, idle))
	require.ErrorContains(t, fetch(t, c, third), "cache is full")

	now = now.Add(registry.MinStay)
	assert.Equal(t, "1", value(t, c, busy))
	assert.Equal(t, "3", value(t, c, third))
	r.Down()
	assert.Equal(t, "1", value(t, c, busy))
	require.Error(t, fetch(t, c, idle))
}

func onTopic(topic string, id int, body string) *kgo.Record {
	return &kgo.Record{Topic: topic, Value: []byte(frame(id, body))}
}

func TestTheWrongRegistryMakesNoDeadLetter(t *testing.T) {
	r := registrytest.New(t)
	users := r.Avro("users-value", `"boolean"`).ID
	byName := r.Avro("shop.Order", orderSchema).ID
	c, _ := pastDoubt(t, r)
	const waits = "it has no subject for the topic orders"
	unknown, mismatch := record(frame(9, "\x02")), record(frame(users, "\x02"))
	require.ErrorContains(t, fetch(t, c, unknown), waits)
	require.NoError(t, fetch(t, c, mismatch))
	require.ErrorContains(t, fetch(t, c, mismatch), waits)

	// A bad record does not stop a topic that the registry has a subject for, or has given a schema that fits.
	for _, topic := range []string{"users", "eu.users"} {
		assert.Contains(t, value(t, c, onTopic(topic, 9, "")), "does not have that schema")
	}
	assert.Contains(t, value(t, c, record(frame(byName, ""))), "does not fit")
	assert.Equal(t, "true", value(t, c, onTopic("copy", users, "\x01")))
	assert.Contains(t, value(t, c, onTopic("copy", 9, "")), "does not have that schema")
	r.Avro("orders-shop.Refund", `"int"`)
	assert.Contains(t, value(t, c, unknown), "does not have that schema")
	assert.Contains(t, value(t, c, mismatch), "does not fit")
}

func TestTopicsShareASchema(t *testing.T) {
	r := registrytest.New(t)
	id := r.Avro("a-value", `"int"`).ID
	c, now := pastDoubt(t, r)
	for _, topic := range []string{"a", "b", "c"} {
		assert.Equal(t, "1", value(t, c, onTopic(topic, id, "\x02")))
	}
	assert.Equal(t, 1, c.Compiled())

	fresh := onTopic("new", id, "\x02")
	r.Refuse(http.StatusForbidden)
	require.Error(t, fetch(t, c, fresh))
	r.Down()
	assert.Equal(t, "1", value(t, c, fresh))

	// The registry comes back with a second context, in which the id means something else.
	r.Fail(func(w http.ResponseWriter, request *http.Request) {
		fmt.Fprint(w, map[string]string{"/contexts": `[".", ".eu"]`, "/schemas/ids/1": `{"schema": "[\"int\", \"null\"]"}`}[request.URL.Path])
	})
	*now = now.Add(2 * registry.BorrowFor)
	assert.Equal(t, "null", value(t, c, fresh))
	r.Down()
	require.Error(t, fetch(t, c, onTopic("newer", id, "\x02")))
	assert.Equal(t, "1", value(t, c, onTopic("a", id, "\x02")))
}
