package emulator

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

var badForms = map[string]string{
	"Priority.member.1=1":            "Unknown parameter Priority.member.1",
	"Actions.1.Type=forward":         "Unknown parameter Actions.1.Type",
	"Actions.member=forward":         "Unknown parameter Actions.member",
	"Actions.member.0.Type=forward":  "Unknown parameter Actions.member.0.Type",
	"Actions.member.01.Type=forward": "Unknown parameter Actions.member.01.Type",
	"Priority=high":                  "Priority cannot have the value 'high'",
	"Priority=":                      "Priority cannot have the value ''",
	"Priority=2147483648":            "Priority cannot have the value",
	"Priority=1&Priority=2":          "exactly one value",
	"Actions=forward":                "takes no value",
	strings.Repeat("a.", 64) + "a=":  "nested too deeply",

	"Actions.member.1.AuthenticateOidcConfig.AuthenticationRequestExtraParams.entry.1.key=a": "needs a key and a value",
}

func decodeRule(form string) (*elb.CreateRuleInput, error) {
	in := &elb.CreateRuleInput{}
	return in, fill(in, wire.MustLoad("elbv2").DecodeRequest(httptest.NewRequest(http.MethodPost, "/", nil), []byte("Action=CreateRule&"+form)))
}

func TestWhatIsWrongWithAFormIsNamed(t *testing.T) {
	for form, want := range badForms {
		_, err := decodeRule(form)
		if refusal, ok := errors.AsType[*wire.Error](err); !ok || refusal.Code != "ValidationError" || !strings.Contains(refusal.Message, want) {
			t.Errorf("%s: got %v, want a ValidationError with %q", form, err, want)
		}
	}
	if fill(elb.CreateRuleInput{}, &wire.Request{}) == nil {
		t.Error("decoded into a struct that is not behind a pointer")
	}
}

func TestAnUnknownMemberIsAGap(t *testing.T) {
	for _, name := range []string{"Colour", "Actions.member.1.Colour.Shade", "noSmithyDocumentSerde"} {
		_, err := decodeRule(name + "=red")
		if refusal, ok := errors.AsType[*wire.Error](err); !ok || refusal.Code != "NotImplemented" || !strings.HasSuffix(refusal.Message, name) {
			t.Errorf("%s: got %v, want NotImplemented with its name", name, err)
		}
	}
}

func TestAMemberThatOnlyTheModelHasIsAGap(t *testing.T) {
	err := fill(&elb.CreateRuleInput{}, &wire.Request{Input: document.Object{"Colour": "red"}})
	if refusal, ok := errors.AsType[*wire.Error](err); !ok || refusal.Code != "NotImplemented" || !strings.Contains(refusal.Message, "Colour") {
		t.Errorf("got %v, want NotImplemented with its name", err)
	}
}

func TestIndexesGiveOnlyTheOrder(t *testing.T) {
	in, err := decodeRule("Tags.member.2000000000.Key=c&Tags.member.10.Key=b&Tags.member.9.Key=a")
	equal(t, err, nil)
	equal(t, in.Tags, []types.Tag{{Key: new("a")}, {Key: new("b")}, {Key: new("c")}})
}

// A form is either refused as the caller's fault, or decoded the same way each time.
func FuzzDecodeForm(f *testing.F) {
	for form := range badForms {
		f.Add(form)
	}
	f.Add("Priority=1&Tags=&Conditions.member.1.Values.member.1=%2Fa&Actions.member.1.ForwardConfig.TargetGroupStickinessConfig.Enabled=true")
	f.Add("Actions.member.1.AuthenticateOidcConfig.AuthenticationRequestExtraParams.entry.1.key=a&" +
		"Actions.member.1.AuthenticateOidcConfig.AuthenticationRequestExtraParams.entry.1.value=b&ListenerArn=c")
	f.Fuzz(func(t *testing.T, text string) {
		form, _ := url.ParseQuery(text) // what did parse is input enough
		first, err := decodeRule(text)
		if err != nil {
			if refusal, ok := errors.AsType[*wire.Error](err); !ok || refusal.Status != http.StatusBadRequest {
				t.Fatalf("got %v, want a refusal with status 400", err)
			}
			return
		}
		if second, err := decodeRule(text); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("a second decoding differs: %v", err)
		}
		// A byte that is not UTF-8 becomes the replacement character, as it would in the reply.
		if got, want := aws.ToString(first.ListenerArn), string([]rune(form.Get("ListenerArn"))); got != want {
			t.Fatalf("got the ARN %q, want %q", got, want)
		}
	})
}
