//go:build deploy

package deploy

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// requiredValues are the chart values that have no default.
const requiredValues = `{image: {repository: registry.example.com/hookferry, tag: v1}, kafka: {brokers: ["a:9092", "b:9092"]}}`

// manifest has the fields of any kind that the tests look at.
type manifest struct {
	Kind     string
	Metadata metadata
	Data     map[string]string
	Spec     struct {
		Replicas *int
		Selector yaml.Node
		Template struct {
			Metadata metadata
			Spec     pod
		}
		Ports []struct {
			TargetPort string `yaml:"targetPort"`
		}
		Target      struct{ Name string } `yaml:"scaleTargetRef"`
		MinReplicas int                   `yaml:"minReplicaCount"`
		MaxReplicas int                   `yaml:"maxReplicaCount"`
		Triggers    []struct{ Metadata map[string]string }
		Groups      []ruleGroup
	}
}

type metadata struct {
	Name                string
	Labels, Annotations map[string]string
}

type pod struct {
	Grace          int            `yaml:"terminationGracePeriodSeconds"`
	ServiceAccount string         `yaml:"serviceAccountName"`
	Security       map[string]any `yaml:"securityContext"`
	Containers     []container
	Volumes        []struct{ Name string }
}

type container struct {
	Args      []string
	Security  map[string]any `yaml:"securityContext"`
	Liveness  probe          `yaml:"livenessProbe"`
	Readiness probe          `yaml:"readinessProbe"`
	Mounts    []struct {
		Name string
	} `yaml:"volumeMounts"`
	Env []struct {
		Name, Value string
		From        struct {
			Secret struct{ Name, Key string } `yaml:"secretKeyRef"`
		} `yaml:"valueFrom"`
	}
}

type probe struct {
	Get struct{ Path string } `yaml:"httpGet"`
}

// release holds manifests by kind and name, such as "Deployment/hookferry-api".
type release map[string]manifest

func valueFlags(t *testing.T, values string) []string {
	t.Helper()
	return []string{"--namespace=hooks", "--values=" + rig.File(t, requiredValues), "--values=" + rig.File(t, values)}
}

// render lints the chart with these values, and then renders it.
func render(t *testing.T, values string) release {
	t.Helper()
	flags := valueFlags(t, values)
	run(t, "helm", append([]string{"lint", "--strict", chart}, flags...)...)
	documents := yaml.NewDecoder(strings.NewReader(run(t, "helm", append([]string{"template", "hookferry", chart}, flags...)...)))
	rendered := release{}
	for {
		var m manifest
		err := documents.Decode(&m)
		if errors.Is(err, io.EOF) {
			return rendered
		}
		require.NoError(t, err)
		rendered[m.Kind+"/"+m.Metadata.Name] = m
	}
}

func (r release) get(t *testing.T, name string) manifest {
	t.Helper()
	m, found := r[name]
	require.True(t, found, "%s was not rendered", name)
	return m
}

func (m manifest) container() container { return m.Spec.Template.Spec.Containers[0] }

// env returns the container's variables. The value of one from a secret is "name/key".
func (c container) env(t *testing.T) map[string]string {
	t.Helper()
	env := map[string]string{}
	for _, variable := range c.Env {
		require.NotContains(t, env, variable.Name)
		env[variable.Name] = variable.Value
		if secret := variable.From.Secret; secret.Name != "" {
			env[variable.Name] = secret.Name + "/" + secret.Key
		}
	}
	return env
}

func (c container) secretKeys() (keys []string) {
	for _, variable := range c.Env {
		if key := variable.From.Secret.Key; key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}
