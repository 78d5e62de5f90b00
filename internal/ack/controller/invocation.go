package controller

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// Invocation returns the arguments and the whole environment that a kubelet would give the controller.
func Invocation(d *appsv1.Deployment, secret *corev1.Secret) (args, env []string, err error) {
	values := map[string]string{}
	expand := func(text string) string {
		return reference.ReplaceAllStringFunc(text, func(match string) string {
			if match == "$$" {
				return "$"
			}
			if value, defined := values[match[2:len(match)-1]]; defined {
				return value
			}
			return match
		})
	}
	c := ContainerOf(d)
	if len(c.EnvFrom) > 0 {
		return nil, nil, errors.New("the controller's container has envFrom, which only a kubelet can fill in; use --cluster=kind")
	}
	for _, v := range c.Env {
		switch from := v.ValueFrom; {
		case from == nil:
			values[v.Name] = expand(v.Value)
		case from.SecretKeyRef != nil && from.SecretKeyRef.Name == secret.Name:
			values[v.Name] = secret.StringData[from.SecretKeyRef.Key]
		case from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.namespace":
			values[v.Name] = d.Namespace
		case from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.name":
			values[v.Name] = d.Name
		default:
			return nil, nil, fmt.Errorf("the controller's variable %s takes its value from a source that only a kubelet has; use --cluster=kind", v.Name)
		}
		env = append(env, v.Name+"="+values[v.Name])
	}
	for _, arg := range slices.Concat(c.Command[min(1, len(c.Command)):], c.Args) {
		args = append(args, expand(arg))
	}
	return args, env, nil
}
