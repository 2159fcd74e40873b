package source

import (
	"cel.dev/cel-go/cel"

	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/ingest/registry"
)

const mappingKeys = "format, key_format, filter, tenant, type, id, time, search_keys, ordering_key, data, omit, payload_version, forward_headers, replica_identity"

// newMapping reads the formats first, wherever they stand, because they decide what an expression can do with the key.
func newMapping(item setting.Value, client *registry.Client) (s mapping, err error) {
	s = mapping{format: formats[0], registry: client}
	if key, ok := item.Lookup("format"); ok {
		if s.format, err = readFormat(key); err != nil {
			return s, err
		}
	}
	s.keys = s.format.keys
	if key, ok := item.Lookup("key_format"); ok {
		s.keys, err = setting.Choice(key, textKeys, longKeys, intKeys, jsonKeys, registryKeys)
	}
	return s, err
}

func (s *mapping) set(key setting.Value) (err error) {
	switch key.Name {
	case "format", "key_format": // newMapping has read them.
	case "filter":
		s.filter, err = s.compile(key, cel.BoolType)
	case "tenant":
		s.tenant, err = s.compileTenant(key)
	case "type":
		s.eventType, err = s.compile(key, nameTypes...)
	case "id":
		s.id, err = s.compile(key, nameTypes...)
	case "time":
		s.time, err = s.compile(key, timeTypes...)
	case "payload_version":
		s.payloadVersion, err = s.compile(key, nameTypes...)
	case "ordering_key":
		s.orderingKey, err = s.compile(key, nameTypes...)
	case "search_keys":
		s.searchKeys, err = s.compileEach(key, searchKeyTypes...)
	case "data":
		s.data, err = s.compileData(key)
	case "omit": // check reads it, because it depends on data.
	case "forward_headers":
		s.forwardHeaders, err = s.compileHeaders(key)
	case "replica_identity":
		s.identity, err = setting.Choice(key, defaultIdentity, fullIdentity, indexIdentity)
	default:
		err = key.Errorf("unknown key; the keys are %s, %s", ownKeys, mappingKeys)
	}
	return err
}

// check runs once all keys are set.
func (s *mapping) check(item setting.Value) (err error) {
	switch {
	case s.format.toEvent == nil && s.tenant.parts == nil:
		return item.Errorf("needs a tenant, such as value.customer_id, or a format that has one")
	case s.format.toEvent == nil && s.eventType == nil:
		return item.Errorf("needs a type, such as value.event, or a format that has one")
	case s.UsesRegistry() && s.registry == nil:
		return item.Errorf("needs a registry: add schema_registry, with its url, at the top level of the file")
	}
	if key, ok := item.Lookup("omit"); ok {
		s.omit, err = s.readOmit(key)
	}
	return err
}

// itemsOf takes a single value as a list of one.
func itemsOf(key setting.Value) []setting.Value {
	items, err := key.Items("")
	if err != nil {
		return []setting.Value{key}
	}
	for i := range items {
		items[i].Name = key.Name
	}
	return items
}
