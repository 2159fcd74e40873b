package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// groups are the settings that have fields of their own. A file has each as an object, or as columns such as batch.max_events.
var groups = []string{"batch", "oauth2", "tls", "sqs", "kafka"}

var groupColumns = []string{
	"batch.max_events", "batch.max_wait", "batch.max_bytes",
	"oauth2.token_url", "oauth2.client_id", "oauth2.client_secret", "oauth2.scopes", "oauth2.audience",
	"tls.client_certificate", "tls.client_key", "tls.ca",
	"sqs.queue_url", "sqs.region", "sqs.access_key_id", "sqs.secret_access_key",
	"kafka.brokers", "kafka.topic", "kafka.plaintext", "kafka.sasl_mechanism", "kafka.username", "kafka.password",
}

// columnsOf is empty unless name is a group.
func columnsOf(name string) []string {
	return slices.DeleteFunc(slices.Clone(groupColumns), func(column string) bool { return !strings.HasPrefix(column, name+".") })
}

// expandGroups replaces each cell that has a group's object with a cell for each of its members.
func (n fieldResolver) expandGroups(cells []cell) (expanded []cell, _ error) {
	for _, c := range cells {
		if !slices.Contains(groups, c.column) || c.isEmpty() {
			expanded = append(expanded, c)
			continue
		}
		if object := jsontext.Value(c.text); object.Kind() != '{' || !object.IsValid(jsontext.AllowDuplicateNames(true)) {
			return nil, fmt.Errorf("%s: must be a JSON object, or be given as %s", c.column, strings.Join(columnsOf(c.column), ", "))
		}
		members, err := n.cellsOf(c.text, c.column+".")
		if err != nil {
			return nil, err
		}
		expanded = append(expanded, members...)
	}
	return expanded, nil
}

// setGroups sets the groups that the row has. One whose cells are all empty is removed, because one table holds endpoints of all sorts.
func (it *item) setGroups(chosen map[string]cell) error {
	for _, group := range groups {
		_, given := chosen[group]
		var cells []cell
		for _, column := range columnsOf(group) {
			if c, ok := chosen[column]; ok {
				cells, given = append(cells, c), true
			}
		}
		if !slices.ContainsFunc(cells, cell.hasValue) {
			cells = nil
		}
		if given {
			it.startGroup(group, len(cells) > 0)
		}
		for _, c := range cells {
			if err := it.setCell(c); err != nil {
				return err
			}
		}
	}
	return nil
}

// hasValue is false too for what an export writes in a column of true and false that does not apply to the row.
func (c cell) hasValue() bool {
	if c.column == "kafka.plaintext" {
		value, err := parseBool(c.text)
		return err != nil || *value
	}
	return !c.isEmpty()
}

func (it *item) startGroup(group string, hasValues bool) {
	switch {
	case group == "batch":
		it.Batch = new(client.BatchSettings)
	case group == "oauth2":
		it.OAuth2 = new(client.OAuth2Settings)
	case group == "tls":
		it.TLS = new(client.TLSSettings)
	// Like a URL, a queue or a topic is kept if the file has none.
	case group == "sqs" && hasValues:
		it.SQS = new(client.SQSSettings)
	case group == "kafka" && hasValues:
		it.Kafka = new(client.KafkaSettings)
	}
}

// setInGroup is set for a column of a group that has been started. An empty secret keeps the stored one.
func (it *item) setInGroup(column, text string) (err error) {
	switch column {
	case "batch.max_events":
		it.Batch.MaxEvents, err = parseCount(cmp.Or(text, strconv.Itoa(endpoint.DefaultBatch.MaxEvents)))
	case "batch.max_wait":
		it.Batch.MaxWait, err = parseDuration(cmp.Or(text, endpoint.DefaultBatch.MaxWait.String()))
	case "batch.max_bytes":
		it.Batch.MaxBytes, err = parseCount(cmp.Or(text, strconv.Itoa(endpoint.DefaultBatch.MaxBytes)))
	case "oauth2.token_url":
		it.OAuth2.TokenURL = &text
	case "oauth2.client_id":
		it.OAuth2.ClientID = &text
	case "oauth2.client_secret":
		it.OAuth2.ClientSecret = nilIfEmpty(text)
	case "oauth2.scopes":
		it.OAuth2.Scopes, err = parseList(text)
	case "oauth2.audience":
		it.OAuth2.Audience = &text
	case "tls.client_certificate":
		it.TLS.ClientCertificate = &text
	case "tls.client_key":
		it.TLS.ClientKey = nilIfEmpty(text)
	case "tls.ca":
		it.TLS.CA = &text
	case "sqs.queue_url":
		it.SQS.QueueURL = &text
	case "sqs.region":
		it.SQS.Region = &text
	case "sqs.access_key_id":
		it.SQS.AccessKeyID = &text
	case "sqs.secret_access_key":
		it.SQS.SecretAccessKey = nilIfEmpty(text)
	case "kafka.brokers":
		it.Kafka.Brokers, err = parseList(text)
	case "kafka.topic":
		it.Kafka.Topic = &text
	case "kafka.plaintext":
		it.Kafka.Plaintext, err = parseBool(text)
	case "kafka.sasl_mechanism":
		it.Kafka.SASLMechanism = &text
	case "kafka.username":
		it.Kafka.Username = &text
	case "kafka.password":
		it.Kafka.Password = nilIfEmpty(text)
	}
	return err
}
