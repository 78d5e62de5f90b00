package query

import (
	"errors"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

var badForms = map[string]string{
	"Priority.member.1=1":                 "Unknown parameter Priority.member.1",
	"Actions.1.Type=forward":              "Unknown parameter Actions.1.Type",
	"Actions.member=forward":              "Unknown parameter Actions.member",
	"Actions.member.0.Type=forward":       "Unknown parameter Actions.member.0.Type",
	"Actions.member.01.Type=forward":      "Unknown parameter Actions.member.01.Type",
	"Priority=high":                       "Priority cannot have the value 'high'",
	"Priority=2147483648":                 "Priority cannot have the value",
	"Priority=1&Priority=2":               "exactly one value",
	"Actions=forward":                     "takes no value",
	strings.Repeat("a.", maxDepth) + "a=": "nested too deeply",

	"Actions.member.1.AuthenticateOidcConfig.AuthenticationRequestExtraParams.entry.1.key=a": "needs a key and a value",
}

func decodeRule(t *testing.T, text string) (*elb.CreateRuleInput, error) {
	form, err := url.ParseQuery(text)
	if err != nil {
		t.Fatal(err)
	}
	in := &elb.CreateRuleInput{}
	return in, DecodeForm(form, in)
}

func TestDecodeFormNamesWhatIsWrong(t *testing.T) {
	for form, want := range badForms {
		_, err := decodeRule(t, form)
		if refusal, ok := errors.AsType[*wire.Error](err); !ok || refusal.Code != "ValidationError" || !strings.Contains(refusal.Message, want) {
			t.Errorf("%s: got %v, want a ValidationError with %q", form, err, want)
		}
	}
	if DecodeForm(nil, elb.CreateRuleInput{}) == nil {
		t.Error("decoded into a struct that is not behind a pointer")
	}
}

func TestAnUnknownMemberIsAGap(t *testing.T) {
	for _, name := range []string{"Colour", "Actions.member.1.Colour.Shade", "noSmithyDocumentSerde"} {
		_, err := decodeRule(t, name+"=red")
		if refusal, ok := errors.AsType[*wire.Error](err); !ok || refusal.Code != "NotImplemented" || !strings.HasSuffix(refusal.Message, name) {
			t.Errorf("%s: got %v, want NotImplemented with its name", name, err)
		}
	}
}

func TestIndexesGiveOnlyTheOrder(t *testing.T) {
	in, err := decodeRule(t, "Tags.member.2000000000.Key=c&Tags.member.10.Key=b&Tags.member.9.Key=a")
	equal(t, err, nil)
	equal(t, in.Tags, []types.Tag{{Key: new("a")}, {Key: new("b")}, {Key: new("c")}})
}

// A form is either refused as the caller's fault, or decoded the same way each time.
func FuzzDecodeForm(f *testing.F) {
	for form := range badForms {
		f.Add(form)
	}
	f.Add("Action=CreateRule&Priority=1&Tags=&Conditions.member.1.Values.member.1=%2Fa&Actions.member.1.ForwardConfig.TargetGroupStickinessConfig.Enabled=true")
	f.Add("Actions.member.1.AuthenticateOidcConfig.AuthenticationRequestExtraParams.entry.1.key=a&" +
		"Actions.member.1.AuthenticateOidcConfig.AuthenticationRequestExtraParams.entry.1.value=b&ListenerArn=c")
	f.Fuzz(func(t *testing.T, text string) {
		form, _ := url.ParseQuery(text) // what did parse is input enough
		var first, second elb.CreateRuleInput
		if err := DecodeForm(form, &first); err != nil {
			if refusal, ok := errors.AsType[*wire.Error](err); !ok || refusal.Status != http.StatusBadRequest {
				t.Fatalf("got %v, want a refusal with status 400", err)
			}
			return
		}
		if err := DecodeForm(form, &second); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("a second decoding differs: %v", err)
		}
		if got, want := aws.ToString(first.ListenerArn), form.Get("ListenerArn"); got != want {
			t.Fatalf("got the ARN %q, want %q", got, want)
		}
	})
}
