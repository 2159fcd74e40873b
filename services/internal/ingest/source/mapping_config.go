package source

import (
	"cel.dev/cel-go/cel"

	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

func (s *mapping) set(key setting.Value) (err error) {
	switch key.Name {
	case "format":
		s.format, err = readFormat(key)
	case "filter":
		s.filter, err = compile(key, cel.BoolType)
	case "tenant":
		s.tenant, err = compile(key, nameTypes...)
	case "type":
		s.eventType, err = compile(key, nameTypes...)
	case "id":
		s.id, err = compile(key, nameTypes...)
	case "time":
		s.time, err = compile(key, timeTypes...)
	case "search_keys":
		s.searchKeys, err = compileSearchKeys(key)
	case "data":
		s.data, err = readPath(key)
	default:
		err = key.Errorf("unknown key; the keys are %s, format, filter, tenant, type, id, time, search_keys, data", ownKeys)
	}
	return err
}

// check runs once all keys are set.
func (s *mapping) check(item setting.Value) error {
	_, hasData := item.Lookup("data")
	switch {
	case !s.format.hasEnvelope && s.tenant == nil:
		return item.Errorf("needs a tenant, such as value.customer_id, or a format that has one")
	case !s.format.hasEnvelope && s.eventType == nil:
		return item.Errorf("needs a type, such as value.event, or a format that has one")
	case s.format.hasEnvelope && hasData:
		return item.Errorf("cannot have a data path, because the format %s says where the data is", s.format.name)
	}
	return nil
}
