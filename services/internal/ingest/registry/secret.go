package registry

import (
	"fmt"
	"os"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

// secret is a text from the config file, a file or the environment. It is read when it is used, so a file can be rotated,
// and the services that never ask the registry do not need it.
type secret struct {
	// key is where the config file sets it, and is zero if it does not.
	key             setting.Value
	text, file, env string
}

func readSecret(key setting.Value) (s secret, err error) {
	s.key = key
	members, _ := key.Members()
	switch {
	case len(members) == 1 && members[0].Name == "file":
		s.file, err = members[0].Path()
	case len(members) == 1 && members[0].Name == "env":
		s.env, err = members[0].Text("the name of an environment variable")
	case !key.IsNull():
		s.text = key.Scalar()
	}
	if err == nil && !s.isSet() {
		err = key.Errorf("must be a text, {file: PATH} or {env: NAME}")
	}
	if strings.HasPrefix(s.text, "${") && strings.HasSuffix(s.text, "}") {
		err = key.Errorf("${…} is not filled in; write {env: NAME}")
	}
	return s, err
}

func (s secret) isSet() bool { return s.text != "" || s.file != "" || s.env != "" }

// value is empty for a secret that is not set.
func (s secret) value() (string, error) {
	switch {
	case s.file != "":
		content, err := os.ReadFile(s.file)
		if err != nil {
			return "", s.key.Errorf("%s", err)
		}
		return s.require(string(content), fmt.Sprintf("%s is empty", s.file))
	case s.env != "":
		return s.require(os.Getenv(s.env), fmt.Sprintf("the environment variable %s is not set", s.env))
	}
	return s.text, nil
}

func (s secret) require(text, otherwise string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", s.key.Errorf("%s", otherwise)
	}
	return text, nil
}
