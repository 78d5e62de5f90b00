package step

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Each has every class of character that a password policy may ask for. They are random, since the resource may be real.
var firstSecret, secondSecret = "Aa1-" + rand.Text(), "Aa2-" + rand.Text()

// RepointSecret points the reference at a path to another key of its Secret. A write must carry the new value.
func RepointSecret(path string) Func {
	return func(ctx context.Context, f *Field) error {
		name, err := f.createWithOwnSecret(ctx, path)
		if err != nil {
			return err
		}
		field, _, _ := strings.Cut(path, ".")
		if err := f.Edit(ctx, document.Object{field: pointedAt(f.Seen.Spec(), path, name, "second")[field]}); err != nil {
			return verdict.SkipFor(err, "the API server does not take the edit", false)
		}
		return f.expectSecretSent(ctx, path, "points at another key of its Secret")
	}
}

// RotateSecret changes the value in the Secret that the reference at a path names. A write must carry it after the next reconcile.
func RotateSecret(path string) Func {
	return func(ctx context.Context, f *Field) error {
		name, err := f.createWithOwnSecret(ctx, path)
		if err != nil {
			return err
		}
		if _, err := f.ApplySecret(ctx, name, document.Object{"first": secondSecret}); err != nil {
			return err
		}
		return f.expectSecretSent(ctx, path, "names a Secret whose value has changed")
	}
}

func (f *Field) createWithOwnSecret(ctx context.Context, path string) (name string, err error) {
	if name, err = f.ApplySecret(ctx, "", document.Object{"first": firstSecret, "second": secondSecret}); err != nil {
		return "", err
	}
	manifest, err := f.Render(f.Scenario.Resource)
	if err != nil {
		return "", err
	}
	manifest.Object["spec"] = pointedAt(ack.Object{Unstructured: manifest}.Spec(), path, name, "first")
	if err := f.Create(ctx, manifest); err != nil {
		return "", verdict.SkipFor(err, "no resource can be created with a made-up spec."+path, false)
	}
	if f.EditedAt = f.Calls().LastSequence(); !f.AtRest() {
		return "", verdict.Failf(verdict.NotRun, "with a made-up spec.%s, the resource is not at rest", path)
	}
	if !f.hasSent(0, firstSecret) {
		f.Trial.Tested("spec." + path)
		return "", f.Blame(verdict.Failf(verdict.NotApplied, "spec.%s names a Secret, and the resource is Synced although no write has had its value", path).About("spec." + path))
	}
	return name, nil
}

func pointedAt(spec document.Object, path, name, key string) document.Object {
	return document.Map(spec, func(at string, value any) any {
		switch at {
		case "." + path + ".name":
			return name
		case "." + path + ".key":
			return key
		default:
			return value
		}
	}).(document.Object)
}

func (f *Field) hasSent(after int64, secret string) bool {
	for _, write := range f.Calls().After(after).Writes().Accepted() {
		sent := document.Text(write.Parameters)
		if strings.Contains(sent, secret) || strings.Contains(sent, base64.StdEncoding.EncodeToString([]byte(secret))) {
			return true
		}
	}
	return false
}

// expectSecretSent lets the controller go Terminal instead, if it says why.
func (f *Field) expectSecretSent(ctx context.Context, path, change string) error {
	if err := f.Settle(ctx); err != nil {
		return err
	}
	f.Trial.Tested("spec." + path)
	switch {
	case f.hasSent(f.EditedAt, secondSecret):
		return nil
	case f.HasRejectedEdit():
		f.SkipJudge()
		return nil
	default:
		return f.Blame(verdict.Failf(verdict.EditNotPushed, "spec.%s %s, and no write has the new value; %s", path, change, f.Seen).About("spec." + path))
	}
}
