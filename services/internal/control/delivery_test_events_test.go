package control

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARawExampleSaysThatItIsATest(t *testing.T) {
	for example, want := range map[string]string{
		`{ }`:                               `{"test":true }`,
		`{"total": 19.90}`:                  `{"test":true,"total": 19.90}`,
		`{"a": {"test": false}}`:            `{"test":true,"a": {"test": false}}`,
		`{"n": 1.50, "test": false, "b":1}`: `{"n": 1.50, "test": true, "b":1}`,
		`{"test" : null }`:                  `{"test" : true }`,
		`{"test": true}`:                    `{"test": true}`,
		`{"test": "blood count"}`:           `{"test": true}`,
		`[{"n": 1}, {"test": false} ]`:      `[{"test":true,"n": 1}, {"test": true} ]`,
		`[{}, 1]`:                           `{"test":true,"data":[{}, 1]}`,
		`[]`:                                `{"test":true,"data":[]}`,
		`"paid"`:                            `{"test":true,"data":"paid"}`,
		`null`:                              `{"test":true,"data":null}`,
	} {
		assert.Equal(t, want, string(markAsTest([]byte(example))))
	}
}
