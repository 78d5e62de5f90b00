package gateway

import (
	"net/http"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"
	"github.com/aws/smithy-go/encoding/cbor"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/report"
)

func startForCBOR(t *testing.T, status int, body cbor.Map) (*fixture, *cloudwatch.Client) {
	f := startFor(t, "cloudwatch", false, wire.Reply{Status: status, Header: http.Header{"Smithy-Protocol": {"rpc-v2-cbor"}}, Body: cbor.Encode(body)})
	return f, cloudwatch.NewFromConfig(f.config(f.Keys(Controller)))
}

func TestACallInCBORIsJournalledAsItWouldBeInJSON(t *testing.T) {
	g := NewWithT(t)
	f, client := startForCBOR(t, http.StatusOK, cbor.Map{"Datapoints": cbor.List{cbor.Map{
		"Timestamp": &cbor.Tag{ID: 1, Value: cbor.Float64(1.5)}, "Sum": cbor.Float64(0.25), "Minimum": cbor.NegInt(2), "Unit": cbor.String("Count"),
	}}})
	g.Expect(client.GetMetricStatistics(f.ctx, &cloudwatch.GetMetricStatisticsInput{
		Namespace: new("n"), MetricName: new("m"), Period: aws.Int32(60), StartTime: new(time.Unix(0, 0)), EndTime: new(time.Unix(60, 0)),
		Dimensions: []types.Dimension{{Name: new("k"), Value: new("é")}}, Statistics: []types.Statistic{},
	})).To(HaveField("Datapoints", HaveLen(1)))

	g.Expect(f.lines()).To(ConsistOf(And(
		HaveField("Action", "GetMetricStatistics"), HaveField("Undecoded", ""),
		HaveField("Parameters", parse(t, `{"Namespace":"n","MetricName":"m","Period":60,"StartTime":"1970-01-01T00:00:00Z",
			"EndTime":"1970-01-01T00:01:00Z","Dimensions":[{"Name":"k","Value":"é"}],"Statistics":[]}`)),
		HaveField("Reply", parse(t, `{"Datapoints":[{"Timestamp":"1970-01-01T00:00:01.5Z","Sum":0.25,"Minimum":-2,"Unit":"Count"}]}`)),
	)))
}

func TestACallInCBORIsAttributedAndCanBeRefused(t *testing.T) {
	g := NewWithT(t)
	f, client := startForCBOR(t, http.StatusNotFound, cbor.Map{"__type": cbor.String("com.amazonaws.cloudwatch#ResourceNotFound"), "message": cbor.String("no")})
	subject, err := f.Register(f.ctx, &ack.Kind{Name: "MetricAlarm"}, "alarm", "", parse(t, `{"name":"alarm"}`))
	check(t, err)
	subject.Release()
	subject.Inject(report.Fault{Kind: report.CallRefused, Action: "DeleteAlarms"})
	for _, want := range []string{"AccessDenied", "ResourceNotFound"} {
		_, err = client.DeleteAlarms(f.ctx, &cloudwatch.DeleteAlarmsInput{AlarmNames: []string{"alarm"}})
		g.Expect(code(err)).To(Equal(want), "%v", err)
	}
	g.Expect(subject.Calls(0)).To(HaveExactElements(HaveField("Error", HavePrefix("AccessDenied: ")), HaveField("Error", "ResourceNotFound: no")))
}
