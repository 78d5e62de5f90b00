package redact

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"
)

func TestKnownSecrets(t *testing.T) {
	for name, tc := range map[string]struct {
		secrets    []string
		text, want string
	}{
		"every time":         {[]string{"password"}, "a password, password", "a [redacted], [redacted]"},
		"too short to tell":  {[]string{"", "port"}, "port 80", "port 80"},
		"in JSON":            {[]string{`pass"<word`}, `pass"<word pass\"\u003cword`, "[redacted] [redacted]"},
		"in a logger's JSON": {[]string{`pass"<word`}, `pass\"<word`, "[redacted]"},
		"in JSON in JSON":    {[]string{`pass"<word`}, `pass\\\"\\u003cword`, "[redacted]"},
		"one within another": {[]string{"password", "password-and-more"}, "password-and-more", "[redacted]"},
	} {
		t.Run(name, func(t *testing.T) {
			var r Redactor
			r.Add(tc.secrets...)
			text := []byte(tc.text)
			if got := string(r.Bytes(text)); got != tc.want || string(text) != tc.text {
				t.Errorf("got %s, and the input became %s; want %s", got, text, tc.want)
			}
		})
	}
}

func TestNamedSecrets(t *testing.T) {
	for text, want := range map[string]string{
		`{"clientSecret":"a","ClientSecret" : "b\\"}`: `{"clientSecret":"[redacted]","ClientSecret" : "[redacted]"}`,
		`{"UseExistingClientSecret":true,"a":"b"}`:    `{"UseExistingClientSecret":true,"a":"b"}`,
		`{"m":"{\"clientSecret\":\"cut","a":"b"}`:     `{"m":"{\"clientSecret\":\"[redacted]","a":"b"}`,
		`{"DB_PASSWORD_2":"a","authToken":"b"}`:       `{"DB_PASSWORD_2":"[redacted]","authToken":"[redacted]"}`,
		`{"NextToken":"a","tokenEndpoint":"b"}`:       `{"NextToken":"a","tokenEndpoint":"b"}`,
		`{"credentials":"arn:aws:iam::1:role/r"}`:     `{"credentials":"arn:aws:iam::1:role/r"}`,
		`no such Secret: "a"`:                         `no such Secret: "a"`,
		`{"clientSecret":"cut`:                        `{"clientSecret":"[redacted]`,
		"\"clientSecret\":\"cut\nnext \"line\"\n":     "\"clientSecret\":\"[redacted]\nnext \"line\"\n",
	} {
		if got := new(Redactor).String(text); got != want {
			t.Errorf("%s gives %s; want %s", text, got, want)
		}
	}
}

func TestClientSecretsInNestedJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		depth := rapid.IntRange(0, 3).Draw(t, "depth")
		logged := func(secret string) string {
			text, _ := json.Marshal(map[string]string{"clientSecret": secret, "issuer": "kept"})
			for range depth {
				text, _ = json.Marshal(map[string]string{"diff": string(text), "level": "kept"})
			}
			return string(text)
		}
		secret := rapid.StringOf(rapid.RuneFrom([]rune("a\\\"\n<"))).Draw(t, "secret")
		if got := new(Redactor).String(logged(secret)); got != logged(Mark) {
			t.Fatalf("got %s; want %s", got, logged(Mark))
		}
	})
}
